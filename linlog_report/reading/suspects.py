"""Numbers that may not be measurements. They are kept, as only the user knows, but get a warning."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from linlog_report.errors import Notice
from linlog_report.names import listing, number_text, plural, quoted
from linlog_report.table import Array

_SENTINELS = (-9, -99, -999, -9999, 99, 999, 9999)
_NO_ANSWER = re.compile(
    r"refus|do(n.?t| not) know|missing|unknown|no (answer|response)|inapplicable|^(n/?a|dk|iap)$"
    r"|not (applicable|answered|asked|ascertained|measured|stated)",
    re.IGNORECASE,
)


def sentinels(name: str, values: Array) -> list[Notice]:
    """Codes such as -99, where they lie over three interquartile ranges from the quartiles."""
    notices = []
    for extreme in sorted({float(np.fmin.reduce(values)), float(np.fmax.reduce(values))}.intersection(_SENTINELS)):
        # Without the code itself, which would stretch the quartiles if it were common.
        others = values[(values != extreme) & ~np.isnan(values)]
        low, high = np.percentile(others, [25, 75]) if len(others) else (extreme, extreme)
        if not low - 3 * (high - low) <= extreme <= high + 3 * (high - low):
            code = number_text(extreme)
            message = (
                f"{quoted(name)} holds {code} in {plural(int((values == extreme).sum()), 'row')}, far from its other "
                f"values. It was read as a number; if it is a code for no answer, add --missing={code}."
            )
            notices.append(Notice("suspicious_code", "warning", message))
    return notices


def labelled_codes(name: str, values: Array, labels: Mapping[Any, str]) -> list[Notice]:
    """Among measurements, codes that the file labels as no answer but does not declare missing."""
    codes = {
        number_text(code): label
        for code, label in labels.items()
        if not isinstance(code, str) and _NO_ANSWER.search(label) and (values == code).any()
    }
    if not codes:
        return []
    message = (
        f"{quoted(name)} holds {listing(f'{code} ({quoted(label)})' for code, label in codes.items())}, which the file "
        f"does not mark as missing. To stop using such codes as numbers, add --missing={','.join(codes)}."
    )
    return [Notice("suspicious_code", "warning", message)]
