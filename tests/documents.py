"""A report's document, read as plain text."""

from linlog_report.report.document import Bullets, Figure, Paragraph, ReportTable, plain
from linlog_report.report.findings import findings


def blocks(report, kind, unfolded=False):
    sections = [section for section in report.document.sections if not (unfolded and section.folded)]
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


def parts(report, kind):
    return {block.name: block for block in blocks(report, kind)}


def table(report, name):
    """Each row's other cells, by its first."""
    found = parts(report, ReportTable)[name]
    rows = [[f"{plain(one.text)} {plain(one.aside)}".strip() for one in row.cells] for row in found.rows + found.foot]
    return {first.replace("\u00a0", " "): [cell.replace("\u00a0", " ") for cell in cells] for first, *cells in rows}


def prose(block):
    """A block's words, without a table's cells."""
    if isinstance(block, Paragraph):
        return plain(block.text)
    if isinstance(block, Bullets):
        return " ".join(map(plain, block.items))
    if isinstance(block, ReportTable | Figure):
        return f"{block.title} {plain(block.caption)} {plain(getattr(block, 'note', ''))}"
    return ""


def section(report, name):
    (found,) = (one for one in report.document.sections if one.name == name)
    return " ".join(map(prose, found.blocks)).replace("\u00a0", " ")


def summary(report):
    return section(report, "summary")


def sentences(report):
    return [str(finding).replace("\u00a0", " ") for finding in findings(report.results)]


def verdict(report):
    return report.to_dict()["contrast"]["verdict"]["text"]
