"""Writes every output or none, and never over an input."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path

from linlog_report.errors import InputError, Notice
from linlog_report.names import listing, quoted, unique
from linlog_report.writers.drawing import Drawer, draw_here
from linlog_report.writers.job import Content, WritingJob

# Each is a module with `write(job, path)`, imported when it is first needed. It may write other files beside `path`.
FORMATS = {
    ".html": "to_html",
    ".pdf": "to_pdf",
    ".docx": "to_word",
    ".tex": "to_latex",
    ".json": "to_json",
    ".csv": "to_csv",
    ".zip": "to_zip",
}
WITHOUT_FIGURES = (".json", ".csv")
_ANOTHER = "Give -o another name."


def check_paths(paths: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse outputs that cannot or must not be written. This is cheap, so that it can come before the analysis."""
    for position, path in enumerate(paths):
        with _explained(path):
            _check_target(path, inputs)
            if path.suffix.lower() not in FORMATS:
                raise InputError(
                    f"The extension of {quoted(str(path))} names no output format.",
                    hint=f"End the name with {listing(FORMATS, last='or')}.",
                )
            folder = _followed(path).parent
            if not folder.is_dir():
                raise InputError(f"The folder for {quoted(str(path))} does not exist.", "Create it, or choose another.")
            if not os.access(folder, os.W_OK | os.X_OK):
                raise InputError(f"You may not write in the folder for {quoted(str(path))}.", "Choose another folder.")
            if any(_same(path, earlier) for earlier in paths[:position]):
                raise InputError(f"The output {quoted(str(path))} is named twice.", "Give each -o its own file.")


class _Terminated(BaseException):
    """A signal to end, raised so that `finally` and `with` can tidy up."""


@contextmanager
def tidy_termination() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind as Ctrl-C does, and then end the process. A program's own handlers are left alone."""

    def unwind(number: int, frame: object) -> None:
        raise _Terminated(number)

    may_handle = threading.current_thread() is threading.main_thread()
    endings = [number for number in signal.Signals if may_handle and number.name in ("SIGTERM", "SIGHUP")]
    try:
        with ExitStack() as handlers:
            for number in endings:
                if signal.getsignal(number) == signal.SIG_DFL:
                    handlers.callback(signal.signal, number, signal.signal(number, unwind))
            yield
    except _Terminated as ending:
        signal.raise_signal(ending.args[0])
        raise


@tidy_termination()
def save(content: Content, paths: Sequence[Path], inputs: Sequence[Path], drawer: Drawer = draw_here) -> list[Notice]:
    """Write each path in the format of its extension. Returns what the formats could not show."""
    check_paths(paths, inputs)
    job = WritingJob(content, drawer)
    moves: list[tuple[Path, Path]] = []
    with ExitStack() as drafts:
        for path in paths:
            with _explained(path):
                target = _followed(path)
                # Beside the target, so that moving a draft into place is a rename.
                folder = target.parent / f".linlog-{secrets.token_hex(8)}"
                drafts.callback(shutil.rmtree, folder, ignore_errors=True)
                # On Windows, files would stay owner-only after they left an owner-only folder.
                folder.mkdir(mode=0o777 if os.name == "nt" else 0o700)
                writer = import_module(f"{__package__}.{FORMATS[path.suffix.lower()]}")
                writer.write(job, folder / target.name)
                for draft in sorted(file for file in folder.rglob("*") if file.is_file()):
                    moves.append((draft, _followed(target.parent / draft.relative_to(folder))))
                    _check_target(moves[-1][1], inputs)
        _move_all(moves)
    return unique(job.notices)


def _check_target(path: Path, inputs: Sequence[Path]) -> None:
    name = quoted(str(path))
    with suppress(FileNotFoundError, NotADirectoryError):
        path.lstat()  # raises for a name that the system refuses, which `exists` hides from Python 3.14 on
    if any(_same(path, source) for source in inputs):
        raise InputError(f"The output {name} is an input file, which is never overwritten.", _ANOTHER)
    if path.is_dir():
        raise InputError(f"The output {name} is a folder.", f"Name a file, such as {path / 'report.html'}.")
    if path.is_symlink() and _followed(path).is_symlink():
        raise InputError(f"The output {name} is a link that leads back to itself.", _ANOTHER)
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise InputError(f"The output {name} exists and cannot be overwritten.", _ANOTHER)


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return _followed(one) == _followed(other)


def _move_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """Put every draft in place, or else put back what was there."""
    with ExitStack() as undo:
        for number, (draft, target) in enumerate(moves):
            with _explained(target):
                if not target.parent.is_dir():
                    target.parent.mkdir()
                    undo.callback(target.parent.rmdir)
                if target.exists():
                    shutil.copymode(target, draft)
                    backup = draft.with_name(f".previous-{number}")
                    _keep(target, backup)
                    undo.callback(_restore, backup, target, draft)
                else:
                    undo.callback(target.unlink, missing_ok=True)
                draft.replace(target)
        undo.pop_all()


def _keep(target: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(target)
    except OSError:  # some file systems have no hard links
        shutil.copy2(target, backup)


def _restore(backup: Path, target: Path, draft: Path) -> None:
    if not draft.exists():  # otherwise the target was never replaced
        backup.replace(target)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The output {quoted(str(path))} cannot be written: {error.strerror or error}.",
            hint="Close the file if another program has it open, check for free space, or choose another name.",
        ) from error
