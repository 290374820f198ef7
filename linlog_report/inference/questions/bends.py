"""Numbers whose effect is not one slope: the effect at several values, and the test of the bend."""

from functools import partial

import numpy as np

from linlog_report.design.layout import lay_out
from linlog_report.design.sample import Sample
from linlog_report.inference.comparison import compare_effects
from linlog_report.inference.questions.means import centiles
from linlog_report.inference.study import Study, refit
from linlog_report.inference.term_tests import nested_tests
from linlog_report.results.questions import Bend, ShapeTest

_CENTILES = (0.1, 0.5, 0.9)
_SPARE_ROWS = 10


def set_to(name: str, value: float, sample: Sample) -> Sample:
    return sample.with_values({name: np.full(len(sample), value)})


def bends(study: Study) -> tuple[Bend, ...]:
    """A number that enters only by its logarithm has one effect for each doubling, so it is not among them."""
    found = []
    for variable in study.sample.layout.variables.values():
        if not variable.factor and (study.sample.layout.has_curve(variable.name) or variable.bent):
            at = centiles(study.sample, variable.name, _CENTILES)
            settings = (partial(set_to, variable.name, value) for value in at)
            effects = tuple(compare_effects(study, slopes=False, only=variable.name, among=one) for one in settings)
            found.append(Bend(variable, at, effects))
    return tuple(bend for bend in found if all(bend.effects))


def with_spline(study: Study, name: str | None) -> Study | None:
    """The study with a spline in place of this number's straight line; None where it has no such line."""
    sample = study.sample
    if name is None or sample.layout.has_curve(name) or study.linear_units.exact:
        return None
    spline = sample.layout.spline_of(name, sample.values, sample.count)
    if spline is None or sample.n < sample.n_columns + _SPARE_ROWS:
        return None
    return refit(study, sample.with_terms(sample.layout.with_spline(spline)))


def shape_tests(study: Study, only: str | None = None) -> tuple[ShapeTest, ...]:
    """Each spline or polynomial against its straight line, and each trend across quantile groups."""
    sample, found = study.sample, []
    layout = sample.layout
    for name, variable in layout.variables.items():
        if only not in (None, name):
            continue
        if layout.has_curve(name):
            straight = lay_out(layout.straightened(name), layout.variables, len(sample))
            found.append(ShapeTest(variable, "nonlinearity", *nested_tests(study, straight, name)))
        elif variable.groups and layout.stands_alone(name):
            scored = refit(study, sample.with_terms(layout.with_trend(name)))
            without = layout.keeping([place for place in range(sample.n_columns) if place not in layout.using[name]])
            found.append(ShapeTest(variable, "trend", *nested_tests(scored, without, name)))
    return tuple(test for test in found if test.linear or test.logistic)
