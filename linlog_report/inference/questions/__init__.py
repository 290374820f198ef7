"""A paper's question: one exposure, nested models, subgroups and bends. Each is the study again, with other terms."""

from collections.abc import Mapping, Sequence

from linlog_report.design.formula import Term
from linlog_report.inference.questions.bends import shape_tests
from linlog_report.inference.questions.means import adjusted_means, risk_ratios
from linlog_report.inference.questions.nested import crude_model, nested_models
from linlog_report.inference.questions.subgroups import interactions, mirrored
from linlog_report.inference.study import Study
from linlog_report.results.compared import Contrast
from linlog_report.results.data import Variable
from linlog_report.results.questions import Bend, Exposure, Questions


def answer_questions(
    study: Study,
    contrast: Contrast,
    exposure: str | None,
    blocks: Sequence[Sequence[Term]],
    by: Mapping[str, Variable],
    splined: Study | None,
    bends: tuple[Bend, ...],
) -> Questions:
    """`splined` is the study with a spline in place of a straight exposure."""
    models = nested_models(study, contrast, blocks, exposure)
    found = None
    if exposure is not None:
        found = Exposure(
            variable=study.sample.layout.variables[exposure],
            means=adjusted_means(splined or study, exposure),
            risk_ratios=models[-1].risk_ratios if models else risk_ratios(study, exposure),
            crude=crude_model(study, exposure),
        )
    shapes = shape_tests(study) + (shape_tests(splined, exposure) if splined else ())
    crossed = interactions(study, exposure, by)
    return Questions(found, models, crossed, bends, shapes, mirrored(study, crossed))
