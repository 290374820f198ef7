"""Which columns are predictors when the user names none."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from linlog_report.errors import Notice
from linlog_report.names import folded, quoted
from linlog_report.table import Column, Table, are_whole

_IDENTIFIER = re.compile(
    r"(^| )(id|uid|uuid|identifier)( |$)|^unnamed \d+$|^(#|no|nr|seqn|index|rownames?)$"
    r"|^(row|case|obs|observation|record|serial|subject|subj|participant|respondent|patient|student|person"
    r"|individual|customer|user) ?(id|no|nr|num|number|code)?$"
)
# Where values repeat the name must be surer: `party_id` and `obs` can be measures.
_GROUP_IDENTIFIER = re.compile(
    r"u?id|(subject|subj|participant|respondent|patient|student|person|individual|customer|user) ?(id|no|nr|number)?"
    r"|(child|family|household|hh|school|class|teacher|firm|store|site|hospital|clinic|cluster|group|record) ?id"
)
_FEWEST_IDENTITIES = 8
_ROW_NAMES = ("rownames", "row.names")  # as R writes them; they can look like any number, such as 1978.12
# What Qualtrics writes beside the answers, as it spells them. Only the first set could not be a user's own.
_QUALTRICS_ONLY = re.compile(
    r"ResponseId|IPAddress|RecordedDate|Duration \(in seconds\)|DistributionChannel|UserLanguage|ExternalReference"
    r"|Recipient(FirstName|LastName|Email)|Q_(Recaptcha|RelevantID)\w+"
)
_QUALTRICS_TOO = re.compile(r"(Start|End)Date|Status|Progress|Finished|Location(Latitude|Longitude)|Q\w+_TEXT")
_AN_IDENTIFIER = "it looks like an identifier; name it with -x to use it"
_NOT_AN_ANSWER = "it is one of the columns that Qualtrics adds to the answers; name it with -x to use it"


def has_identifier_name(name: str) -> bool:
    return _IDENTIFIER.search(_words(name)) is not None


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_.:\s]+", " ", name).strip().lower()


def usable_predictors(table: Table, taken: Collection[str]) -> tuple[list[str], list[Notice]]:
    """The default predictors in the file's order, and a notice for each column set aside."""
    names = [name for name in table.header if name not in taken and (name in table.columns or name in table.unusable)]
    reasons = {name: table.unusable.get(name) or reason_to_set_aside(table.columns[name]) for name in names}
    reasons |= {name: _NOT_AN_ANSWER for name in _survey_records(table.header) if name in names and not reasons[name]}
    grouping = [name for name in names if not reasons[name] and _identifies_groups(table.columns[name])]
    reasons |= dict.fromkeys(grouping, _AN_IDENTIFIER)
    if all(reasons.values()):
        # The last one standing is kept: years, say, look like row numbers.
        typed = [name for name in names if name in table.columns]
        varying = [name for name in typed if not _is_constant(table.columns[name])]
        for left in (typed, varying, [name for name in varying if not has_identifier_name(name)]):
            if len(left) == 1:
                reasons[left[0]] = None
                break
    notices = [
        Notice("column_set_aside", "info", f"{quoted(name)} was not used as a predictor: {reason}.")
        for name, reason in reasons.items()
        if reason
    ]
    return [name for name, reason in reasons.items() if not reason], [*notices, *map(_repeating_identifier, grouping)]


def _survey_records(header: Sequence[str]) -> list[str]:
    sure = list(filter(_QUALTRICS_ONLY.fullmatch, header))
    return [*sure, *filter(_QUALTRICS_TOO.fullmatch, header)] if len(sure) > 1 else []


def _identifies_groups(column: Column) -> bool:
    """An identifier whose values repeat, as a patient's does over several visits. `subject` may be Maths or Art."""
    if not _GROUP_IDENTIFIER.fullmatch(_words(column.name)):
        return False
    if column.levels is not None and not all(re.search(r"\d", level) for level in column.levels):
        return False
    values = column.values[~column.missing]
    return _FEWEST_IDENTITIES <= len(np.unique(values)) < len(values) and are_whole(values)


def _repeating_identifier(name: str) -> Notice:
    message = (
        f"{quoted(name)} is named like an identifier, and its values repeat. If it says which rows belong together, "
        "name it with --cluster: treating such rows as independent can make the intervals too narrow."
    )
    return Notice("repeated_identifier", "warning", message)


def reason_to_set_aside(column: Column) -> str | None:
    if _is_constant(column):
        return "it has the same value in every row" + (" that has one" if column.missing.any() else "")
    if folded(column.name) in _ROW_NAMES:
        return "it holds the rows’ names; name it with -x to use it"
    if column.levels is not None:
        if 2 < len(column.levels) == len(column.values):
            return "every row has a different value, as names and identifiers do"
        return None
    head = column.values[:1000]
    head = head[~np.isnan(head)]
    if not are_whole(head) or len(np.unique(head)) < len(head):
        return None
    values = np.sort(column.values[~column.missing])
    steps = np.diff(values)
    if not are_whole(values) or not steps.all():
        return None
    if has_identifier_name(column.name):
        return _AN_IDENTIFIER
    return "it looks like a row number; name it with -x to use it" if len(values) > 2 and (steps == 1).all() else None


def _is_constant(column: Column) -> bool:
    if column.levels is not None:
        return len(column.levels) < 2
    return bool(np.fmin.reduce(column.values) == np.fmax.reduce(column.values))
