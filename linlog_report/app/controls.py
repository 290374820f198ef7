"""What the page offers: the options of `Spec` in their groups, and the few things that only the page has."""

from typing import Any, NamedTuple

from linlog_report.names import unique
from linlog_report.options import COLUMN, OPTIONS, Option, Takes


class Shape(NamedTuple):
    words: str
    term: str


class Download(NamedTuple):
    words: str
    extension: str


class Example(NamedTuple):
    words: str
    options: dict[str, Any]


SHAPES = {
    "spline": Shape("Smooth curve (spline)", "ns({}, 3)"),
    "square": Shape("One bend (quadratic)", "poly({}, 2)"),
    "log": Shape("Logarithm", "log({})"),
    "quarters": Shape("Four equal groups", "quantiles({}, 4)"),
}
DOWNLOADS = {
    "pdf": Download("PDF", ".pdf"),
    "word": Download("Word", ".docx"),
    "html": Download("Web page", ".html"),
    "latex": Download("LaTeX, with its figures", ".tex"),
    "csv": Download("Predictions (CSV)", ".csv"),
    "json": Download("Every number (JSON)", ".json"),
    "zip": Download("Supplement (zip)", ".zip"),
    "zip-with-rows": Download("Supplement with the rows", ".zip"),
}
EXAMPLES = {
    "study-hours.csv": Example("Hours of study and passing", {"outcome": "passed"}),
    "readmission.csv": Example("Hospital readmission", {"outcome": "readmitted"}),
    "wages.csv": Example("Unions and wages, a panel", {"outcome": "wage", "exposure": "union", "within": "worker_id"}),
    "wellbeing.csv": Example("Stress and support", {"outcome": "wellbeing", "exposure": "stress", "by": ["support"]}),
    "crop-yield.csv": Example("Rainfall and crop yield", {"outcome": "yield"}),
    "satisfaction.csv": Example("Satisfaction, low to high", {"outcome": "satisfaction"}),
    "sightings.csv": Example("Which animal is sighted", {"outcome": "animal"}),
    "xor.csv": Example("Two dials and a lamp", {"outcome": "lit"}),
}
WORDS = {  # for the choices of options
    "binary": "Yes or no",
    "continuous": "A number",
    "ordinal": "Classes in order",
    "nominal": "Classes with no order",
    "cr2": "CR2",
    "classical": "Classical (textbook)",
    **{f"hc{number}": f"HC{number}" for number in range(4)},
    "wald": "Wald",
    "profile": "Profile likelihood",
    "apa": "APA (psychology)",
    "aea": "AEA (economics)",
    "medical": "Medical",
    ".": "Point: 1.5",
    ",": "Comma: 1,5",
}
HELP = {  # where the command's help shows how to type what the page has fields for
    "block": "Tick what each model adds to the one before.",
    "predict": "Give the values to predict for. A blank takes a typical one.",
    "label": "Names to print for columns and their levels.",
}

_SHAPE = Option(OPTIONS["block"].group, "Curves", Takes("COLUMN=SHAPE", str, default=()), "Let a number's effect bend.")
CONTROLS = {"shape": _SHAPE} | OPTIONS
GROUPS = {
    group: {name: option for name, option in CONTROLS.items() if option.group == group}
    for group in unique(option.group for option in OPTIONS.values())
    if group not in (OPTIONS["outcome"].group, OPTIONS["include_data"].group)  # these are the roles and the downloads
}
ROLES = {name: option for name, option in OPTIONS.items() if option.takes is COLUMN}
READING = [*GROUPS[OPTIONS["sheet"].group], "missing", "keep"]  # these change what the columns hold
