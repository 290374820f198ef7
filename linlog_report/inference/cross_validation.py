"""Every row predicted by models that were fitted without it, all on the same folds."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linlog_report.blocks import in_parallel
from linlog_report.design.basis import cross_products
from linlog_report.design.sample import Sample
from linlog_report.inference.resampling import deal_folds, one_row_each
from linlog_report.inference.scoring import auc, mean_with_error
from linlog_report.inference.study import Study
from linlog_report.inference.tree import fit_tree, tree_features, tree_probabilities
from linlog_report.models.engine.likelihood import Likelihood
from linlog_report.models.engine.optimiser import maximise
from linlog_report.models.estimates import critical_value
from linlog_report.models.family import likeliest
from linlog_report.models.logistic import RIDGE
from linlog_report.models.logistic_families import CumulativeLogit, LogisticFamily
from linlog_report.models.pairing import pair_for
from linlog_report.results.compared import CrossValidation, Interval, Score
from linlog_report.table import Array

MODELS = ("baseline", "linear", "logistic", "tree")
_FOLDS, _REPEATS, _REPEATED_BELOW = 10, 5, 2_000
_COSTLY = 1e8  # rows × coefficients², for an information matrix; under Firth there are then half as many folds
_WORTH_THREADS = 10_000  # design cells
_LINEAR_RIDGE = 1e-10  # for a level that only the test rows have


class Predicted(NamedTuple):
    mean: Array  # on the shared scale, as scored: repeats × outputs × rows
    unclipped: Array  # the same, except that linear ones may be impossible
    classes: Array  # repeats × rows


@dataclass(frozen=True, slots=True)
class HeldOut:
    sample: Sample  # one row a case
    observed: Array  # on the shared scale: outputs × rows
    folds: Array  # repeats × rows
    predictions: Mapping[str, Predicted]
    in_units: Array | None  # the linear predictions of a numeric outcome itself: repeats × rows

    def squared_errors(self, mean: Array) -> Array:
        """Each row's, summed over the outputs and averaged over the repeats."""
        errors: Array = ((mean - self.observed) ** 2).sum(axis=1).mean(axis=0)
        return errors

    def gain(self, better: Array, worse: Array, confidence: float) -> Interval:
        """By how many points of skill one set of predictions leads another."""
        baseline = np.average(self.squared_errors(self.predictions["baseline"].mean), weights=self.sample.weights)
        lead = 100 * (self.squared_errors(worse) - self.squared_errors(better)) / baseline
        estimate, error = mean_with_error(self.sample, lead)
        if abs(estimate) < 1e-3 and error < 1e-3:
            return Interval(0, 0, 0)  # the same predictions, but for the ridge
        reach = critical_value(confidence, self.sample.design.df if self.sample.clusters else math.inf) * error
        return Interval(estimate, estimate - reach, estimate + reach)

    def accuracy(self, classes: Array) -> float:
        return float(np.average((classes == self.sample.classes).mean(axis=0), weights=self.sample.weights))


def hold_out(study: Study) -> HeldOut | None:
    """None where a class is too rare to be both learnt and tested.

    Under imputation only the complete rows take part, as an imputed value was drawn knowing its row's outcome.
    """
    outcome, sample = study.outcome, study.working
    if sample.imputed:
        sample = sample.complete_rows()
        counts = np.bincount(sample.classes, sample.count, len(outcome.classes))
        outcome = replace(outcome, class_counts=tuple(counts.tolist()))
    is_costly = is_costly_to_refit(study)
    folds = int(min(_FOLDS // 2 if is_costly else _FOLDS, outcome.rarer, sample.clusters or _FOLDS))
    if folds < 2 or not min(outcome.class_counts) or sample.n * (1 - 1 / folds) < sample.n_columns + 1:
        return None
    sample = one_row_each(sample)
    dealt = deal_folds(
        sample, folds, _REPEATS if len(sample) < _REPEATED_BELOW and not is_costly else 1, study.spec.seed
    )
    models = [model for model in MODELS if model != "logistic" or study.logistic]
    observed = pair_for(outcome).logistic.scale[:, sample.classes]
    start = study.logistic.params if study.logistic else None
    in_units = _in_units(sample, dealt) if outcome.cut else None
    return HeldOut(sample, observed, dealt, predict_folds(study, sample, dealt, models, start), in_units)


def is_costly_to_refit(study: Study) -> bool:
    """Each of Firth's steps takes several passes with the whole information matrix."""
    fit = study.logistic
    return bool(fit and fit.firth and study.working.n * len(fit.params) ** 2 > _COSTLY)


class _Fold(NamedTuple):
    repeat: int
    test: Array
    basis: Array  # of the test rows
    gram: Array  # of the training rows: the whole's cross-products less the test rows'


def _over_folds(work: Callable[[_Fold], None], sample: Sample, dealt: Array) -> None:
    whole = sample.gram

    def one_fold(task: tuple[int, Array]) -> None:
        basis = sample.basis_in(task[1])
        work(_Fold(*task, basis, whole - cross_products(basis, sample.weights[task[1]])))

    tasks = [(repeat, np.flatnonzero(hand == fold)) for repeat, hand in enumerate(dealt) for fold in np.unique(hand)]
    list(in_parallel(one_fold, tasks, sample.basis.size > _WORTH_THREADS))


def _least_squares(sample: Sample, targets: Array) -> Callable[[_Fold], Array]:
    """What gives a fold's held-out predictions, as targets × test rows."""
    centre = (targets @ sample.weights / sample.total_weight)[:, None]
    weighted = (targets - centre) * sample.weights
    moments = sample.basis @ weighted.T
    ridge = _LINEAR_RIDGE * sample.total_weight * np.diag(np.arange(sample.n_columns) > 0)

    def predict(fold: _Fold) -> Array:
        coefficients = np.linalg.solve(fold.gram + ridge, moments - fold.basis @ weighted[:, fold.test].T)
        return np.asarray(centre + coefficients.T @ fold.basis)

    return predict


def _in_units(sample: Sample, dealt: Array) -> Array:
    predicted, line = np.empty(dealt.shape), _least_squares(sample, sample.y[None])
    _over_folds(lambda fold: np.put(predicted[fold.repeat], fold.test, line(fold)), sample, dealt)
    return predicted


def predict_folds(
    study: Study, sample: Sample, dealt: Array, models: Sequence[str], start: Array | None = None
) -> dict[str, Predicted]:
    """`sample` may have other terms than the study's; `start` is a logistic fit on its basis."""
    linear, logistic = pair_for(study.outcome)
    threshold, classes = study.spec.threshold, len(study.outcome.classes)
    features = tree_features(sample) if "tree" in models else np.empty(0)
    line = _least_squares(sample, linear.targets(sample, slice(None)))

    covariance = None  # nearly every fold's, which then needs no information matrix of its own
    if "logistic" in models and start is not None and not _is_firth(study) and len(sample) * len(start) ** 2 > _COSTLY:
        at_start = Likelihood(logistic, sample, ridge=RIDGE)(start, with_information=True)
        covariance = at_start.covariance / (1 - 1 / (dealt.max() + 1))

    def from_shares(shares: Array) -> tuple[Array, Array, Array]:
        mean = logistic.scale @ shares
        return mean, mean, likeliest(shares, threshold)

    def predict(model: str, train: Sample, fold: _Fold) -> tuple[Array, Array, Array]:
        if model == "baseline":
            shares = np.bincount(train.classes, train.weights, minlength=classes) / train.total_weight
            mean, _, _ = from_shares(np.repeat(shares[:, None], len(fold.test), axis=1))
            # With even classes, the training rows' commonest class is always the test rows' rarest.
            return mean, mean, from_shares(np.reshape(study.outcome.class_shares, (-1, 1)))[2]
        if model == "linear":
            mean = line(fold)
            return linear.bounded(mean), mean, linear.classify(mean, np.empty(0), threshold)
        if model == "logistic":
            unlearnt = _unlearnt(start, logistic, fold.gram)
            return from_shares(_logistic_shares(study, logistic, train, fold.basis, unlearnt, covariance))
        return from_shares(tree_probabilities(fit_tree(features, train), features[fold.test], classes))

    shape = (len(dealt), logistic.outputs, len(sample))
    predictions = {model: Predicted(np.empty(shape), np.empty(shape), np.empty_like(dealt)) for model in models}

    def fill(fold: _Fold) -> None:
        count = sample.count.copy()
        count[fold.test] = 0
        train = sample.counted(count)
        for model, predicted in predictions.items():
            for whole, piece in zip(predicted, predict(model, train, fold), strict=True):
                whole[fold.repeat][..., fold.test] = piece

    _over_folds(fill, sample, dealt)
    return predictions


def _is_firth(study: Study) -> bool:
    """On a sample of the rows, Firth's penalty would pull far harder than it does on the reported fit."""
    return bool(study.logistic and study.logistic.firth) and not study.is_sampled


def _unlearnt(start: Array | None, family: LogisticFamily, gram: Array) -> Array | None:
    """The whole sample's fit, without what the training rows could not correct, such as a level that they lack."""
    if start is None:
        return None
    coefficients, extras = family.split(start)
    ridge = 1e-8 * gram[0, 0] * np.diag(np.arange(len(gram)) > 0)
    return np.append(np.linalg.solve(gram + ridge, gram @ coefficients.T).T, extras)


def _logistic_shares(
    study: Study, family: LogisticFamily, train: Sample, basis: Array, start: Array | None, covariance: Array | None
) -> Array:
    """Each class's probability in the test rows, which have this basis."""
    shares = np.zeros((len(study.outcome.classes), basis.shape[1]))
    present = np.arange(len(shares))
    seen = np.flatnonzero(np.bincount(train.classes, train.count))
    if study.outcome.scores and len(seen) < len(shares):
        # An ordered class that the training rows lack has no threshold to fit.
        if len(seen) == 1:
            shares[seen] = 1
            return shares
        present, family, start, covariance = seen, CumulativeLogit(family.scale[0, seen].tolist()), None, None
        train = replace(train, classes=np.searchsorted(seen, train.classes).clip(max=len(seen) - 1))
    likelihood = Likelihood(family, train, _is_firth(study), RIDGE)
    # What is left of the climb must be tiny beside a fold's move, which grows with the coefficients.
    tolerance = 1e-8 * len(likelihood.null) ** 2
    peak = maximise(likelihood, likelihood.null if start is None else start, covariance=covariance, tolerance=tolerance)
    shares[present] = family.probabilities(*family.at(peak.params, basis))
    return shares


def summarise_folds(held_out: HeldOut, study: Study) -> CrossValidation:
    means = {model: predicted.mean for model, predicted in held_out.predictions.items()}
    confidence = study.spec.confidence
    scores = {model: _score(model, held_out, study) for model in means}
    better = max((model for model in ("linear", "logistic") if model in means), key=lambda m: scores[m].skill.estimate)
    return CrossValidation(
        folds=int(held_out.folds.max()) + 1,
        repeats=len(held_out.folds),
        n=len(held_out.sample),
        scores=scores,
        gain=held_out.gain(means["logistic"], means["linear"], confidence) if "logistic" in means else None,
        tree_gain=held_out.gain(means["tree"], means[better], confidence),
    )


def _score(model: str, held_out: HeldOut, study: Study) -> Score:
    sample, predicted, outcome = held_out.sample, held_out.predictions[model], study.outcome
    area = log_loss = math.nan
    if outcome.two_classes:
        areas = [auc(sample.classes, mean[0], sample.weights) for mean in predicted.unclipped]
        # Folds differ a little in their training rates, which ranks nothing.
        area = 0.5 if model == "baseline" else float(np.mean(areas))
    if outcome.kind != "ordinal":
        given = predicted.mean * held_out.observed
        if outcome.two_classes:
            given = given + (1 - predicted.mean) * (1 - held_out.observed)
        log_loss = float(np.average(-np.log(given.sum(axis=1)).mean(axis=0), weights=sample.weights))
    return Score(
        model=model,
        skill=held_out.gain(predicted.mean, held_out.predictions["baseline"].mean, study.spec.confidence),
        brier=float(np.average(held_out.squared_errors(predicted.mean), weights=sample.weights)),
        accuracy=held_out.accuracy(predicted.classes),
        log_loss=log_loss,
        auc=area,
    )
