"""The decision tree against scikit-learn's."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from linlog_report.inference.tree import fit_tree, tree_probabilities


class Rows(SimpleNamespace):
    def __len__(self):
        return len(self.count)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("constant", [slice(0), [0, 1, 1, 4]])
def test_it_grows_the_tree_that_scikit_learn_grows(classes, constant):
    random = np.random.default_rng(classes)
    features = random.integers(0, [30, 30, 2, 7], (3_000, 4)).astype(np.uint8)
    score = (features[:, 0] - 15.0) * (features[:, 1] - 12.0) / 60 + features[:, 2] + random.normal(size=3_000)
    features = np.insert(features, constant, 0, axis=1)
    y = np.searchsorted(np.quantile(score, np.arange(1, classes) / classes), score)
    count, weights = 1.0 * (random.random(3_000) < 0.9), random.gamma(4, 0.25, 3_000)
    rows = Rows(classes=y, count=count, sampling_weights=weights, weights=count * weights, total_weight=count @ weights)

    tree = fit_tree(features, rows)

    peer = DecisionTreeClassifier(max_depth=6, min_samples_leaf=30).fit(features, y, sample_weight=rows.weights)
    trained = features[count > 0]
    assert pytest.approx(peer.predict_proba(trained)) == tree_probabilities(tree, trained, classes).T
    assert tree.importance / tree.importance.sum() == pytest.approx(peer.feature_importances_)
