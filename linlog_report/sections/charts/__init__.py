"""The report's figures, each with a title, caption and alt text that are true of the data."""

from linlog_report.document import Figure
from linlog_report.results import Results


def figures_for(section: str, results: Results) -> tuple[Figure, ...]:
    return ()
