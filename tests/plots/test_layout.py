"""Whatever the data, text stays whole, apart and off the marks."""

import re
from dataclasses import replace
from datetime import datetime
from itertools import combinations

import numpy as np
import pytest
from browser import chromium, visit
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from linlog_report.chart import Axis, Chart, Label, Line, Panel, Points
from linlog_report.plots import PHONE_WIDTH, draw, page_svgs, render
from linlog_report.plots.lettering import fit, text_width
from linlog_report.plots.theme import own_settings

WIDTHS = (6.5, PHONE_WIDTH)
UNIT = Axis(limits=(0, 1))


def boxes(figure):
    """Each text and its extent in points, as matplotlib measures it."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    for legend in figure.legends:
        legend.draw(renderer)  # which positions its entries
    return [(text.get_text(), text.get_window_extent(renderer).extents * 72 / figure.dpi) for text in texts]


def faults(found, width, height, slack=0.0):
    cut = [text for text, box in found if min(box[0], box[1], width - box[2], height - box[3]) < -slack]
    return cut + [
        (first, second)
        for (first, a), (second, b) in combinations(found, 2)
        if min(a[2], b[2]) - max(a[0], b[0]) > slack and min(a[3], b[3]) - max(a[1], b[1]) > slack
    ]


def test_text_is_whole_apart_and_real_and_every_figure_fits_a_page(figures):
    for figure in figures.values():
        for width in WIDTHS:
            drawn = draw(figure.chart, width)
            found = boxes(drawn)
            words = " ".join([figure.title, figure.caption, figure.alt, *(text for text, _ in found)])

            assert faults(found, *drawn.get_size_inches() * 72, slack=0.3) == [], (figure.name, width)
            assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", words), figure.name
            assert width == PHONE_WIDTH or drawn.get_figheight() < 6.6, figure.name


def test_a_browser_agrees_that_text_is_whole_and_apart(results_for, figures_of, tmp_path):
    charts = [f.chart for name in ("long names", "units", "dates") for f in figures_of(results_for(name)).values()]
    page = tmp_path / "figures.html"
    drawings = [render(chart, "svg", width=w, salt=f"{n} {w}") for n, chart in enumerate(charts) for w in WIDTHS]
    page.write_bytes(b"<!doctype html><meta charset=utf-8>" + b"".join(drawings))

    with chromium() as browser, visit(browser, page) as seen:
        measured = seen.page.evaluate("""() => [...document.querySelectorAll("svg")].map(svg => {
            const frame = svg.getBoundingClientRect();
            return [[...svg.querySelectorAll("text")].map(text => {
                const box = text.getBoundingClientRect();
                const [x, y] = [box.x - frame.x, box.y - frame.y];
                return [text.textContent, [x, y, x + box.width, y + box.height]];
            }), frame.width, frame.height];
        })""")

    # A browser's box includes the space above and below the letters.
    assert [fault for drawing in measured for fault in faults(*drawing, slack=1.5)] == []


def test_a_label_with_clear_space_replaces_the_legend():
    panel = Panel(
        UNIT,
        UNIT,
        (Line((0, 1), (0, 1), "linear", "in the key"),),
        (Label("direct", 0.5, 0.5, "linear", "in the key"),),
    )

    found = dict(boxes(draw(Chart((panel,)))))

    assert "direct" in found
    assert "in the key" not in found


def test_a_label_with_no_clear_space_leaves_the_legend_to_name_its_mark():
    x, y = np.random.default_rng(0).random((2, 5000))
    panel = Panel(
        UNIT, UNIT, (Points(x, y, "linear", "in the key"),), (Label("direct", 0.5, 0.5, "linear", "in the key"),)
    )

    found = dict(boxes(draw(Chart((panel,)))))

    assert "direct" not in found
    assert "in the key" in found


def test_panels_stack_on_a_phone():
    chart = Chart(tuple(Panel(UNIT, UNIT, (), title=title) for title in ("first", "second")))

    wide, narrow = (dict(boxes(draw(chart, width))) for width in WIDTHS)

    assert wide["first"][1] == wide["second"][1]
    assert narrow["first"][0] == narrow["second"][0]


def test_curves_of_different_predictors_do_not_share_a_row_on_a_phone(results_for, figures_of):
    for name in ("30 predictors", "nominal"):
        every = draw(figures_of(results_for(name))["curves"].chart, PHONE_WIDTH).axes

        assert len({axes.get_position().y0 for axes in every}) == len(every) > 3


def test_a_page_draws_two_panels_once_and_a_phone_shows_each_whole():
    chart = Chart(tuple(Panel(Axis(name), Axis("y"), (Line((0, 1), (0, 1), "linear", "key"),)) for name in "ab"))

    wide, narrow = page_svgs(chart, "salt")

    assert "<text" not in narrow
    assert [f'id="{name}"' in wide for name in re.findall(r'href="#(.*?)"', narrow)] == [True] * 3
    crops = [np.array(box.split(), float) for box in re.findall(r'viewBox="(.*?)"', narrow)]
    height = 72 * (figure := draw(chart)).get_figheight()
    for text, (left, bottom, right, top) in boxes(figure):
        corners = np.array([(left, height - top), (right, height - bottom)])
        assert any(((crop[:2] <= corners) & (corners <= crop[:2] + crop[2:])).all() for crop in crops), text


@pytest.mark.parametrize("text", ["one two three " * 30 + "END", "W" * 300 + "END", "体重" * 90 + "END"])
def test_an_overlong_name_wraps_and_keeps_its_end(text):
    with own_settings():
        fitted = fit([text], 100, most=3)[text]

        assert text_width(fitted) <= 100
    assert fitted.count("\n") <= 2
    assert fitted.replace("\n", "").endswith("END")


def test_shortened_names_keep_what_tells_them_apart():
    levels = ("Married", "Never married", "Widowed")
    names = [f"marital_status_at_baseline_visit: {level} vs Divorced or separated" for level in levels]
    shuffled = ["a long start " * 9 + middle + " and a long end" * 9 for middle in ("x y", "y x")]

    with own_settings():
        fitted = fit(names, 120, most=1)
        assert len(set(fit(shuffled, 60, most=1).values())) == 2

    assert all(level in fitted[name] for level, name in zip(levels, names, strict=True))


@pytest.mark.parametrize(
    ("axis", "low", "high", "expected"),
    [
        (Axis(percent=True, possible=(0, 1)), -0.2, 1.3, ["0%", "25%", "50%", "75%", "100%"]),
        (Axis(percent=True), 0, 0.0041, ["0.0%", "0.1%", "0.2%", "0.3%", "0.4%"]),
        (Axis(), 1988, 2022, ["1990", "2000", "2010", "2020"]),
        (Axis(), -0.22, 0.22, ["−0.2", "−0.1", "0", "0.1", "0.2"]),
        (Axis(log=True), 0.8, 12_000, ["1", "10", "100", "1000", "10,000"]),
        (Axis(origin=datetime(2020, 11, 15)), 0, 1200, ["2021", "2022", "2023", "2024"]),
    ],
)
def test_ticks_are_round(axis, low, high, expected):
    (axes,) = draw(Chart((Panel(replace(axis, limits=(low, high)), UNIT, ()),)), 3).axes

    assert [label.get_text() for label in axes.get_xticklabels()] == expected


def test_a_line_does_not_break_at_an_equals_sign():
    text = "Probability that clinically.important.brain.injury = 1"

    with own_settings():
        assert fit([text], text_width(text) - 1)[text] == "Probability that\nclinically.important.brain.injury = 1"


def test_the_pointers_of_crowded_labels_do_not_cross():
    def side(line, point):
        (across, down), (x, y) = line[1] - line[0], point - line[0]
        return np.sign(across * y - down * x)

    for seed in range(60):
        x, y = np.random.default_rng(seed).normal(0.5, 0.03, (2, 5))
        labels = tuple(Label(f"Row {10 + row}", x[row], y[row], place="pointing") for row in range(5))
        panel = Panel(Axis(limits=(0, 1)), Axis(limits=(0, 1)), (Points(x, y, "linear"),), labels)
        pointers = [line.get_xydata() for line in draw(Chart((panel,)), PHONE_WIDTH).axes[0].lines[1:]]

        assert len(pointers) >= 3
        for one, other in combinations(pointers, 2):
            assert side(one, other[0]) == side(one, other[1]) or side(other, one[0]) == side(other, one[1])
