"""Where the tree wins: the product or square that does most to let the logistic model follow the pattern."""

import itertools
import math

import numpy as np

from linlog_report.design.expressions import column
from linlog_report.design.formula import Formula, Term
from linlog_report.design.layout import lay_out, term_name
from linlog_report.design.sample import Sample
from linlog_report.errors import InputError
from linlog_report.inference.cross_validation import HeldOut, predict_folds
from linlog_report.inference.study import Study
from linlog_report.inference.tree import fit_tree, tree_features
from linlog_report.models.engine.likelihood import Likelihood
from linlog_report.models.engine.optimiser import maximise
from linlog_report.models.logistic import RIDGE
from linlog_report.results.compared import BetterTerm
from linlog_report.table import Array

_VARIABLES_SEARCHED, _ROWS_SEARCHED, _TERMS_TRIED = 8, 5_000, 3


def find_better_term(study: Study, held_out: HeldOut, formula: Formula) -> BetterTerm | None:
    """Candidates are ranked by how much of the residuals they explain; the best few are then cross-validated."""
    if study.logistic is None:
        return None
    sample = held_out.sample
    stride = math.ceil(len(sample) / _ROWS_SEARCHED)
    few = sample.take(np.arange(0, len(sample), stride))
    residuals = held_out.observed[:, ::stride] - study.logistic.mean(few.basis)
    explained = {term: _explained(term, few, residuals) for term in _candidates(few)}
    ranked = sorted((term for term in explained if explained[term]), key=lambda term: -explained[term])
    baseline, present = (held_out.predictions[model].mean for model in ("baseline", "logistic"))
    found = []
    for term in ranked[: _TERMS_TRIED if stride == 1 else 1]:
        wider = sample.adding(term)
        likelihood = Likelihood(study.logistic.family, wider, study.logistic.firth, RIDGE)
        start = maximise(likelihood, likelihood.null, tolerance=1e-3).params
        predicted = predict_folds(study, wider, held_out.folds, ["logistic"], start)["logistic"]
        if held_out.gain(predicted.mean, present, study.spec.confidence).low > 0:
            better = BetterTerm(
                term=term_name(term),
                variables=tuple(factor[1] if factor[0] == "column" else factor[1][1] for factor in term),
                formula=str(Formula(formula.outcome, (*formula.terms, term))),
                skill=held_out.gain(predicted.mean, baseline, study.spec.confidence).estimate,
                accuracy=held_out.accuracy(predicted.classes),
            )
            found.append(better)
    return max(found, key=lambda better: better.skill, default=None)


def square(name: str) -> Term:
    return (("^", column(name), ("number", 2.0)),)


def _candidates(sample: Sample) -> list[Term]:
    layout = sample.layout
    importance = np.concatenate([[0], fit_tree(tree_features(sample), sample).importance])
    leading = sorted(layout.variables, key=lambda name: -importance[layout.using[name]].sum())[:_VARIABLES_SEARCHED]
    names = [name for name in layout.variables if name in leading]
    terms: list[Term] = [tuple(map(column, pair)) for pair in itertools.combinations(names, 2)]
    terms += [square(name) for name in names if layout.variables[name].kind == "number"]
    present = set(map(frozenset, layout.terms.values()))
    return [term for term in terms if frozenset(term) not in present]


def _explained(term: Term, sample: Sample, residuals: Array) -> float:
    """The residual sum of squares that the term would remove, less what as many useless columns would."""
    try:
        layout = lay_out([*sample.layout.terms.values(), term], sample.layout.variables, len(sample))
    except InputError:
        return 0  # past the limits
    wider = sample.with_layout(layout)
    added = wider.basis[wider.layout.positions(term_name(term))]
    if not len(added) or wider.n_columns > len(sample) / 2:
        return 0
    removed = ((residuals * sample.weights) @ added.T) ** 2
    return max(float(removed.sum() - len(added) * (residuals**2 @ sample.weights).sum()) / sample.total_weight, 0)
