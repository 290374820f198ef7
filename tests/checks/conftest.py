import pytest

from linlog_report import analyze


class Checked:
    """An analysis's rows of checks, found by the start of their name, and the statistics behind them."""

    def __init__(self, frame, outcome="y", **options):
        self.results = analyze(frame, None if "formula" in options else outcome, **options).results
        self.rows = self.results.checks
        self.statistics = {(one.side, one.code, one.term): one for row in self.rows for one in row.statistics}

    def __getitem__(self, name):
        (row,) = (row for row in self.rows if row.name.startswith(name))
        return row

    def linear(self, code, term=None):
        return self.statistics["linear", code, term]

    def logistic(self, code, term=None):
        return self.statistics["logistic", code, term]


@pytest.fixture(scope="session")
def checked():
    return Checked
