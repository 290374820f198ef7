"""The output formats. Each is a module with `write(job, path)`, imported when it is first needed."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from linlog_report.writers.job import Job

FORMATS = {
    ".html": "to_html",
    ".pdf": "to_pdf",
    ".docx": "to_word",
    ".tex": "to_latex",
    ".json": "to_json",
    ".csv": "to_csv",
    ".zip": "to_zip",
}


def writer(path: Path) -> Callable[[Job, Path], None]:
    """The function that writes this kind of file, and any files that go beside it."""
    write: Callable[[Job, Path], None] = import_module(f"{__package__}.{FORMATS[path.suffix.lower()]}").write
    return write
