"""What we tell users about their input: errors stop the run, notices go into the report."""

from dataclasses import dataclass
from typing import Literal


class InputError(ValueError):
    """A mistake that the user can fix: the cause, then the remedy."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(f"{cause} {hint}".strip())


@dataclass(frozen=True, slots=True)
class Notice:
    """Something skipped, merged, assumed or risky. A `warning` leads the report; an `info` goes under Data."""

    code: str
    severity: Literal["info", "warning"]
    message: str
