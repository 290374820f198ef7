"""What the worked examples and the calculator need from the rows and the fits."""

from linlog_report.assessment.study import Study
from linlog_report.results.teaching import Teaching


def prepare(study: Study) -> Teaching:
    return Teaching()
