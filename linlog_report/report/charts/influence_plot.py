"""How far single rows move each fit."""

from linlog_report import formatting
from linlog_report.chart import Axis, Chart, Label, Panel, Points
from linlog_report.names import sentences
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.models import Side
from linlog_report.results.views import InfluencePoints

_NAMED = 3


def figure(results: Results) -> Figure | None:
    influence = {side: points for side, points in results.views.influence.items() if len(points.leverage)}
    if not influence:
        return None
    title = _title(influence)
    everyone = phrases.how_many(results, results.data.n)
    thinned = any(len(points.leverage) < 0.95 * results.data.n for points in influence.values())
    caption = sentences(
        "Leverage is how unusual a row’s predictors are; Cook’s distance is how far leaving it out moves the fit.",
        f"Dots are the extremes of all {everyone}, and a spread of the rest." if thinned else "",
        phrases.row_numbering(results),
        "A counted row stands here for one of its cases." if results.data.n != results.data.rows_used else "",
    )
    largest = " and ".join(
        f"{formatting.significant(points.cooks_distance[0], 2)} ({side})" for side, points in influence.items()
    )
    alt = f"Cook’s distance against leverage. {title}. The largest distance is {largest}."
    panels = tuple(_panel(side, points) for side, points in influence.items())
    return Figure("influence", title, caption, alt, Chart(panels, height=140))


def _panel(side: Side, points: InfluencePoints) -> Panel:
    x, y = points.leverage, points.cooks_distance
    labels: list[Label] = []
    named: list[int] = []
    for point in range(len(x)):
        if len(named) == _NAMED or y[point] < 0.4 * y[0]:
            break
        # Identical rows share a dot, and one name is enough for it.
        if all(abs(x[point] - x[other]) + abs(y[point] - y[other]) > 1e-9 * y[0] for other in named):
            named.append(point)
            labels.append(Label(f"Row {points.row_numbers[point]}", x[point], y[point], place="pointing"))
    axes = Axis("Leverage", include=(0,)), Axis("Cook’s distance", include=(0, 1.08 * y[0]))
    return Panel(*axes, (Points(x, y, side),), tuple(labels), parts.NAMES[side], side)


def _title(influence: dict[Side, InfluencePoints]) -> str:
    (first, row), *others = ((side, int(points.row_numbers[0])) for side, points in influence.items())
    if not others:
        return f"Row {row} moves the {first} fit most"
    if others[0][1] == row:
        return f"Row {row} moves both fits most"
    return f"Row {row} moves the linear fit most, and row {others[0][1]} the logistic one"
