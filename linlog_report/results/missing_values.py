"""What was missing, and what was put in its place. `Pooled` says what that did to the estimates."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ImputedColumn:
    """Observed and imputed values: a category's share at each level, or a number's 5th, 25th, 50th, 75th and 95th
    centiles. Rows count alike, and the imputed values are those of all the tables.
    """

    column: str
    label: str
    gaps: int
    level_labels: tuple[str, ...]  # empty for a number
    observed: tuple[float, ...]
    imputed: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class GapPattern:
    columns: tuple[str, ...]  # those with a gap; none for the complete rows
    rows: int


@dataclass(frozen=True, slots=True)
class Imputation:
    m: int
    cycles: int | None  # of the chained equations; None where the file supplied the tables
    donors: int
    is_exact: bool  # else the file lacks the original rows, and a value counts as imputed where the tables differ
    incomplete_rows: int
    columns: tuple[ImputedColumn, ...]  # the emptiest first
    patterns: tuple[GapPattern, ...]  # the commonest few
