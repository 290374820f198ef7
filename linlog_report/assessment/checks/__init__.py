"""Checks that answer "so what?": each refits with its remedy and says whether a conclusion changes."""

from linlog_report.assessment.checks.calibration import calibration
from linlog_report.assessment.checks.collinearity import collinearity
from linlog_report.assessment.checks.curvature import curvature
from linlog_report.assessment.checks.events import enough_events
from linlog_report.assessment.checks.evidence import Evidence
from linlog_report.assessment.checks.impossible import impossible_predictions
from linlog_report.assessment.checks.influential import influential_rows
from linlog_report.assessment.checks.interaction import missed_interaction
from linlog_report.assessment.checks.normality import normality
from linlog_report.assessment.checks.proportional_odds import proportional_odds
from linlog_report.assessment.checks.spread import unequal_spread
from linlog_report.assessment.study import Study
from linlog_report.assessment.validation import HeldOut
from linlog_report.results.contrast import Check, Contrast
from linlog_report.results.models import Linear, Logistic

# In the order printed. Each gives None where it does not apply.
CHECKS = (
    unequal_spread,
    normality,
    impossible_predictions,
    enough_events,
    proportional_odds,
    curvature,
    missed_interaction,
    calibration,
    influential_rows,
    collinearity,
)


def run_checks(
    study: Study, linear: Linear, logistic: Logistic | None, contrast: Contrast, held_out: HeldOut | None
) -> tuple[Check, ...]:
    if linear.exact:
        return ()
    evidence = Evidence(study, linear, logistic, contrast, held_out)
    return tuple(row for check in CHECKS if (row := check(evidence)))
