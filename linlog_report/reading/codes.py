"""Numbers that are not amounts: codes for a missing value, and codes for categories."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from linlog_report.errors import Notice
from linlog_report.names import folded, listing, number_text, plural, quoted
from linlog_report.options import shell_word
from linlog_report.reading.gaps import Gaps, numbers_among
from linlog_report.reading.raw_cells import name_words
from linlog_report.table import Array, are_whole

Labels = Mapping[Any, str]

_USUAL_CODE = re.compile(r"-[1789]|-?(77+|88+|9+[789]|9{2,}\.9+)")
_NO_ANSWER = re.compile(
    r"(refus(ed|al)|declined?|prefers? not)( to (answer|say|respond))?|(do(es)?n.?t|do(es)? not) know"
    r"|(system |user )?missing( (data|values?))?|unknown|no (answer|response|reply|data)|inapplicable|na|dk|rf|iap|niu"
    r"|not (applicable|answered|asked|ascertained|available|known|measured|recorded|reported|stated|in universe)"
    r"|(valid )?skip(ped)?|can.?t (choose|say)|keine angabe|weiss nicht|ne sait pas|refus|no (sabe|contesta)"
)
_YEAR = re.compile(r"(^| )(year|yr|jahr|cohort)( |$)")
# A few values at most, as `species` can be a count and `status` a score.
_KINDS = r"(?!geno)\w*type|kind|category|race|marital|species|colou?r|diet|arm|treatment|condition|method|status"
_MOST_KINDS = 12
_PLACES_AND_TRADES = (
    "region|birthplace|site|cent(er|re)|state|country|county|province|district|city|zip|postal|fips|department|dept|ward"
    "|industry|sector|occupation|group|ethnicity|ethnic|religion|nationality|language|breed|brand"
)
_WHOSE = r" (mom|mum|mother|dad|father|parent|spouse|wife|husband|partner|child|head)$"
_CODE_WORD = r"( ?code| id)$"
_AMOUNT_WORD = re.compile(r"\b(n|num|number|count|total|per|by|pct|percent|mean|days|years|time)\b")


def named_codes(labels: Labels, gaps: Gaps) -> list[float]:
    """The values that --missing names, by number or by label."""
    by_label = [code for code, label in labels.items() if not isinstance(code, str) and folded(label) in gaps.words]
    return sorted({*gaps.numbers, *by_label})


def doubted_codes(name: str, values: Array, rest: Array, labels: Labels, gaps: Gaps) -> list[Notice]:
    """A code that was named for every column may be a real value in some."""
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    shared = set(numbers_among(gaps.everywhere)).intersection(gaps.numbers) - set(numbers_among(gaps.own))
    inside = [code for code in sorted(shared) if low < code < high and code not in labels and (values == code).any()]
    if not inside:
        return []
    message = (
        f"In {quoted(name)}, {_occurrences(values, inside, {})} was read as missing, as in every column. "
        "It lies among this column’s other values, so here it may be real."
    )
    hint = f"If it is, add --keep {_entry(name, inside)}, or name each code’s own column, as COLUMN=VALUE."
    return [Notice("suspicious_code", "warning", message, hint)]


def missing_codes(name: str, values: Array, labels: Labels, gaps: Gaps) -> list[float]:
    """The values that the file labels as no answer, and the usual codes that stand apart from the other values."""
    ends = (np.fmin.reduce(values), np.fmax.reduce(values))
    if gaps.keeps_all or not (labels or any(map(_is_usual, ends))):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    labelled = _labelled_no_answer(distinct, labels)
    apart = _standing_apart(name, distinct[~labelled], counts[~labelled])
    if has_word_labels(np.setdiff1d(distinct[~labelled], apart), labels):
        apart = [code for code in apart if code not in labels]  # such as 99, "Other"
    kept = numbers_among(gaps.kept)
    codes = [*distinct[labelled].tolist(), *apart]
    return sorted(code for code in codes if code not in kept and folded(labels.get(code, "=")) not in gaps.kept)


def codes_notice(name: str, values: Array, codes: list[float], labels: Labels) -> Notice:
    one = len(codes) == 1
    if all(is_no_answer(labels.get(code, "")) for code in codes):
        why = f"the file labels {'it' if one else 'them'} as no answer"
    elif one:
        why = "it is a usual code for no answer, and lies apart from the other values"
    else:
        why = "they are usual codes for no answer, and lie apart from the other values"
    message = (
        f"In {quoted(name)}, {_occurrences(values, codes, labels)} {'was' if one else 'were'} read as missing: {why}."
    )
    return Notice("suspicious_code", "warning", message, f"If such values are real, add --keep {_entry(name, codes)}.")


def is_no_answer(label: str) -> bool:
    """The whole label must say so: "Don't know / refused" does, and "Refused surgery" does not."""
    parts = re.split(r"[/,;(]| or | - ", re.sub(r"\bn/a\b", "na", folded(label)))
    words = [re.sub(r"^[\W\d]+|\W+$", "", part) for part in parts]
    return any(_NO_ANSWER.fullmatch(word) for word in words) and not {"no", "none", "other"}.intersection(words)


def has_word_labels(distinct: Array, labels: Labels) -> bool:
    """Whether most of these values have a label that does more than repeat the number."""
    worded = [code for code, label in labels.items() if not isinstance(code, str) and label.strip(" .()[]")]
    worded = [code for code in worded if numbers_among([labels[code].strip(" .()[]")]) != [code]]
    return bool(2 * np.isin(distinct, worded).sum() > len(distinct))


def names_a_kind(name: str) -> bool:
    return re.fullmatch(_KINDS, _main_noun(name)) is not None


def are_named_codes(name: str, values: Array) -> bool:
    """Whole numbers under a category's name. Two values fit the same either way, so they stay numbers."""
    words, noun = name_words(name), _main_noun(name)
    is_listed = re.fullmatch(f"{_KINDS}|{_PLACES_AND_TRADES}", noun)
    says_code = re.search(_CODE_WORD, words) and noun != "party"  # party_id runs from one party to the other
    if _AMOUNT_WORD.search(words) or not (is_listed or says_code):
        return False
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 3 or not are_whole(distinct) or distinct[0] < 0:
        return False
    if words.endswith("code") or noun in ("zip", "fips") or (is_listed and says_code):
        return True
    if names_a_kind(name) or not is_listed:
        return len(distinct) <= _MOST_KINDS and (bool(is_listed) or 2 * len(distinct) <= len(values))
    return bool(words == noun or distinct[0] <= 1)  # `birth_region` is coded from 1, and `mpg_city` is not


def _main_noun(name: str) -> str:
    """`type`, of `blood_type`, `type_code`, `type2`, `type_mom` and `type of school`; not of `type_size`."""
    return re.sub(rf" (of|at|in) .*|{_CODE_WORD}|{_WHOSE}|(?<=[a-z])\d$", "", name_words(name)).rpartition(" ")[2]


def _is_usual(value: float) -> bool:
    return _USUAL_CODE.fullmatch(number_text(value)) is not None


def _labelled_no_answer(distinct: Array, labels: Labels) -> Array:
    """Such codes lie outside the answers' own. "Refused" between "Accepted" and "Pending" is an answer."""
    labelled = np.isin(distinct, [code for code in labels if not isinstance(code, str) and is_no_answer(labels[code])])
    answers = distinct[~labelled]
    if len(answers) < 2:
        return np.zeros(len(distinct), bool)
    outside: Array = (distinct < answers[0]) | (distinct > answers[-1]) | [_is_usual(value) for value in distinct]
    return labelled & outside


def _standing_apart(name: str, distinct: Array, counts: Array) -> list[float]:
    """The usual codes at either end that lie further from the rest than its range, or below a rest that is positive.

    They are judged from the inside out, and one that proves real joins the rest: 88 makes 99 plausible.
    """
    low, high = 0, len(distinct) - 1
    while low <= high and distinct[low] < 0 and _is_usual(distinct[low]):
        low += 1
    while low <= high and distinct[high] > 0 and _is_usual(distinct[high]):
        high -= 1
    if low == high > 0 and distinct[low] == 1 == -distinct[low - 1]:  # coded -1 and +1
        low -= 1
    if low >= high:
        return []

    def is_apart(place: int, edge: int) -> bool:
        code, gap = distinct[place], abs(distinct[place] - distinct[edge])
        if 0 < code < 100 and distinct[high] < 100 and _YEAR.search(name_words(name)):
            return False
        if code < 0 <= distinct[low] and counts[place] > 1 and gap > 1:
            return True
        return bool(gap > distinct[high] - distinct[low])

    while high + 1 < len(distinct) and not is_apart(high + 1, high):
        high += 1
    while low > 0 and not is_apart(low - 1, low):
        low -= 1
    return [*distinct[:low].tolist(), *distinct[high + 1 :].tolist()]


def _occurrences(values: Array, codes: list[float], labels: Labels) -> str:
    """`8 (“Don't know”, 18 rows) and 9 (2 rows)`."""
    parts = []
    for code in codes:
        label = f"{quoted(labels[code])}, " if code in labels else ""
        parts.append(f"{number_text(code)} ({label}{plural(int((values == code).sum()), 'row')})")
    return listing(parts)


def _entry(name: str, codes: list[float]) -> str:
    return shell_word(f"{name}={','.join(map(number_text, codes))}")
