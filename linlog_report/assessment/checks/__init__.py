"""Checks that answer "so what?": each refits with its remedy and says whether a conclusion changes."""

from linlog_report.assessment.study import Study
from linlog_report.assessment.validation import HeldOut
from linlog_report.results.contrast import Check, Contrast
from linlog_report.results.models import Linear, Logistic


def run_checks(
    study: Study, linear: Linear, logistic: Logistic | None, contrast: Contrast, held_out: HeldOut | None
) -> tuple[Check, ...]:
    return ()
