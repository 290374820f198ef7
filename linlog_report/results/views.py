"""Small summaries of the rows, for figures to draw."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Views:
    """Bins, grids and a capped sample of points."""
