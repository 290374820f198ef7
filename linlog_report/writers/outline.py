"""The numbers and captions of a document's tables and figures, and which of its parts each format shows."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from linlog_report.report.document import (
    Advice,
    Block,
    Calculator,
    Document,
    Figure,
    Heading,
    ReportTable,
    Section,
    Text,
    emphasis,
    plain,
    spans,
)

B = TypeVar("B", ReportTable, Figure)


def blocks_of(document: Document, kind: type[B]) -> Iterator[B]:
    return (block for section in document.sections for block in section.blocks if isinstance(block, kind))


def number_of(document: Document, block: ReportTable | Figure) -> int:
    """Tables and figures are each counted from 1, in reading order."""
    peers = blocks_of(document, ReportTable) if isinstance(block, ReportTable) else blocks_of(document, Figure)
    return [peer.name for peer in peers].index(block.name) + 1


def label(document: Document, block: ReportTable | Figure) -> str:
    """`Table 2`."""
    return f"{'Figure' if isinstance(block, Figure) else 'Table'} {number_of(document, block)}"


def file_stem(document: Document, block: ReportTable | Figure) -> str:
    """`figure-1-main`."""
    return f"{label(document, block).lower().replace(' ', '-')}-{block.name}"


def styled(document: Document) -> Document:
    """The document with its tables and figures as its style has them."""
    caption = {"apa": _in_apa_style, "aea": _in_aea_style}.get(document.style or "", _in_plain_style)
    return _changed(document, lambda blocks: (caption(b) if isinstance(b, ReportTable | Figure) else b for b in blocks))


def on_paper(document: Document) -> Document:
    """Without advice, the calculator and the parts that do not print, or a section that holds nothing else."""

    def printed(blocks: Iterable[Block]) -> Iterator[Block]:
        is_printed = True
        for block in blocks:
            is_printed = block.printed if isinstance(block, Heading) else is_printed
            if is_printed and not isinstance(block, Advice | Calculator):
                yield block

    return _changed(document, printed)


def _changed(document: Document, change: Callable[[Iterable[Block]], Iterable[Block]]) -> Document:
    sections = (replace(section, blocks=tuple(change(section.blocks))) for section in document.sections)
    return replace(document, sections=tuple(section for section in sections if section.blocks))


def _in_plain_style(block: ReportTable | Figure) -> Block:
    """A figure's title is a sentence, which its caption follows."""
    if isinstance(block, ReportTable) or block.title.endswith((".", ",", ":", "?")):
        return block
    return replace(block, title=f"{block.title}.")


def _in_aea_style(block: ReportTable | Figure) -> Block:
    if isinstance(block, Figure):
        return _in_plain_style(block)
    asides = [plain(cell.aside) for row in block.rows for cell in row.cells[1:] if cell.aside]
    return replace(block, stacked=any(asides) and all(re.fullmatch(r"\([\d.,]+\)|reference", one) for one in asides))


def _in_apa_style(block: ReportTable | Figure) -> Block:
    """The title stands alone, and all else is a note below."""
    caption = list(spans(block.caption))
    if caption and isinstance(caption[0], str) and not block.title.endswith((".", "?")):
        caption[0] = caption[0][0].upper() + caption[0][1:]
    title = block.title.rstrip(".,:")
    if isinstance(block, Figure):
        return replace(block, title=title, caption=_note(tuple(caption)))
    return replace(block, title=title, caption="", note=_note(tuple(caption), block.note))


def _note(*texts: Text) -> Text:
    given = tuple((" ", text) for text in texts if any(spans(text)))
    return (emphasis("Note."), *given) if given else ""


def parts(section: Section) -> list[tuple[Heading | None, list[Block]]]:
    """The blocks that fold away under each heading, after those that never do."""
    found: list[tuple[Heading | None, list[Block]]] = [(None, [])]
    for block in section.blocks:
        if section.folded and isinstance(block, Heading):
            found.append((block, []))
        elif isinstance(block, Advice | Calculator):  # these fold themselves
            found.append((None, [block]))
        else:
            found[-1][1].append(block)
    return found
