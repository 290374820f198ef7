"""The design columns that a formula's terms make, coded as R codes them."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from linlog_report.blocks import in_parallel
from linlog_report.design.expressions import (
    as_label,
    as_term,
    columns_in,
    evaluate,
    is_curve,
    learn,
    learner_of,
    straight_part,
    written_out,
)
from linlog_report.design.formula import Term, distinct_terms, factors_of
from linlog_report.design.limits import limit_columns
from linlog_report.errors import InputError
from linlog_report.names import quoted
from linlog_report.results.data import Curve, DesignColumn, Expression, Variable
from linlog_report.table import Array

INTERCEPT = DesignColumn("Intercept", "Intercept", "Intercept", ())
_SPLINE_DF = 3
_MANY_CELLS = 2_000_000


@dataclass(frozen=True)
class Layout:
    """The one recipe that builds rows for fits, effects and predictions."""

    variables: Mapping[str, Variable]
    terms: Mapping[str, Term]
    columns: tuple[DesignColumn, ...]

    def matrix(self, values: Mapping[str, Array], rows: int, which: Sequence[int] | None = None) -> Array:
        """Design columns × rows, for all the columns or just `which`."""
        columns = self.columns if which is None else [self.columns[position] for position in which]
        matrix = np.empty((len(columns), rows))

        def fill(place: int) -> None:
            matrix[place] = values_of(columns[place], values)

        list(in_parallel(fill, range(len(columns)), worthwhile=matrix.size > _MANY_CELLS))
        return matrix

    @cached_property
    def using(self) -> Mapping[str, list[int]]:
        """The positions of the columns that depend on each variable."""
        positions: dict[str, list[int]] = {name: [] for name in self.variables}
        for position, column in enumerate(self.columns):
            for name in columns_in(*column.factors):
                positions[name].append(position)
        return positions

    def positions(self, *terms: str) -> list[int]:
        return [position for position, column in enumerate(self.columns) if column.term in terms]

    def term_label(self, term: str) -> str:
        return " × ".join(as_label(factor, lambda name: self.variables[name].label) for factor in self.terms[term])

    def stands_alone(self, name: str) -> bool:
        """Whether the variable enters only as itself: in no function and no interaction."""
        return [self.terms[label] for label in self._terms_using.get(name, ())] == [(("column", name),)]

    @cached_property
    def _terms_using(self) -> Mapping[str, list[str]]:
        labels: dict[str, list[str]] = {}
        for label, term in self.terms.items():
            for name in columns_in(*term):
                labels.setdefault(name, []).append(label)
        return labels

    def further_terms(self, name: str) -> tuple[str, ...]:
        """Those that use the variable, beyond the first that uses it alone: its curves, powers and interactions."""
        terms = {label: columns_in(*self.terms[label]) for label in self._terms_using.get(name, ())}
        own = next((label for label, names in terms.items() if names == [name] and label not in self.curves), None)
        return tuple(label for label in terms if label != own)

    @cached_property
    def curves(self) -> Mapping[str, Curve]:
        """The terms that are a spline or an orthogonal polynomial of one variable."""
        curves = {}
        for label, term in self.terms.items():
            if len(term) == len(columns_in(*term)) == 1 and (learner := learner_of(term[0])) and learner.shape:
                _, function, _, _, learnt = term[0]
                if len(learnt.columns) > 1:  # poly(x, 1) is a line
                    curves[label] = Curve(columns_in(*term)[0], learner.shape, function, learnt.knots)
        return curves

    def straightened(self, name: str) -> list[Term]:
        """The terms with one straight line for all of a number's own: in x, or in log(x) for ns(log(x), 3)."""
        plain = ("column", name)
        factors = [factor for factor in factors_of(self.terms.values()) if columns_in(factor) == [name]]
        return self._replacing(name, plain if plain in factors else straight_part(factors[0]))

    def with_trend(self, name: str) -> list[Term]:
        """The terms with a variable's quantile groups as one number: the median of each row's group."""
        scores: list[Expression] = [
            ("*", ("number", group.median), ("level", name, code))
            for code, group in enumerate(self.variables[name].groups)
        ]
        return self._replacing(name, reduce(lambda total, score: ("+", total, score), scores))

    def _replacing(self, name: str, new: Expression) -> list[Term]:
        return distinct_terms(
            tuple(new if columns_in(factor) == [name] else factor for factor in term) for term in self.terms.values()
        )

    def spline_of(self, name: str, values: Mapping[str, Array], count: Array) -> Term | None:
        """ns(x, 3), for a number whose own term is a straight line in x or in log(x), say; None if it cannot bend.

        Added beside that term, it gives the two columns that bend. Its knots come from these values.
        """
        own = [term for term in self.own_terms(name) if len(term) == 1]
        if len(own) != 1 or self.variables[name].kind != "number" or is_curve(own[0][0]):
            return None
        try:
            return (learn(("learnt", "ns", straight_part(own[0][0]), _SPLINE_DF, None), values, count),)
        except InputError:
            return None

    def with_spline(self, spline: Term) -> list[Term]:
        """The terms with what `spline_of` gave in place of its straight line."""
        line = _straight_term(spline)
        return [spline if _straight_term(term) == line else term for term in self.terms.values()]

    def own_columns(self, name: str) -> list[int]:
        """The positions of the columns that depend on this variable and no other."""
        return [place for place in self.using[name] if columns_in(*self.columns[place].factors) == [name]]

    def own_terms(self, name: str) -> list[Term]:
        return [term for term in self.terms.values() if columns_in(*term) == [name]]

    def terms_for(self, name: str) -> list[Term]:
        """Its own terms, or the plain column where it has none."""
        return self.own_terms(name) or [(("column", name),)]

    def has_curve(self, name: str) -> bool:
        """Whether it is a number with several columns of its own."""
        return self.variables[name].kind == "number" and len(self.own_columns(name)) > 1

    def keeping(self, positions: Sequence[int]) -> "Layout":
        columns = tuple(self.columns[position] for position in positions)
        terms = {column.term: self.terms[column.term] for column in columns if column.term in self.terms}
        return Layout(self.variables, terms, columns)


def values_of(column: DesignColumn, values: Mapping[str, Array]) -> Array:
    """Those of a design column. They may be the variable's own array, or a single number."""
    factors = [evaluate(factor, values) for factor in column.factors]
    return reduce(np.multiply, factors) if factors else np.ones(())


def term_name(term: Term) -> str:
    name = ":".join(map(as_term, term))
    return f"`{name}`" if name == INTERCEPT.name else name


def lay_out(terms: Sequence[Term], variables: Mapping[str, Variable], rows: int) -> Layout:
    """Refuses a design past the limits before building any of it."""
    limit_columns({"the formula": len(terms)}, rows)
    codings = {term: [_coding(factor, term, terms, variables) for factor in term] for term in terms}
    limit_columns({quoted(term_name(term)): math.prod(map(len, codings[term])) for term in terms}, rows)
    columns = [INTERCEPT]
    for term, coding in codings.items():
        for reversed_parts in itertools.product(*reversed(coding)):  # the first factor's levels vary fastest
            names, labels, factors = zip(*reversed(reversed_parts), strict=True)
            name = term_name(term) if names == (INTERCEPT.name,) else ":".join(names)
            columns.append(DesignColumn(name, " × ".join(labels), term_name(term), factors, labels))
    for called in ([column.name for column in columns], map(term_name, terms)):
        name, uses = Counter(called).most_common(1)[0]
        if uses > 1:
            raise InputError(f"Two parts of the model would both be called {quoted(name)}.", "Rename that column.")
    return Layout(variables, {term_name(term): term for term in terms}, tuple(columns))


def _unbent(factor: Expression) -> Expression:
    return factor[2] if is_curve(factor) else factor


def _straight_term(term: Term) -> frozenset[Expression]:
    return frozenset(map(straight_part, term))


def _coding(
    factor: Expression, term: Term, terms: Sequence[Term], variables: Mapping[str, Variable]
) -> list[tuple[str, str, Expression]]:
    """The name, label and expression of each column that one factor gives its term."""
    rest = set(term) - {factor}
    variable = variables[factor[1]] if factor[0] == "column" else None
    if variable is None or variable.kind != "category":
        name, label = as_term(factor), as_label(factor, lambda name: variables[name].label)
        if not is_curve(factor):
            return [(name, label, written_out(factor))]
        learnt = factor[4]
        has_line = any(
            _straight_term(other) == _straight_term(term) and not any(is_curve(one) for one in set(other) - rest)
            for other in terms
        )
        label, size = label.removesuffix(")"), len(learnt.columns)
        return [
            (f"{name}{place + 1}", f"{label} {place + 1} of {size})", written_out(expression))
            for place, expression in enumerate(learnt.columns)
            if not (has_line and place == learnt.redundant)
        ]
    # The reference level needs no column of its own when the rest of the term is already in the model.
    earlier = terms[: terms.index(term)]
    has_rest = not rest or any(rest <= {*other, *map(_unbent, other)} for other in earlier)
    skip_reference = len(variable.levels) > 1 and has_rest
    return [
        (f"{variable.name}[{level}]", f"{variable.label}: {label}", ("level", variable.name, code))
        for code, (level, label) in enumerate(zip(variable.levels, variable.level_labels, strict=True))
        if code or not skip_reference
    ]
