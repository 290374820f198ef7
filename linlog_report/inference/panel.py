"""What --within compares, and what it cannot."""

from itertools import compress

import numpy as np

from linlog_report.blocks import for_each_column
from linlog_report.inference.study import Study
from linlog_report.inference.term_tests import joint_test, restriction
from linlog_report.results.models import GROUP_MEANS, Within
from linlog_report.table import constant_within_groups


def describe_panel(study: Study) -> Within | None:
    sample, fit = study.sample, study.linear_units
    groups = sample.design.groups
    if groups is None:
        return None
    is_present = np.bincount(groups) > 0
    means = sample.layout.positions(GROUP_MEANS)
    names = list(sample.layout.variables)
    is_constant = for_each_column(
        lambda name: constant_within_groups(sample.values[name], groups).all(), names, len(sample)
    )
    return Within(
        groups=int(is_present.sum()),
        unchanging=int((constant_within_groups(sample.y, groups) & is_present).sum()),
        unchanging_class=int((constant_within_groups(sample.classes, groups) & is_present).sum()),
        between=tuple(compress(names, is_constant)),
        test=joint_test(fit, restriction(fit.family, sample, means), GROUP_MEANS) if means and not fit.exact else None,
    )
