"""Combinations of levels that an interaction needs and no row has. What a model says of them is arbitrary."""

import math

import numpy as np

from linlog_report.design.sample import Sample
from linlog_report.results.data import Combination


def empty_cells(sample: Sample) -> tuple[Combination, ...]:
    variables, found = sample.layout.variables, []
    crossings = (
        tuple(factor[1] for factor in term if factor[0] == "column" and variables[factor[1]].levels)
        for term in sample.layout.terms.values()
    )
    for names in dict.fromkeys(names for names in crossings if len(names) > 1):
        shape = [len(variables[name].levels) for name in names]
        cells = np.ravel_multi_index([sample.values[name].astype(np.intp) for name in names], shape)
        cases = np.bincount(cells, sample.count, minlength=math.prod(shape)).reshape(shape)
        found += [tuple(zip(names, codes, strict=True)) for codes in np.argwhere(cases == 0).tolist()]
    return tuple(found)
