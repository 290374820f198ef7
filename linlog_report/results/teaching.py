"""What the worked examples and the calculator need from the rows and the fits."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Teaching:
    """Sums, a few rows, and the fitted models as plain numbers."""
