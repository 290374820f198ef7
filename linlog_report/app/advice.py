"""Mistakes and hints in the page's words: an option becomes its control's title, and advice becomes a button."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from linlog_report.app.choices import tidied
from linlog_report.app.controls import GROUPS, WORDS
from linlog_report.errors import InputError, Notice
from linlog_report.names import entry_parts, find, quoted, sentences, unique
from linlog_report.options import COLUMN, COLUMNS, OPTIONS, SWITCH, TABLE, flag
from linlog_report.settings import Settings

if TYPE_CHECKING:
    from linlog_report.reading.preview import TableOverview

_NAMES = {flag(name): name for name in OPTIONS}
# Text in curly quotes is the user's own, and is passed over.
_FLAG = re.compile(rf"“[^”]*”|(?<![\w-])(?P<flag>{'|'.join(_NAMES)})(?![\w-])")
_VALUE = re.compile(r""" ("(?:[^"\\]|\\.)*"|'[^']*'(?:"'"'[^']*')*|(?!--|-[xy]\b)[^\s"'“]+?(?=[.,;:)]*(?:\s|$)))""")
_REMOVAL = re.compile(r"\b([Ll]eave out|[Rr]emove|[Dd]rop|without|in place of) (that |the )?$")
# Between options that are meant together.
_JOINERS = (
    " ",
    " and ",
    " with ",
    " without ",
    " in place of ",
    ", without ",
)
_VERBS = {
    "Add": "Choose",
    "add": "choose",
    "Use": "Choose",
    "use": "choose",
    "Leave out": "Clear",
    "leave out": "clear",
}
_ACTIONS = {  # where the control's title and the value would not say it well
    "exclude": "Leave out {}",
    "predictors": "Use the predictors {}",
    "categorical": "Treat {} as categories",
    "missing": "Treat {} as a gap",
    "keep": "Keep {} as it is",
}
_ROLES = {"outcome": "Outcome", "exposure": "Exposure", "predictors": "Predictor", "exclude": "Not used"}
_IN_GROUPS = {name for group in GROUPS.values() for name in group}
_WHOLE_LISTS = ("predictors", "order")  # advice replaces these, and adds to the other lists


class Known(NamedTuple):
    """What in the table an option's value can name."""

    columns: Sequence[str] = ()
    words: frozenset[str] = frozenset()  # levels and sheets

    @classmethod
    def of(cls, overview: "TableOverview") -> "Known":
        levels = (level for column in overview.columns for level in column.levels)
        return cls([column.name for column in overview.columns], frozenset([*levels, *overview.sheets]))


class _Mention(NamedTuple):
    name: str
    value: str | None
    start: int
    end: int

    @property
    def words(self) -> str:
        option = OPTIONS[self.name]
        if self.value is None:
            return option.title
        value = WORDS.get(self.value, self.value) if option.takes.choices else self.value
        return _ACTIONS.get(self.name, f"{option.title}: {{}}").format(value)


def suggestion(notice: Notice, choices: Mapping[str, Any], known: Known) -> dict[str, Any]:
    text = sentences(notice.message, _reworded(notice.hint, known))
    buttons = _buttons(notice.hint, choices, known) or _pointers(notice.hint, known)
    if column := _column_meant(notice.message, notice.hint, "predictors", known):
        buttons.append({"label": f"Use {column}", "predictor": column})
    return {"text": text, "severity": notice.severity, "buttons": buttons}


def mistake(error: InputError, choices: Mapping[str, Any], changed: str | None, known: Known) -> dict[str, Any]:
    """The error, and the option whose control it belongs beside."""
    named = [mention.name for mention in _mentions(error.cause, known)]
    quoting = [name for name, value in choices.items() if isinstance(value, str) and quoted(value) in error.cause]
    suspects = named or ([changed] if changed else quoting)
    clearings = [_clearing(name, choices) for name in named if name in choices and error.hint.startswith("Leave")]
    # An error that wraps another has that one's advice in its cause.
    remedies = sentences(*re.findall(r"\b[Aa]dd -.*", error.cause), error.hint)
    buttons = _buttons(remedies, choices, known) or clearings or _pointers(error.hint, known)
    if column := _column_meant(error.cause, error.hint, "exclude", known):
        buttons += _buttons(f"--exclude {shlex.quote(column)}", choices, known)
    return {
        "text": sentences(_reworded(error.cause, known), _reworded(error.hint, known)),
        "option": changed if changed in suspects else next(iter(suspects), None),
        "buttons": buttons,
    }


def _column_meant(message: str, hint: str, name: str, known: Known) -> str | None:
    """Where a hint names this option with no value, the first column that its message quotes."""
    if not any(mention.name == name and mention.value is None for mention in _mentions(hint, known)):
        return None
    return next((one for one in re.findall("“([^”]*)”", message) if one in known.columns), None)


def _mentions(text: str, known: Known) -> list[_Mention]:
    mentions = []
    for found in _FLAG.finditer(text):
        if found["flag"]:
            name, typed = _NAMES[found["flag"]], _VALUE.match(text, found.end())
            if typed and _is_value(name, typed[1], known):
                mentions.append(_Mention(name, _unquoted(typed[1]), found.start(), typed.end()))
            else:
                mentions.append(_Mention(name, None, found.start(), found.end()))
    return mentions


def _unquoted(typed: str) -> str:
    return shlex.split(typed)[0] if typed[0] in "\"'" else typed


def _is_value(name: str, typed: str, known: Known) -> bool:
    """Whether the word after an option is its value, and not the rest of the sentence."""
    takes, value = OPTIONS[name].takes, _unquoted(typed)
    if takes in (SWITCH, TABLE):
        return False
    try:
        takes.parse(value)
    except ValueError:
        return False
    names_columns = all(find(part, known.columns) for part in entry_parts(value, known.columns))
    if takes in (COLUMN, COLUMNS):
        return names_columns
    is_ordinary_word = re.fullmatch("[a-z]+", typed) and typed not in known.words
    return bool(takes.choices) or names_columns or not is_ordinary_word


def _reworded(text: str, known: Known) -> str:
    for mention in reversed(_mentions(text, known)):
        before = text[: mention.start]
        for typing, choosing in _VERBS.items():
            before = re.sub(rf"\b{typing} $", f"{choosing} ", before)
        is_role = mention.value is None and mention.name in _ROLES
        words = f"the role {quoted(_ROLES[mention.name])}" if is_role else quoted(mention.words)
        text = before + words + text[mention.end :]
    return text


def _buttons(hint: str, choices: Mapping[str, Any], known: Known) -> list[dict[str, Any]]:
    """For each piece of advice, its words and the page's choices once it is taken."""
    buttons: list[dict[str, Any]] = []
    previous_end = None
    for mention in _mentions(hint, known):
        together = previous_end is not None and hint[previous_end : mention.start] in _JOINERS
        before = buttons[-1]["options"] if together else choices
        if is_removal := _REMOVAL.search(hint[: mention.start]):
            label, after = _clearing(mention.name, before).values()
        elif mention.value is not None or OPTIONS[mention.name].takes is SWITCH:
            label = "Use this formula" if mention.name == "formula" else mention.words
            after = _taken(mention, before, known)
        else:
            continue
        if together:
            buttons[-1]["options"] = after
            if not is_removal:
                buttons[-1]["label"] += f"; {label}"
        elif after != choices:
            buttons.append({"label": label, "options": after})
        else:
            continue
        previous_end = mention.end
    return buttons


def _clearing(name: str, choices: Mapping[str, Any]) -> dict[str, Any]:
    others = {other: value for other, value in choices.items() if other != name}
    return {"label": f"Clear {quoted(OPTIONS[name].title)}", "options": others}


def _pointers(hint: str, known: Known) -> list[dict[str, Any]]:
    """Advice that leaves the value to the user leads to the control."""
    names = unique(one.name for one in _mentions(hint, known) if not _REMOVAL.search(hint[: one.start]))
    return [{"label": f"Go to {quoted(OPTIONS[name].title)}", "control": name} for name in names if name in _IN_GROUPS]


def _taken(mention: _Mention, choices: Mapping[str, Any], known: Known) -> dict[str, Any]:
    name = mention.name
    change = tidied({name: mention.value or True}, known.columns) or {name: None}  # a default is no choice
    if isinstance(change.get(name), list) and name not in _WHOLE_LISTS:
        change[name] = unique([*choices.get(name, ()), *change[name]])
    if name == "formula":  # which suspends the roles, and they come back when it is cleared
        return {**choices, **change}
    return Settings(_clearing(name, choices)["options"], {}).beneath(change)
