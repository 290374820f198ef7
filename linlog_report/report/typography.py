"""The last pass over a block: a label's capital where it starts a row but not within a sentence, and italic p."""

import re
from dataclasses import replace

from linlog_report.names import capital
from linlog_report.report.document import Block, Bullets, Figure, Paragraph, ReportTable, Row, Styled, Text, emphasis
from linlog_report.report.phrases import is_labelled, without_unit
from linlog_report.results import Results

# Words that are surely not names. Any other keeps the capital that it was typed with, as `Apgar score` must.
_ORDINARY_WORD = re.compile(
    r"[a-z]{3,}(?:tion|sion|ment|ness|ity|ed|ure|ship)s?|(?:age|amount|annual|any|area|average|birth|blood|body|change"
    r"|child|children|cholesterol|class|cost|count|country|current|daily|day|death|diabetes|diastolic|distance|dose"
    r"|exam|exercise|experience|family|father|female|final|floor|gender|grade|group|has|health|heart|height|high|home"
    r"|hospital|hour|hourly|household|income|job|length|level|low|male|marital|maternal|mean|month|monthly|mother"
    r"|number|pain|parent|pay|percentage|previous|price|prior|race|rate|rating|region|rent|risk|salary|school|score|sex"
    r"|size|sleep|smoker|smoking|speed|study|survival|systolic|test|time|total|type|wage|ward|week|weekly|weight|year"
    r"|yield)(?:s|['’]s)?"
)
_P_VALUE = re.compile(r"\bp(?=\u00a0[=<>])")


class Typography:
    """A label in lower case reads well within a sentence. A column's own name keeps its case, and so does `pH`."""

    def __init__(self, results: Results) -> None:
        labels = [label for name, label in results.data.labels.items() if is_labelled(results, name)]
        for one in results.variables:
            labels += [label for level, label in zip(one.levels, one.level_labels, strict=True) if label != level]
        self._first_words = {word for label in labels if (word := _first_word(label)).islower()}
        names = [without_unit(label) for label in labels if _ORDINARY_WORD.fullmatch(_first_word(label).lower())]
        # A second capital, as in `Body Mass Index`, would look odd alone.
        names = [name for name in names if name[0].isupper() and not re.search(r"^.[A-Z]| [A-Z][a-z]", name)]
        self._mid_sentence = re.compile(rf"(?<=[\w,;:)] )(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?!\w)")

    def with_capital(self, text: str) -> str:
        return self.lowered(capital(text) if _first_word(text) in self._first_words else text)

    def finished(self, block: Block) -> Block:
        match block:
            case Paragraph():
                return replace(block, text=self._prose(block.text))
            case Bullets():
                return replace(block, items=tuple(map(self._prose, block.items)))
            case Figure():
                return replace(block, title=self.lowered(block.title), caption=self._prose(block.caption))
            case ReportTable():
                columns = tuple(
                    replace(
                        one,
                        heading=replace(one.heading, text=self._start(one.heading.text)),
                        group=self._start(one.group),
                    )
                    for one in block.columns
                )
                rows, foot = (tuple(map(self._row, rows)) for rows in (block.rows, block.foot))
                title, caption, note = self.with_capital(block.title), *map(self._prose, (block.caption, block.note))
                return replace(block, title=title, caption=caption, note=note, columns=columns, rows=rows, foot=foot)
        return block

    def lowered(self, text: str) -> str:
        return self._mid_sentence.sub(lambda found: found[0][0].lower() + found[0][1:], text)

    def _prose(self, text: Text) -> Text:
        if isinstance(text, tuple):
            return tuple(map(self._prose, text))
        if isinstance(text, Styled) and text.style == "strong":
            return replace(text, text=self.lowered(text.text))
        if not isinstance(text, str):
            return text
        first, *others = _P_VALUE.split(self.lowered(text))
        return (first, *((emphasis("p"), other) for other in others)) if others else first

    def _start(self, text: Text) -> Text:
        return self.with_capital(text) if isinstance(text, str) else text

    def _row(self, row: Row) -> Row:
        first, *others = row.cells
        sentences = (replace(one, text=self.lowered(one.text)) if isinstance(one.text, str) else one for one in others)
        return replace(row, cells=(replace(first, text=self._start(first.text)), *sentences))


def _first_word(text: str) -> str:
    return re.split(r"[\s,:;]", text)[0]
