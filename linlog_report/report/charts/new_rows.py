"""The models on the validation table: smooth calibration curves, and the decision curve."""

from collections.abc import Mapping

import numpy as np

from linlog_report.chart import Axis, Chart, Line, Mark, Panel, Points, Ribbon, Rule
from linlog_report.formatting import percent
from linlog_report.report import phrases
from linlog_report.report.charts import parts
from linlog_report.report.charts.outcome_axis import outcome_axis
from linlog_report.report.document import Figure
from linlog_report.results import Results
from linlog_report.results.models import Side
from linlog_report.results.validated import CalibrationCurve, Decisions, Validation
from linlog_report.table import Array

_FEW_POINTS = 8


def in_units(results: Results, validation: Validation) -> Figure | None:
    curve, label = validation.calibration_in_units, results.outcome.label
    if curve is None:
        return None
    panel = _calibration({"linear": curve}, Axis(f"Predicted {label}"), Axis(f"Observed {label}"))
    title = _title({"linear": (curve,)})
    alt = f"Observed against predicted {label} in the validation table. {title}."
    return Figure("validation-units", title, _caption(results, label), alt, Chart((panel,), 1, 170))


def on_shared_scale(results: Results, validation: Validation) -> Figure:
    scale = outcome_axis(results)
    x, y = scale.calibration_axes()

    def panel(output: int, title: str) -> Panel:
        return _calibration({side: curves[output] for side, curves in validation.calibration.items()}, x, y, title)

    title, caption = _title(validation.calibration), _caption(results, scale.observed)
    alt = f"Observed against predicted {scale.observed} in the validation table. {title}."
    if validation.decision_curve:
        panels = [panel(0, "Calibration"), _decision_curve(validation.decision_curve)]
        chart = Chart(parts.lettered(panels))
        caption = (
            f"(a) {caption} (b) The net benefit of acting on every {results.spec.unit} whose predicted risk reaches "
            "the threshold; higher is better."
        )
        alt += f" Beside it, the decision curve. {useful_range(validation.decision_curve)}"
    elif len(scale.panels) > 1:
        chart = parts.small_multiples([panel(code, label) for code, label in enumerate(results.outcome.class_labels)])
    else:
        chart = Chart((panel(0, ""),), 1, 170)
    return Figure("validation", title, caption, alt, chart)


def useful_range(decisions: Decisions) -> str:
    """The longest run of thresholds at which the logistic model beats acting on everyone and on no one."""
    ahead = decisions.net_benefit["logistic"] > np.maximum(decisions.everyone, 0) + 1e-9
    starts, ends = np.flatnonzero(np.diff(ahead, prepend=False, append=False)).reshape(-1, 2).T
    if not len(starts) or (ends - starts).max() < len(ahead) / 20:
        return "Over no range of thresholds does the logistic model beat acting on everyone or on no one."
    longest = int(np.argmax(ends - starts))
    low, high = decisions.thresholds[[starts[longest], ends[longest] - 1]]
    return (
        "On the validation table, acting on the logistic model beats acting on everyone or on no one for thresholds "
        f"from {percent(low)} to {percent(high)}."
    )


def _caption(results: Results, observed: str) -> str:
    return (
        f"Observed {observed} in the validation table, smoothed along the predictions, with pointwise "
        f"{phrases.confidence(results)} bands; the diagonal is perfect."
    )


def _title(curves: Mapping[Side, tuple[CalibrationCurve, ...]]) -> str:
    def strays(curve: CalibrationCurve) -> bool:
        band = curve.observed
        return bool(np.mean((curve.predicted < band.low - 1e-9) | (curve.predicted > band.high + 1e-9)) > 0.2)

    straying = [side for side in curves if any(map(strays, curves[side]))]
    if not straying:
        return "Predictions lie mostly within the observed bands"
    whose = "Both models’" if len(straying) > 1 else parts.NAMES[straying[0]]
    return f"{whose} predictions stray from what was observed"


def _calibration(curves: Mapping[Side, CalibrationCurve], x: Axis, y: Axis, title: str = "") -> Panel:
    every = np.concatenate([curve.predicted for curve in curves.values()])
    ends = np.clip([every.min(), every.max()], *(x.possible or (None, None)))
    bands: list[Mark] = []
    lines: list[Mark] = []
    for side, curve in curves.items():
        observed, key = curve.observed, parts.NAMES[side]
        bands.append(Ribbon(curve.predicted, observed.low, observed.high, side))
        lines.append(Line(curve.predicted, observed.estimate, side, key))
        if len(curve.predicted) <= _FEW_POINTS:
            lines.append(Points(curve.predicted, observed.estimate, side, key, role="estimate"))
    return Panel(x, y, (*bands, Line(ends, ends, "guide"), *lines), title=title)


def _decision_curve(decisions: Decisions) -> Panel:
    thresholds, top = decisions.thresholds, 100 * float(decisions.everyone[0])
    top = max(top, *(100 * float(benefit.max()) for benefit in decisions.net_benefit.values()))
    floor = -0.15 * top

    def shown(benefit: Array) -> Array:
        return np.where(100 * benefit >= floor, 100 * benefit, np.nan)

    marks = [Line(thresholds, shown(one), side, parts.NAMES[side]) for side, one in decisions.net_benefit.items()]
    return Panel(
        Axis("Threshold for acting", percent=True, include=(0,)),
        Axis("Net benefit per 100", limits=(floor, 1.05 * top)),
        (Rule(y=0), Line(thresholds, shown(decisions.everyone), "observed", "Act on everyone", thin=True), *marks),
        title="Decision curve",
    )
