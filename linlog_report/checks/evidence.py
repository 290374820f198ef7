"""What every check starts from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from linlog_report.design.build import Design
from linlog_report.design.formula import Term
from linlog_report.inference.cross_validation import HeldOut
from linlog_report.inference.study import Study
from linlog_report.options import shell_word
from linlog_report.results.compared import Contrast
from linlog_report.results.data import Expression
from linlog_report.results.models import Linear, Logistic, Side


@dataclass(frozen=True, slots=True)
class Evidence:
    study: Study
    design: Design
    linear: Linear
    logistic: Logistic | None
    contrast: Contrast
    held_out: HeldOut | None

    @property
    def table(self) -> Study:
        """What the tests run on: under imputation, the first completed table with its own fits."""
        return self.study.tables[0]

    @property
    def sides(self) -> tuple[Side, ...]:
        """The models that conclusions are drawn from, the one that suits the outcome first."""
        study = self.study
        if study.logistic is None or study.has_default_cut:
            return ("linear",)
        return ("linear", "logistic") if study.outcome.cut else ("logistic", "linear")

    @property
    def terms(self) -> list[Term]:
        return list(self.study.sample.layout.terms.values())

    def concerns(self, *names: str) -> bool:
        """Whether the report draws conclusions about one of these predictors, or only adjusts for them."""
        return self.design.roles.exposure in (None, *names)

    def option_for(self, terms: Iterable[Term], outcome: Expression | None = None) -> str:
        """How to ask for the model with these terms."""
        spec, formula = self.study.spec, self.design.roles.formula
        option = (
            f"--formula {shell_word(str(replace(formula, terms=tuple(terms), outcome=outcome or formula.outcome)))}"
        )
        replaced = {"-x": spec.predictors, "--exclude": spec.exclude, "--block": spec.block}
        return option + "".join(f" in place of {name}" for name, given in replaced.items() if given)
