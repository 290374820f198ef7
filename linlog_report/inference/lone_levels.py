"""Levels that lie within one cluster. Their residuals sum to zero there, so clustered errors cannot see them vary."""

from collections.abc import Mapping

import numpy as np

from linlog_report.design.expressions import column
from linlog_report.design.layout import values_of
from linlog_report.design.sample import Sample
from linlog_report.inference.resampling import evenly
from linlog_report.results.data import DesignColumn
from linlog_report.results.models import GROUP_MEANS
from linlog_report.table import constant_within_groups


def lone_levels(sample: Sample) -> dict[str, set[int]]:
    """Their codes, for each predictor that has any."""
    if sample.cluster is None:
        return {}
    found = {}
    for name, variable in sample.layout.variables.items():
        if variable.levels and sample.layout.using[name]:
            lone = constant_within_groups(sample.cluster, sample.values[name].astype(np.intp))
            found[name] = set(np.flatnonzero(lone).tolist())
    return {name: codes for name, codes in found.items() if codes}


def unmeasured_columns(sample: Sample, lone: Mapping[str, set[int]]) -> frozenset[str]:
    """The design columns whose coefficients rest on such a level or reference level, or on one group's mean."""
    layout = sample.layout

    def marks_one_cluster(one: DesignColumn) -> bool:
        """As the mean of a year does, in a panel where one group alone lacks that year."""
        if one.term != GROUP_MEANS or sample.cluster is None:
            return False
        means = values_of(one, sample.values)
        few = evenly(len(means))  # which usually settle it
        usual = np.median(means[few])
        apart = (sample.cluster[rows][~np.isclose(means[rows], usual, 1e-9, 0)] for rows in (few, slice(None)))
        return all((clusters == clusters[:1]).all() for clusters in apart)

    def rests_on(one: DesignColumn, name: str, code: int) -> bool:
        if code:
            return ("level", name, code) in one.factors or column(name) in one.factors
        own = set(layout.terms.get(one.term, ()))
        return any(column(name) in term and own <= set(term) for term in layout.terms.values())

    return frozenset(
        one.name
        for one in layout.columns
        if marks_one_cluster(one) or any(rests_on(one, name, code) for name in lone for code in lone[name])
    )
