"""From a path, a file object or standard input to bytes: unpacked, hashed and within the size limit."""

import gzip
import hashlib
import lzma
import os
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from linlog_report.errors import InputError
from linlog_report.names import listing, quoted

MOST_BYTES = 8 * 10**9
ARCHIVE_ERRORS = (OSError, EOFError, RuntimeError, UnicodeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_BLOCK = 2**20
_KEPT_BEFORE_SIZE_IS_KNOWN = 2**27
_CODECS = {".gz": "gzip", ".zst": "zstd"}
_SIGNATURES = {b"PK\3\4": ".xlsx", b"PAR1": ".parquet", b"ARROW1": ".feather", b"$FL": ".sav", b"<stata_dta>": ".dta"}


@dataclass(slots=True)
class File:
    name: str
    suffix: str  # in lower case, and that of the file inside an archive
    sha256: str
    data: bytes


def is_file(source: Any) -> bool:
    """A path or an open file, and not a frame."""
    return isinstance(source, str | os.PathLike) or callable(getattr(source, "read", None))


def load(source: Any) -> File:
    name = _name(source)
    try:
        with _on_disk(source, name) as path:
            refuse_oversize(name, path.stat().st_size)
            with path.open("rb") as stream, ThreadPoolExecutor(1) as pool:
                hashing = pool.submit(hashlib.file_digest, stream, "sha256")
                inner_name, data = _unpack(path, name)
            digest = hashing.result().hexdigest()
    except FileNotFoundError as error:
        hint = "Check its spelling and its folder."
        if "://" in str(source):
            hint = "Web addresses are not fetched: download the file first."
        raise InputError(f"There is no file {quoted(str(source))}.", hint) from error
    except IsADirectoryError as error:
        raise InputError(f"{quoted(name)} is a folder.", hint="Name the data file inside it.") from error
    except OSError as error:
        raise InputError(
            f"{quoted(name)} cannot be opened: {error.strerror or error}.",
            hint="Check that you may read it, and close any program that has it open.",
        ) from error
    if not data:
        raise empty_file(name)
    return File(name, Path(inner_name).suffix.lower() or _suffix_by_content(data), digest, data)


def _name(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else Path(source).name or str(source)
    name = getattr(source, "name", None)
    if not isinstance(name, str | os.PathLike):
        return "file object"
    # What gzip.open and the like return is already unpacked.
    return Path(name).stem if isinstance(source, gzip.GzipFile) else Path(name).name


def _suffix_by_content(data: bytes) -> str:
    """For a stream with no name."""
    return next((suffix for start, suffix in _SIGNATURES.items() if data.startswith(start)), "")


def empty_file(name: str) -> InputError:
    return InputError(f"{quoted(name)} is empty.", hint="Save or download it again, and check that it holds the table.")


def refuse_oversize(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{quoted(name)} holds more than the limit of {MOST_BYTES / 10**9:g} GB once unpacked.",
            hint="Save a copy with only the columns you need, or with a random sample of the rows.",
        )


@contextmanager
def _on_disk(source: Any, name: str) -> Iterator[Path]:
    """A regular file. A stream is copied to one, as its size must be known before it is held in memory."""
    is_path = isinstance(source, str | os.PathLike) and source != "-"
    if is_path and Path(source).expanduser().is_file():
        yield Path(source).expanduser()
        return
    with tempfile.TemporaryDirectory() as folder, ExitStack() as opened:
        stream: Any
        if is_path:
            stream = opened.enter_context(Path(source).expanduser().open("rb"))
        else:
            stream = sys.stdin.buffer if source == "-" else _rewound(source, name)
        copy = Path(folder, "input")
        with copy.open("wb") as target:
            while block := stream.read(_BLOCK):
                target.write(block.encode() if isinstance(block, str) else block)
                refuse_oversize(name, target.tell())
        yield copy


def _rewound(stream: Any, name: str) -> Any:
    if getattr(stream, "closed", False):
        raise InputError(f"{quoted(name)} is closed.", hint="Pass it while it is open, or pass its path.")
    if hasattr(stream, "seekable") and stream.seekable():
        stream.seek(0)
    return stream


def _unpack(path: Path, name: str) -> tuple[str, bytes]:
    suffix = Path(name).suffix.lower()
    if suffix == ".bz2":
        # It unpacks too slowly for its size to be checked against the limit first.
        raise InputError(f"{quoted(name)} is a bzip2 archive, which is not read.", "Unpack it, or use gzip or zip.")
    if suffix not in (".zip", ".xz", *_CODECS):
        return name, path.read_bytes()
    try:
        if suffix == ".zip":
            return _unzip(path, name)
        if suffix == ".xz":
            return Path(name).stem, _inflate(lambda: lzma.open(path), name)
        return Path(name).stem, _inflate(lambda: pa.input_stream(path, compression=_CODECS[suffix]), name)
    except PermissionError:
        raise
    except ARCHIVE_ERRORS as error:
        raise InputError(
            f"{quoted(name)} cannot be unpacked: it is damaged, locked with a password, or not a {suffix} archive.",
            hint="Download it again, or unpack it yourself and name the file inside.",
        ) from error


def _inflate(opened: Callable[[], Any], name: str) -> bytes:
    """A stream does not state its size, so a large one is first measured without being kept."""
    blocks, size = [], 0
    with opened() as stream:
        while block := stream.read(_BLOCK):
            size += len(block)
            refuse_oversize(name, size)
            if size <= _KEPT_BEFORE_SIZE_IS_KNOWN:
                blocks.append(block)
    if size <= _KEPT_BEFORE_SIZE_IS_KNOWN:
        return b"".join(blocks)
    with opened() as stream:
        return bytes(stream.read(size))


def _unzip(path: Path, name: str) -> tuple[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir()
            and not any(part.startswith(("__MACOSX", ".")) for part in Path(member.filename).parts)
        ]
        if not members:
            raise empty_file(name)
        if len(members) > 1:
            raise InputError(
                f"{quoted(name)} holds several files: {listing(quoted(member.filename) for member in members)}.",
                hint="Unpack it and name the one that holds the table.",
            )
        refuse_oversize(name, members[0].file_size)
        with archive.open(members[0]) as stream:
            return members[0].filename, stream.read(members[0].file_size)
