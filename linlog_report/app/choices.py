"""Between the page's choices and the API's options.

The page keeps a choice that another has suspended, such as the predictors under a formula, so that it can come back.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from linlog_report.app.controls import ROLES, SHAPES
from linlog_report.errors import InputError
from linlog_report.names import entry_parts, find, quoted, unique
from linlog_report.options import COLUMNS, OPTIONS, TABLE, parse_options, texts


def tidied(options: Mapping[str, Any], columns: Sequence[str]) -> dict[str, Any]:
    """Options from a file or the command as the controls hold them: a list's items apart, and names as in the table."""
    tables = {name: value for name, value in options.items() if name in OPTIONS and OPTIONS[name].takes is TABLE}
    tidy = parse_options(options).options() | tables
    tidy.pop("include_data", None)  # the page has a download for it
    if tidy.get("se") == "cr2":  # the default, which would stand in the way of weights
        del tidy["se"]
    for name, value in tidy.items():
        if name in ROLES:
            tidy[name] = find(value, columns) or value
        elif OPTIONS[name].takes is COLUMNS:
            tidy[name] = [find(part, columns) or part for entry in value for part in entry_parts(entry, columns)]
    return tidy


def as_options(choices: Mapping[str, Any], columns: Sequence[str]) -> dict[str, Any]:
    options = dict(choices)
    shapes = _shaped_terms(options.pop("shape", ()))
    named, excluded = texts(options.pop("predictors", ())), texts(options.pop("exclude", ()))
    if formula := options.get("formula"):
        has_dot = re.search(r"(?<![\w.`])\.(?![\w.`])", str(formula))
        return options | {"outcome": None, "block": None, "exclude": excluded if has_dot else None}
    if blocks := options.get("block"):
        return options | {"block": _shaped_blocks(texts(blocks), shapes, columns)}
    predictors = [name for name in named if name not in (*excluded, options.get("outcome"))]
    if named and not predictors:
        if not options.get("exposure"):
            raise InputError("There is no predictor.", "Give at least one column the role “Predictor”.")
        predictors = [options["exposure"]]
    options |= {"predictors": predictors} if named else {"exclude": excluded}
    if shapes and options.get("outcome"):
        terms = [shapes.get(name, _in_formula(name)) for name in unique([*predictors, *shapes])]
        others = [] if named else [" - ".join([".", *map(_in_formula, shapes)])]
        formula = f"{_in_formula(options['outcome'])} ~ {' + '.join([*others, *terms])}"
        return options | {"formula": formula, "outcome": None, "predictors": None}
    return options


def _shaped_terms(entries: object) -> dict[str, str]:
    pairs = [entry.rpartition("=") for entry in texts(entries)]
    return {name: SHAPES[shape].term.format(_in_formula(name)) for name, _, shape in pairs if shape in SHAPES}


def _shaped_blocks(blocks: Sequence[str], shapes: Mapping[str, str], columns: Sequence[str]) -> list[str]:
    members = [entry_parts(block, columns) for block in blocks]
    for name in shapes:
        if not any(name in names for names in members):
            raise InputError(f"{quoted(name)} has a curve, but is in no --block.", "Add it to one, or remove that.")
    return [
        " + ".join(shapes.get(name, _in_formula(name)) for name in names) if shapes.keys() & names else block
        for block, names in zip(blocks, members, strict=True)
    ]


def _in_formula(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"
