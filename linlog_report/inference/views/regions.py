"""Where each model predicts each class, over the plane of two numeric predictors."""

import numpy as np
from scipy.special import logit

from linlog_report.design.sample import Sample
from linlog_report.inference.study import Study
from linlog_report.inference.tree import fit_tree, tree_features, tree_probabilities
from linlog_report.inference.views.overview import plain_predictors
from linlog_report.models.family import likeliest
from linlog_report.results.data import Variable
from linlog_report.results.views import Regions
from linlog_report.table import Array

_GRID = 121
_PADDING = 0.035


def regions(study: Study, cases: Sample, *, with_tree: bool) -> Regions | None:
    variables = cases.layout.variables
    if [variable.kind for variable in plain_predictors(study)] != ["number", "number"]:
        return None
    x, y = (_grid(variable, cases) for variable in variables.values())
    values = {name: grid.ravel() for name, grid in zip(variables, np.meshgrid(x, y), strict=True)}
    design = cases.layout.matrix(values, _GRID**2)
    basis = cases.to_basis @ design
    outcome, threshold = study.outcome, study.spec.threshold

    # Each class's support varies smoothly, so a boundary traced between grid points is as straight as the model's.
    linear = study.linear.mean(basis)
    if outcome.two_classes:
        support = {"linear": np.vstack([np.full(_GRID**2, threshold), linear])}
    else:
        support = {"linear": -((linear - np.array(outcome.scores)[:, None]) ** 2) if outcome.scores else linear}
    if fit := study.logistic:
        support["logistic"] = np.log(np.maximum(fit.family.probabilities(*fit.family.at(fit.params, basis)), 1e-300))
        if outcome.two_classes:
            support["logistic"][0] += logit(threshold)
    if with_tree:
        tree = fit_tree(tree_features(cases), cases)
        shares = tree_probabilities(tree, tree_features(cases, np.nan_to_num(design)), len(outcome.classes))
        support["tree"] = np.equal(likeliest(shares, threshold), np.arange(len(shares))[:, None]).astype(float)
    return Regions(x, y, {model: _leads(found).reshape(-1, _GRID, _GRID) for model, found in support.items()})


def _grid(variable: Variable, sample: Sample) -> Array:
    """A little past the data, unless a function such as a logarithm might have no value there."""
    padding = _PADDING * (variable.maximum - variable.minimum) * sample.layout.stands_alone(variable.name)
    return np.linspace(variable.minimum - padding, variable.maximum + padding, _GRID)


def _leads(support: Array) -> Array:
    """Each class's support, less that of its best rival."""
    second, best = np.sort(support, axis=0)[-2:]
    leads: Array = (support - np.where(support == best, second, best)).astype(np.float32)
    return leads
