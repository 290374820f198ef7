"""What pooling the completed tables changed."""

from collections.abc import Mapping
from dataclasses import dataclass

from linlog_report.results.models import Estimate, Key


@dataclass(frozen=True, slots=True)
class CompleteRows:
    """Both models on the rows that had no gap."""

    n: float
    linear: tuple[Estimate, ...]  # coefficients
    logistic: tuple[Estimate, ...]


@dataclass(frozen=True, slots=True)
class Pooled:
    linear_missing_information: Mapping[Key, float]  # by term and level
    logistic_missing_information: Mapping[Key, float]
    complete_rows: CompleteRows | None  # None where they are unknown, or too few to fit the same model
