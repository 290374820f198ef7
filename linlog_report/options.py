"""The options of one analysis. Each is declared once, in `Spec`, for the command, Python, TOML and the app."""

import io
import math
import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from linlog_report.errors import InputError
from linlog_report.names import exact_text, listing, match, number_text, quoted

Kind = Literal["binary", "continuous", "ordinal", "nominal"]


class Cut(NamedTuple):
    """The rule that makes an event from a number, such as `< 2500`."""

    operator: str
    value: float

    def __str__(self) -> str:
        return f"{self.operator}{exact_text(self.value)}"


class Takes(NamedTuple):
    """The form of an option's value."""

    metavar: str
    parse: Callable[[Any], object]  # raises ValueError or TypeError
    expected: str = "See linlog-report --help for what it takes."
    default: object = None  # an empty tuple for an option that can be repeated
    choices: tuple[str, ...] = ()

    def parsed(self, name: str, value: object) -> Any:
        try:
            return self.default if value is None else self.parse(value)
        except (TypeError, ValueError) as error:
            raise InputError(f"{flag(name)} cannot be {quoted(str(value))}.", hint=self.expected) from error


class Option(NamedTuple):
    group: str
    title: str  # its name in plain words
    takes: Takes
    help: str


def _text(value: object) -> str:
    if isinstance(value, list | tuple | Mapping):
        raise TypeError("one value expected")
    return number_text(value) if isinstance(value, float) else str(value)


def texts(value: object) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        return tuple(f"{key}={_text(item)}" for key, item in value.items())
    return tuple(map(_text, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))


def _prediction_rows(value: Any) -> tuple[str | Mapping[str, str], ...]:
    value = value.to_dict("records") if hasattr(value, "columns") else value
    rows = [value] if isinstance(value, str | Mapping) else value
    return tuple(row if isinstance(row, str) else {str(k): _text(v) for k, v in dict(row).items()} for row in rows)


def _cut(value: object) -> Cut:
    text = str(value).strip().replace("≥", ">=").replace("≤", "<=").replace("−", "-")
    operator = next((sign for sign in (">=", "<=", ">", "<") if text.startswith(sign)), "")
    return Cut(operator or ">=", _if(float(text.removeprefix(operator)), math.isfinite))


def _separator(value: object) -> str:
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(str(value).lower(), str(value))
    return str(_if(separator, lambda sign: len(sign) == 1 and sign.isascii() and sign not in '"\r\n'))


def _if(value: Any, allowed: Callable[[Any], bool]) -> Any:
    if not allowed(value):
        raise ValueError("out of range")
    return value


def _choice(*choices: str) -> Takes:
    expected = f"Choose {listing(map(quoted, choices), last='or')}."
    return Takes(
        "|".join(choices), lambda v: _if(str(v).strip().lower(), choices.__contains__), expected, None, choices
    )


def whole_number(allowed: Callable[[int], bool], expected: str, default: int | None = None) -> Takes:
    return Takes("NUMBER", lambda v: _if(int(str(v)), allowed), f"Give a whole number, {expected}.", default)


def _share(above: float, default: float) -> Takes:
    expected = f"Give a share above {above} and below 1, such as {default}."
    return Takes("SHARE", lambda v: _if(float(v), lambda share: above < share < 1), expected, default)


def _several(metavar: str) -> Takes:
    return Takes(metavar, texts, default=())


SWITCH = Takes("", lambda v: bool(_if(v, (True, False).__contains__)), "Give true or false.", False)
COLUMN, COLUMNS, TEXT = Takes("COLUMN", _text), _several("A,B"), Takes("TEXT", _text)
TABLE = Takes("FILE", lambda table: table)  # a path, a file object or a frame
_CUT = Takes("RULE", _cut, 'Give a number such as 60 (meaning 60 or more), or a rule such as "<2500".')
_IMPUTATIONS = whole_number(lambda m: m == 0 or 2 <= m <= 200, "from 2 to 200, or 0 for complete rows only")
_ROWS = Takes("A=1,B=x", _prediction_rows, default=())
_SEPARATOR = Takes("CHARACTER", _separator, "Give one character, or the word tab.")
_ERRORS = _choice("cr2", "classical", "hc0", "hc1", "hc2", "hc3")


def _option(group: str, title: str, takes: Takes, help: str) -> Any:
    metadata = {"option": Option(group, title, takes, help)}
    return field(default=takes.default, compare=takes is not TABLE, metadata=metadata)


_columns = partial(_option, "The columns")
_event = partial(_option, "The event")
_models = partial(_option, "Models and subgroups")
_rows = partial(_option, "Rows and gaps")
_design = partial(_option, "Study design and intervals")
_new = partial(_option, "Predictions")
_reading = partial(_option, "Reading the table")
_style = partial(_option, "Names and style")


@dataclass(frozen=True, slots=True)
class Spec:
    """Each field is the command's long option of the same name. Lists of names are split once the header is known."""

    outcome: str | None = _columns("Outcome", COLUMN, "The column to explain. Leave it out to list the columns.")
    exposure: str | None = _columns("Exposure", COLUMN, "The predictor that the report is about.")
    predictors: tuple[str, ...] = _columns("Predictors", COLUMNS, "Default: every other usable column.")
    exclude: tuple[str, ...] = _columns("Not used", COLUMNS, "Leave these out of that default.")

    kind: Kind | None = _event("Kind of outcome", _choice(*get_args(Kind)), "Default: decided from its values.")
    event: str | None = _event("Event", Takes("LEVEL", _text), "The level whose probability is modelled.")
    cut: Cut | None = _event("Cut", _CUT, 'The event of a number: 60 (or more), "<2500". Default: above the median.')
    order: tuple[str, ...] = _event("Order", _several("LOW,MID,HIGH"), "An ordinal outcome's levels, lowest first.")

    by: tuple[str, ...] = _models("Subgroups", COLUMNS, "The exposure's effect at each value of these columns.")
    block: tuple[str, ...] = _models("Nested models", _several("TERMS"), "What each nested model adds: age, sex.")
    formula: str | None = _models("Formula", TEXT, 'In R\'s syntax: "y ~ a*b + log(c) + ns(d, 3)".')
    categorical: tuple[str, ...] = _models("Categories", COLUMNS, "Treat these numbers as categories.")
    reference: tuple[str, ...] = _models("Reference levels", _several("COLUMN=LEVEL"), "The level to compare with.")

    where: str | None = _rows("Rows to keep", TEXT, "A condition: \"age >= 40 and sex == 'f'\".")
    missing: tuple[str, ...] = _rows("Codes for gaps", _several("CODES"), "Also read as missing: refused, or age=-9.")
    keep: tuple[str, ...] = _rows("Real values", _several("COLUMN=VALUE"), "Never read as a code: age=99.")
    impute: int | None = _rows("Imputations", _IMPUTATIONS, "Fill gaps this many times. 0 keeps complete rows only.")
    imputed: str | None = _rows("Already imputed", COLUMN, "The file stacks completed tables, numbered by this column.")

    cluster: str | None = _design("Clusters", COLUMN, "Rows come in these groups. Default: a repeating identifier.")
    no_cluster: bool = _design("Independent rows", SWITCH, "Use no clusters, even though an identifier repeats.")
    within: str | None = _design("Within groups", COLUMN, "Compare within these groups, as in a panel.")
    weights: str | None = _design("Sampling weights", COLUMN, "How much of the population each row stands for.")
    strata: str | None = _design("Strata", COLUMN, "A weighted survey's strata.")
    frequency: str | None = _design("Counts", COLUMN, "Each row stands for this many cases.")
    trials: str | None = _design("Trials", COLUMN, "The outcome counts events out of this many.")
    se: str | None = _design("Standard errors", _ERRORS, "Default: CR2, which allows for unequal spread and clusters.")
    intervals: str | None = _design("Intervals", _choice("wald", "profile"), "The logistic coefficients' intervals.")
    firth: bool = _design("Firth's estimator", SWITCH, "Use Firth's estimator even without separation.")
    confidence: float = _design("Confidence", _share(0.5, 0.95), "The level of every interval. Default: 0.95.")
    seed: int = _design("Seed", whole_number(lambda n: n >= 0, "0 or more", 1), "Fixes folds, samples and imputation.")

    predict: tuple[str | Mapping[str, str], ...] = _new(
        "Cases", _ROWS, "A case to predict: age=60. The rest is typical."
    )
    predict_file: Any = _new("Table to predict", TABLE, "Predict each row of another table.")
    validate: Any = _new("Table to test on", TABLE, "Score both models on another table that holds the outcome.")
    threshold: float = _new("Threshold", _share(0, 0.5), "Predict the event where p is at least this. Default: 0.5.")

    sheet: str | None = _reading("Sheet", Takes("NAME", _text), "The workbook's sheet.")
    encoding: str | None = _reading("Encoding", Takes("NAME", _text), "Such as utf-8 or cp1252.")
    sep: str | None = _reading("Separator", _SEPARATOR, "What separates the fields, or the word tab.")
    decimal: str | None = _reading("Decimal mark", _choice(".", ","), "Default: decided from the numbers.")
    exact_levels: bool = _reading("Exact levels", SWITCH, "Keep apart levels that differ only in case or spaces.")

    title: str | None = _style("Title", TEXT, "Default: made from the outcome's label.")
    author: str | None = _style("Author", TEXT, "Printed under the title.")
    label: tuple[str, ...] = _style("Labels", _several("COLUMN=TEXT"), "Names to print for columns, or race[2]=Black.")
    per: tuple[str, ...] = _style("Steps", _several("COLUMN=STEP"), "The step that a number's effect is shown for.")
    style: str | None = _style("Style", _choice("apa", "aea", "medical"), "How numbers and tables are laid out.")
    digits: int | None = _style("Decimals", whole_number(lambda n: 0 <= n <= 10, "from 0 to 10"), "Decimals in tables.")
    brief: bool = _style("Brief report", SWITCH, "Only the Summary, Data, Estimates and Methods.")
    explain: bool = _style("Show the working", SWITCH, "Add the working, step by step, for coursework.")
    include_data: bool = _option("Output", "Include the rows", SWITCH, "Put the rows in the .zip.")

    @property
    def unit(self) -> str:
        """What is counted: a row, or the case that a counted row stands for."""
        return "case" if self.frequency or self.trials else "row"

    @property
    def other_files(self) -> list[Path]:
        """The files that are read besides the table."""
        return [Path(table) for table in (self.predict_file, self.validate) if isinstance(table, str | os.PathLike)]

    def options(self) -> dict[str, Any]:
        """The options that differ from their defaults, as plain values that hold no folder's name."""
        chosen: dict[str, Any] = {}
        for name, option in OPTIONS.items():
            value = getattr(self, name)
            if option.takes is TABLE:
                path = value.name if isinstance(value, io.IOBase) and hasattr(value, "name") else value
                if isinstance(path, str | os.PathLike):
                    chosen[name] = Path(path).name
            elif isinstance(value, Cut):
                chosen[name] = str(value)
            elif isinstance(value, tuple) and value:
                chosen[name] = [item if isinstance(item, str) else ",".join(texts(item)) for item in value]
            elif value != option.takes.default:
                chosen[name] = value
        return chosen

    def command(self, file_name: str) -> str:
        """The shell command that runs this analysis."""
        words = ["linlog-report", file_name]
        for name, value in self.options().items():
            for item in value if isinstance(value, list) else [value]:
                words += [flag(name)] if item is True else [flag(name), str(item)]
        return " ".join(map(shell_word, words))


OPTIONS: dict[str, Option] = {one.name: one.metadata["option"] for one in fields(Spec)}


def flag(name: str) -> str:
    """An option as it is usually typed."""
    return {"outcome": "-y", "predictors": "-x", "output": "-o"}.get(name, "--" + name.replace("_", "-"))


def shell_word(word: str) -> str:
    """Double quotes, which cmd.exe and sh both understand, unless our own shell would expand what they hold."""
    if shlex.quote(word) == word:
        return word
    if os.name != "nt" and re.search(r"`|\$[^\s)]|![^ =]|!$|\\[\\$\n]", word):
        return shlex.quote(word)
    return '"' + re.sub(r'(\\*)(?="|\Z)', r"\1\1", word).replace('"', '\\"') + '"'


def make_spec(options: Mapping[str, Any]) -> Spec:
    """Validate options as typed in Python, on the command line or in a settings file. `None` means not given."""
    spec = parse_options(options)
    _refuse_unsound_combinations(spec)
    return replace(spec, se=None) if spec.se == "cr2" else spec  # naming the default changes nothing


def parse_options(options: Mapping[str, Any]) -> Spec:
    """Each option by itself, whether or not they combine."""
    named = {match(typed, list(OPTIONS), "option"): value for typed, value in options.items()}
    if str(named.get("cut")).strip().lower() == "median":  # the default cut, by name
        if str(named.get("kind") or "continuous").lower() != "continuous":
            raise InputError("--cut applies only to continuous outcomes.", "Leave out --cut, or --kind.")
        named |= {"cut": None, "kind": "continuous"}
    return Spec(**{name: OPTIONS[name].takes.parsed(name, value) for name, value in named.items()})


_RIVALS = [  # an option, those that it cannot go with, and why
    ("formula", "predictors block", "each names the predictors"),
    ("block", "predictors exclude", "the blocks name all the predictors"),
    ("predictors", "exclude", "there are no default predictors left to trim"),
    ("no_cluster", "cluster within", "one treats rows as independent, and the other as grouped"),
    ("imputed", "impute", "the file's gaps are filled already"),
    ("brief", "explain", "one shortens the report, and the other adds the working to it"),
    ("trials", "cut order event", "the outcome then counts events"),
]
_UNSOUND_WITH = [  # the same, for an option's value
    ("intervals", "profile", "cluster within weights impute imputed", "profile intervals need a plain likelihood"),
    ("se", "classical", "cluster within weights", "classical errors assume independent rows of equal weight"),
    ("se", "hc2 hc3", "cluster within", "a correction for each row's leverage does not apply to whole clusters"),
    ("se", "cr2", "weights", "sampling weights have design-based errors"),
    ("se", "hc0 hc1 hc2 hc3", "strata", "a stratified survey has design-based errors"),
    ("kind", "continuous ordinal nominal", "trials", "the outcome then counts events"),
]


def _refuse_unsound_combinations(spec: Spec) -> None:
    def refuse(typed: str, rival: str, reason: str) -> InputError:
        return InputError(f"{typed} cannot go with {rival}: {reason}.", "Leave out one of the two.")

    given = spec.options()
    for name, rivals, reason in _RIVALS:
        for rival in rivals.split():
            if name in given and rival in given:
                raise refuse(flag(name), flag(rival), reason)
    for name, values, rivals, reason in _UNSOUND_WITH:
        for rival in rivals.split():
            if given.get(name) in values.split() and given.get(rival):
                raise refuse(f"{flag(name)} {given[name]}", flag(rival), reason)
    if spec.intervals == "profile" and spec.se not in (None, "cr2", "classical"):
        raise refuse("--intervals profile", f"--se {spec.se}", "profile intervals need a plain likelihood")
    if spec.impute and (spec.frequency or spec.trials):
        counted = "--frequency" if spec.frequency else "--trials"
        raise refuse("--impute", counted, "each case in a counted row would need a value of its own")
    if spec.by and not spec.exposure:
        raise InputError("--by splits one predictor's effect, but none is named.", "Name it with --exposure.")
    if spec.strata and not spec.weights:
        raise InputError("--strata is for a weighted survey.", "Name the sampling weights with --weights.")
