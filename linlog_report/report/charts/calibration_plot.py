"""Whether held-out predictions come true, and how well they rank the rows."""

import numpy as np

from linlog_report.chart import Axis, Chart, Label, Line, Mark, Panel, Points, Segments
from linlog_report.names import sentences
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import OutcomeAxis, outcome_axis
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.compared import CrossValidation
from linlog_report.results.models import Side
from linlog_report.results.views import Bins, HeldOutViews


def figure(results: Results) -> Figure | None:
    views, folds, scale = results.views.held_out, results.contrast.cross_validation, outcome_axis(results)
    if views is None or folds is None:
        return None
    what = f"{scale.observed}s"
    caption = f"Observed {what} among rows with similar held-out predictions, with {parts.raw_intervals(results)}."
    title, sides = _title(views, list(scale.panels)), tuple(phrases.fitted_models(results))
    alt = f"Observed against predicted {what} on held-out rows. {title}."
    if views.roc:
        chart = Chart(parts.lettered([_panel(scale, views, 0, sides, "Calibration"), _ranking(results, views, folds)]))
        caption = f"{caption} The diagonal is perfect in (a), and guessing in (b)."
        alt += f" Beside it, ROC curves: {'; '.join(_area(results, folds, side) for side in views.roc)}."
    elif len(scale.panels) > 1:
        chart = parts.small_multiples([_panel(scale, views, k, sides, label) for k, label in scale.panels.items()])
    else:
        panels = [_panel(scale, views, 0, (side,), parts.NAMES[side], keyed=False) for side in sides]
        chart = parts.small_multiples(panels)
    rows = parts.sample_note(results, folds.n) if results.sampled else ""
    rows = sentences(rows, "Rows with an imputed value are left out." if results.data.imputation else "")
    return Figure("calibration", title, sentences(caption, scale.left_out, rows), alt, chart)


def _panel(
    scale: OutcomeAxis, views: HeldOutViews, output: int, sides: tuple[Side, ...], title: str, keyed: bool = True
) -> Panel:
    every = [bins for side in views.calibration.values() for bins in side]
    values = np.concatenate([part for bins in every for part in (bins.x, bins.observed.estimate)])
    margin = 0.12 * np.ptp(values)
    ends = np.clip([values.min() - margin, values.max() + margin], *scale.possible)
    if scale.percent:
        end = parts.near_end(values) or 0
        ends[end] = end
    marks: list[Mark] = [Line(ends, ends, "guide")]
    for side in reversed(sides):
        bins, key = views.calibration[side][output], parts.NAMES[side] if keyed else ""
        marks += [
            Segments(bins.x, bins.observed.low, bins.x, bins.observed.high, side, role="faint"),
            Line(bins.x, bins.observed.estimate, side, key, thin=True),
            Points(bins.x, bins.observed.estimate, side, key, role="estimate"),
        ]
    x, y = scale.calibration_axes()
    return Panel(x, y, tuple(marks), title=title, title_ink=sides[0] if len(sides) == 1 else "observed")


def _ranking(results: Results, views: HeldOutViews, folds: CrossValidation) -> Panel:
    marks = [Line(*views.roc[side], side, parts.NAMES[side]) for side in reversed(list(views.roc))]
    labels = [
        Label(_area(results, folds, side), 1, 0, side, place="around", face="bold")
        for side in reversed(list(views.roc))
    ]
    return Panel(
        Axis(f"Other {phrases.units(results)} wrongly flagged", percent=True, limits=(-0.005, 1)),
        Axis(f"{phrases.event_name(results)}: share caught", percent=True, limits=(0, 1.005)),
        (Line((0, 1), (0, 1), "guide"), *marks),
        tuple(labels),
        "Ranking (ROC)",
    )


def _area(results: Results, folds: CrossValidation, side: Side) -> str:
    return f"{parts.NAMES[side]}, AUC {phrases.style_of(results).bounded(folds.scores[side].auc, 2)}"


def _misses(every: list[Bins]) -> tuple[int, int]:
    """How many groups' predictions lie outside their observed intervals, and of how many."""
    missed = np.concatenate(
        [(bins.x < bins.observed.low - 1e-6) | (bins.x > bins.observed.high + 1e-6) for bins in every]
    )
    return int(missed.sum()), len(missed)


def _title(views: HeldOutViews, outputs: list[int]) -> str:
    """It counts what the figure shows. Whether that is more than chance is for the table of checks to say."""
    misses = [_misses([every[output] for output in outputs]) for every in views.calibration.values()]
    if not any(missed for missed, _ in misses):
        return f"{'Linear' if len(misses) == 1 else 'Both models’'} predictions fall within every observed interval"
    linear, *logistic = (f"{missed or 'none'} of {groups}" for missed, groups in misses)
    title = f"Linear predictions miss {linear} observed intervals"
    return f"{title}, and logistic {logistic[0]}" if logistic else title
