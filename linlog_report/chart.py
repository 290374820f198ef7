"""A figure described as data, for `figures` to draw."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Chart:
    """Panels side by side."""
