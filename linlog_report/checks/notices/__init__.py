"""What a reader must know about the fits before trusting them."""

from linlog_report.checks.evidence import Evidence
from linlog_report.checks.notices import boundaries, columns, sample_size
from linlog_report.errors import Notice

_NOTICES = (
    boundaries.no_logistic_model,
    boundaries.wald_under_separation,
    boundaries.nearly_separated,
    sample_size.few_events,
    sample_size.few_clusters,
    sample_size.levels_in_one_cluster,
    sample_size.leverage_one,
    columns.empty_combinations,
    columns.mostly_imputed,
    boundaries.outcome_in_other_units,
)


def fit_notices(evidence: Evidence) -> list[Notice]:
    found = [boundaries.perfect_fit(evidence.study), boundaries.separated(evidence)]
    found += [notice(evidence.study) for notice in _NOTICES]
    found += [
        boundaries.nonlinear_boundary(evidence),
        columns.squares_as_columns(evidence),
        columns.long_tails(evidence),
    ]
    return [notice for notice in found if notice]
