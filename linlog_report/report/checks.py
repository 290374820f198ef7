"""What the report's sections take from the checks."""

from linlog_report.errors import Notice
from linlog_report.names import listing
from linlog_report.report.cells import row, text_column
from linlog_report.report.check_words import Worded, word
from linlog_report.report.document import ReportTable, strong
from linlog_report.report.phrases import row_numbering
from linlog_report.report.wording import wording
from linlog_report.results import Results
from linlog_report.results.checked import (
    Answer,
    AsCategories,
    Calibration,
    Check,
    Collinearity,
    Curvature,
    EnoughEvents,
    InfluentialRows,
    Judgement,
)

_ANSWERS: dict[Answer, str] = {
    "no": "No",
    "fragile": "No, but its size is fragile",
    "borderline": "Borderline either way, for {}",
    "within_error": "For {}, but no more than chance would",
    "probably_not": "Probably not",
    "unknown": "Not known",
    "possibly": "Possibly",
    "predictions": "For individual predictions",
    "shape": "For the shape of the curve in {}",
    "size": "For the size of the effect of {}",
    "narrowly": "Yes, for {} (borderline)",
    "yes": "Yes, for {}",
}
_OF_THE_LOGISTIC_FIT = ("separation", "nearly_separated", "few_events", "small_sample")


def answer_text(judgement: Judgement) -> str:
    if judgement.about:
        return _ANSWERS[judgement.answer].format(listing(judgement.about, 3))
    return {"yes": "Yes", "size": "Some sizes are barely known"}.get(judgement.answer, _ANSWERS[judgement.answer])


def worded(results: Results) -> list[tuple[Check, Worded]]:
    return [(check, word(check, results)) for check in results.checks]


def take_care(results: Results) -> list[str]:
    """The Summary's lines: every warning, then every check that changes a conclusion."""
    warnings = [one for one in results.notices if one.severity == "warning" and one.code != "event_assumed"]
    return [one.message for one in warnings if not is_of_our_cut(results, one)] + _cautions(results, of_our_cut=False)


def cut_cautions(results: Results) -> list[str]:
    """Trouble with a cut that the user did not ask for, which never leads the page."""
    notices = [one for one in results.notices if is_of_our_cut(results, one) and one.code != "small_sample"]
    return [one.message for one in notices] + _cautions(results, of_our_cut=True)


def is_of_our_cut(results: Results, found: Notice | Check) -> bool:
    if not wording(results).has_default_cut:
        return False
    if isinstance(found, Notice):
        return found.code in _OF_THE_LOGISTIC_FIT
    return isinstance(found, Calibration | EnoughEvents)


def _cautions(results: Results, of_our_cut: bool) -> list[str]:
    """A number that both bends and has unequal steps gets one line, from the check whose test is the clearer."""
    found = [(check, words) for check, words in worded(results) if _is_for_summary(results, check) and words.caution]
    shapes = [check for check, _ in found if isinstance(check, Curvature | AsCategories) and check.tested]
    repeated = None
    if len(shapes) == 2 and shapes[0].tested[0] == shapes[1].tested[0]:
        repeated = max(shapes, key=lambda check: check.test.p_value if check.test else 1)
    return [
        words.caution for check, words in found if check is not repeated and is_of_our_cut(results, check) == of_our_cut
    ]


def _is_for_summary(results: Results, check: Check) -> bool:
    """Not an unsettled effect that a refit only just makes significant, as some refit will by chance; nor one that
    only the linear model loses or gains with other rows or predictors, where the findings are logistic."""
    answer, _, shift = check.judgement
    if shift and isinstance(check, Collinearity | InfluentialRows) and shift.side == "linear" != wording(results).side:
        return False
    return check.judgement.matters and not (answer == "narrowly" and shift and not shift.before.direction)


def calibration_failed(results: Results) -> bool:
    return any(isinstance(check, Calibration) and check.judgement.matters for check in results.checks)


def checks_table(results: Results) -> ReportTable:
    matter, rows = sum(check.judgement.matters for check in results.checks), []
    for check, words in worded(results):
        answer = answer_text(check.judgement)
        rows.append(row(words.name, words.finding, strong(answer) if check.judgement.matters else answer))
    caption = f"{matter} of these {len(rows)} checks {'needs' if matter == 1 else 'need'} attention."
    return ReportTable(
        name="checks",
        title="What could change the conclusions.",
        caption=caption if matter else "None of these checks changes a conclusion.",
        columns=(text_column("Check"), text_column("What was found"), text_column("Conclusion changes?")),
        rows=tuple(rows),
        note=row_numbering(results),
    )
