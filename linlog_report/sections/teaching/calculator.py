"""The fitted models as data for the page's calculator."""

from linlog_report.document import Calculator
from linlog_report.results import Results


def calculator_block(results: Results) -> Calculator:
    return Calculator({})
