"""The section that `--explain` adds, read top to bottom."""

from linlog_report.document import Block
from linlog_report.results import Results


def working_blocks(results: Results) -> tuple[Block, ...]:
    return ()
