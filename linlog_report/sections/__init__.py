"""Results to a Document: all the report's wording."""

from linlog_report.document import Document
from linlog_report.results import Results


def build_document(results: Results) -> Document:
    return Document(results.outcome.label, "Linear and logistic regression compared", results.spec.author, ())
