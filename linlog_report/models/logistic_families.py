"""The binary, multinomial and proportional-odds likelihoods, one row at a time."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.special import log_expit, logit, logsumexp, softmax

from linlog_report.design.sample import Sample
from linlog_report.models.family import Family, likeliest, reaches
from linlog_report.table import Array


def sigmoid(score: Array) -> Array:
    """Several times as fast as SciPy's `expit`, as NumPy's `exp` is vectorised."""
    chance: Array = np.negative(score, dtype=float)
    np.exp(np.minimum(chance, 700, out=chance), out=chance)
    chance += 1
    return np.reciprocal(chance, out=chance)


def _tail(score: Array) -> Array:
    """exp of a score of 0 or less, stopping short of the tiny numbers on which a processor slows to a crawl."""
    odds: Array = np.maximum(score, -300)
    return np.exp(odds, out=odds)


class LogisticFamily(Family):
    scale: Array  # outputs × classes: what each class is worth on the shared scale

    @abstractmethod
    def derivatives(self, index: Array, extras: Array, classes: Array) -> tuple[Array, Array, Array]:
        """Each row's log-likelihood, its gradient (local × rows) and its information (local × local × rows)."""

    @abstractmethod
    def probabilities(self, index: Array, extras: Array) -> Array:
        """Classes × rows."""

    @abstractmethod
    def log_odds_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        """Each class's log-odds against all the others, and its derivatives: classes × local × rows.

        No probability is formed on the way, so both stay exact however far out a row is.
        """

    @abstractmethod
    def null_local(self, shares: Array) -> Array:
        """The local parameters that give every row these class shares."""

    @abstractmethod
    def improvements(self, classes: Array) -> Array:
        """Directions × local × rows: a move that goes against none of them can only raise the row's likelihood."""

    def residuals(self, index: Array, extras: Array, sample: Sample, rows: Array | slice) -> Array:
        return self.derivatives(index, extras, sample.classes[rows])[1]

    def classify(self, index: Array, extras: Array, threshold: float) -> Array:
        return likeliest(self.probabilities(index, extras), threshold)


class Multinomial(LogisticFamily):
    """One index for each class after the reference."""

    def __init__(self, classes: int) -> None:
        self.indices, self.outputs, self.scale = classes - 1, classes, np.eye(classes)

    def derivatives(self, index: Array, extras: Array, classes: Array) -> tuple[Array, Array, Array]:
        scores = self._scores(index)
        odds = _tail(scores)
        total = odds.sum(axis=0)
        chance = odds[1:] / total
        log_likelihood = np.take_along_axis(scores, classes[None].astype(np.intp), axis=0)[0] - np.log(total)
        return log_likelihood, self._indicators(classes) - chance, self._slopes(chance, np.eye(self.indices), chance)

    def probabilities(self, index: Array, extras: Array) -> Array:
        odds = _tail(self._scores(index))
        chance: Array = odds / odds.sum(axis=0)
        return chance

    def log_odds_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        scores, same = self._scores(index), np.eye(self.indices + 1)[:, :, None]
        others = np.where(same, -np.inf, scores)
        return scores - logsumexp(others, axis=1), (same - softmax(others, axis=1))[:, 1:]

    def mean(self, index: Array, extras: Array) -> Array:
        return self.probabilities(index, extras)

    def mean_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        chance = self.probabilities(index, extras)
        return chance, self._slopes(chance, self.scale[:, 1:], chance[1:])

    def null_local(self, shares: Array) -> Array:
        log_odds: Array = np.log(shares[1:] / shares[0])
        return log_odds

    def improvements(self, classes: Array) -> Array:
        directions: Array = self._indicators(classes) - np.eye(self.indices + 1)[:, 1:, None]
        return directions

    def jeffreys_slope(self, index: Array, covariance: Array) -> Array:
        """The gradient of Firth's penalty, half the log-determinant of the information, by each row's indices."""
        chance = self.probabilities(index, np.empty(0))[1:]
        own, pooled = np.einsum("jjr->jr", covariance), np.einsum("jkr,kr->jr", covariance, chance)
        centred = own - 2 * pooled
        slope: Array = chance * (centred - (chance * centred).sum(axis=0)) / 2
        return slope

    def _indicators(self, classes: Array) -> Array:
        return np.equal(classes, np.arange(1, self.indices + 1)[:, None]).astype(float)

    @staticmethod
    def _scores(index: Array) -> Array:
        scores = np.vstack([np.zeros(index.shape[1]), index])
        scores -= scores.max(axis=0)
        return scores

    @staticmethod
    def _slopes(chance: Array, same_class: Array, others: Array) -> Array:
        slopes: Array = chance[:, None] * (same_class[:, :, None] - others)
        return slopes


class Logit(Multinomial):
    """Two classes, where one number a row does the work of the multinomial's arrays."""

    def __init__(self) -> None:
        self.scale = np.array([[0.0, 1.0]])

    def derivatives(self, index: Array, extras: Array, classes: Array) -> tuple[Array, Array, Array]:
        sign = 2 * classes - 1
        margin = sign * index[0]
        tail = _tail(np.copysign(margin, -1))
        log_likelihood = np.log1p(tail)
        larger = tail + 1
        np.reciprocal(larger, out=larger)
        residual = np.maximum(tail, margin <= 0)  # `where` is slow on a mask with no pattern
        # In place, as this is the innermost loop of most reports.
        residual *= larger
        residual *= sign
        tail *= larger
        tail *= larger
        np.subtract(np.minimum(margin, 0, out=margin), log_likelihood, out=log_likelihood)
        return log_likelihood, residual[None], tail[None, None]

    def probabilities(self, index: Array, extras: Array) -> Array:
        return sigmoid(np.vstack([-index, index]))

    def log_odds_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        return np.vstack([-index, index]), np.broadcast_to([[[-1.0]], [[1.0]]], (2, *index.shape))

    def mean(self, index: Array, extras: Array) -> Array:
        return sigmoid(index)

    def mean_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        chance = sigmoid(index)
        return chance, (chance * (1 - chance))[None]

    def classify(self, index: Array, extras: Array, threshold: float) -> Array:
        return reaches(sigmoid(index[0]), threshold)


class CumulativeLogit(LogisticFamily):
    """logit P(Y ≤ j) = θⱼ − index. The index keeps its intercept, so the first θ is 0 and the rest are the extras."""

    def __init__(self, scores: Sequence[float]) -> None:
        self.extras, self.scale = len(scores) - 2, np.array([scores], dtype=float)

    def derivatives(self, index: Array, extras: Array, classes: Array) -> tuple[Array, Array, Array]:
        # P(Y = y) = F(upper) · (1 − F(lower)) · (1 − exp(lower − upper)), which never subtracts two near-equal chances.
        bounds = self._bounds(extras)
        upper, lower = bounds[classes + 1] - index[0], bounds[classes] - index[0]
        gap = -np.expm1(-np.diff(bounds))
        pull = (1 / gap - 1)[classes]
        above, below = sigmoid(-upper), sigmoid(lower)
        up, down = self._ends(classes)
        gradient = (above + pull) * up - (below + pull) * down
        apart = up - down
        information = (
            (above * (1 - above) * up)[:, None] * up
            + (below * (1 - below) * down)[:, None] * down
            + (pull * (1 + pull) * apart)[:, None] * apart
        )
        return log_expit(upper) + log_expit(-lower) + np.log(gap)[classes], gradient, information

    def probabilities(self, index: Array, extras: Array) -> Array:
        bounds = self._bounds(extras)[:, None]
        chance: Array = sigmoid(bounds[1:] - index) * sigmoid(index - bounds[:-1]) * -np.expm1(bounds[:-1] - bounds[1:])
        return chance

    def log_odds_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        bounds, log_odds, slopes = self._bounds(extras), [], []
        for code in range(self.extras + 2):
            classes = np.full(index.shape[1], code)
            own, own_slope, _ = self.derivatives(index, extras, classes)
            upper, lower = bounds[code + 1] - index[0], bounds[code] - index[0]
            others = np.stack([log_expit(-upper), log_expit(lower)])
            (above, below), (up, down) = softmax(others, axis=0), self._ends(classes)
            log_odds.append(own - logsumexp(others, axis=0))
            slopes.append(own_slope + above * sigmoid(upper) * up - below * sigmoid(-lower) * down)
        return np.array(log_odds), np.array(slopes)

    def mean_log_odds_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        """As `log_odds_and_slope`, for the expected score as a share of the way from the lowest to the highest."""
        past = index - self._bounds(extras)[1:-1, None]
        risen, left = (np.log(np.diff(self.scale)).T + log_expit(sign * past) for sign in (1, -1))
        by_threshold = softmax(risen, axis=0) * sigmoid(-past) + softmax(left, axis=0) * sigmoid(past)
        slope = np.vstack([by_threshold.sum(axis=0), -by_threshold[1:]])
        return (logsumexp(risen, axis=0) - logsumexp(left, axis=0))[None], slope[None]

    def mean(self, index: Array, extras: Array) -> Array:
        return self._mean(sigmoid(index - self._bounds(extras)[1:-1, None]))

    def mean_and_slope(self, index: Array, extras: Array) -> tuple[Array, Array]:
        beyond = sigmoid(index - self._bounds(extras)[1:-1, None])
        return self._mean(beyond), self._slopes(self.scale, beyond * (1 - beyond))

    def null_local(self, shares: Array) -> Array:
        thresholds = logit(np.cumsum(shares)[:-1])
        return np.concatenate([-thresholds[:1], thresholds[1:] - thresholds[0]])

    def improvements(self, classes: Array) -> Array:
        up, down = self._ends(classes)
        return np.stack([up * (classes <= self.extras), -down * (classes > 0)])

    def _mean(self, beyond: Array) -> Array:
        mean: Array = self.scale[:, :1] + np.diff(self.scale) @ beyond
        return mean

    @staticmethod
    def _slopes(worth: Array, density: Array) -> Array:
        """Derivatives of `worth @ probabilities`, from the logistic density at each threshold."""
        steps = np.diff(worth)
        return np.concatenate([(steps @ density)[:, None], -steps[:, 1:, None] * density[1:]], axis=1)

    @staticmethod
    def _bounds(extras: Array) -> Array:
        return np.concatenate([[-np.inf, 0], extras, [np.inf]])

    def _ends(self, classes: Array) -> tuple[Array, Array]:
        """How each row's upper and lower bound move with the local parameters."""
        moves = np.eye(self.local, self.extras + 3, k=1)
        moves[0] = -1
        return moves.take(classes + 1, axis=1), moves.take(classes, axis=1)
