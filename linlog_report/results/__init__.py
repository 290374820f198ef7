"""The findings of one analysis: frozen and small. Nothing after this point computes a statistic."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from linlog_report.errors import Notice
from linlog_report.options import Spec
from linlog_report.results.checked import Check
from linlog_report.results.compared import Contrast, OtherCut
from linlog_report.results.data import Data, Outcome, Recipe, Variable
from linlog_report.results.models import Linear, LinearOnCut, Logistic, NewRowRange, Predictions, Side, Within
from linlog_report.results.pooled import Pooled
from linlog_report.results.questions import Questions
from linlog_report.results.teaching import Teaching
from linlog_report.results.validated import Measures, Validation
from linlog_report.results.views import Views
from linlog_report.table import Source


@dataclass(frozen=True, slots=True)
class Results:
    spec: Spec
    source: Source
    versions: Mapping[str, str]
    data: Data
    outcome: Outcome
    variables: tuple[Variable, ...]
    recipe: Recipe
    linear: Linear
    linear_on_cut: LinearOnCut | None  # for a continuous outcome, as is the next
    new_row_range: NewRowRange | None
    logistic: Logistic | None  # None where it cannot be estimated; a notice says why
    separated_by: tuple[str, ...]  # the predictors that separate the classes, if any do
    contrast: Contrast
    checks: tuple[Check, ...]
    other_cuts: tuple[OtherCut, ...]
    sampled: int | None  # the size of the seeded sample behind cross-validation and checks, if one was used
    predictions: Predictions | None  # those asked for: --predict first, then --predict-file
    held_out_measures: Mapping[Side, Measures]  # empty where there are no folds
    validation: Validation | None
    views: Views
    teaching: Teaching
    notices: tuple[Notice, ...]
    within: Within | None = None
    pooled: Pooled | None = None  # under imputation
    questions: Questions = field(default_factory=Questions)

    @property
    def firth(self) -> bool:
        """Whether the logistic estimates are Firth's."""
        return self.logistic is not None and self.logistic.method == "firth"
