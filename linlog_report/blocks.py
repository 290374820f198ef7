"""Passes over many rows: in blocks of a few megabytes, on several cores, in a fixed order."""

import contextvars
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_CELLS_A_BLOCK, _CELLS_A_WIDE_BLOCK = 600_000, 2_000_000
_FEWEST_ROWS, _ENOUGH_ROWS, _MOST_ROWS = 128, 2_048, 65_536
_LONG_COLUMN = 15_000  # rows
_WORKERS = min(os.cpu_count() or 1, 4)
_of_this_thread = threading.local()
_in_worker = contextvars.ContextVar("in_worker", default=False)


def row_blocks(rows: int, width: int) -> list[slice]:
    """Split the rows for work that holds `width` numbers a row."""
    # Each block of a wide table returns a large matrix, which only many rows pay for.
    fewest = min(max(_CELLS_A_WIDE_BLOCK // width, _FEWEST_ROWS), _ENOUGH_ROWS)
    size = min(max(_CELLS_A_BLOCK // width, fewest), _MOST_ROWS)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool = True) -> Iterator[Result]:
    """As `map`. Threads help because NumPy releases the GIL; work started from a thread stays on it."""
    if len(items) < 2 or not worthwhile or _in_worker.get():
        yield from map(work, items)
        return
    context = contextvars.copy_context()  # carries NumPy's error state
    context.run(_in_worker.set, True)
    yield from _pool().map(lambda item: context.copy().run(work, item), items)


def _pool() -> ThreadPoolExecutor:
    """Kept between passes, for each calling thread: in a shared one, workers could wait for work queued behind them."""
    if getattr(_of_this_thread, "process", None) != os.getpid():  # a forked process has none of its parent's threads
        _of_this_thread.process, _of_this_thread.pool = os.getpid(), ThreadPoolExecutor(_WORKERS)
    pool: ThreadPoolExecutor = _of_this_thread.pool
    return pool


def for_each_column(work: Callable[[Item], Result], columns: Sequence[Item], rows: int) -> list[Result]:
    return list(in_parallel(work, columns, rows > _LONG_COLUMN))


def meanwhile(work: Callable[[], Result], cells: int) -> Callable[[], Result]:
    """Start work on a design of this many cells, and return the call that waits for it. Small work is done at once.

    Its own passes still share the cores, and the steps that it takes on one core leave the others to the caller.
    """
    if cells < _CELLS_A_BLOCK or _in_worker.get():
        result = work()
        return lambda: result
    pool = ThreadPoolExecutor(1)
    future = pool.submit(contextvars.copy_context().run, work)
    pool.shutdown(wait=False)
    return future.result


def over_rows(work: Callable[[slice], Result], rows: int, width: int) -> list[Result]:
    return list(in_parallel(work, row_blocks(rows, width)))


def sum_over_rows(work: Callable[[slice], Sequence[Any]], rows: int, width: int) -> list[Any]:
    """Add up, item by item, what `work` returns for each block."""
    parts = in_parallel(work, row_blocks(rows, width))
    totals = list(next(parts))
    for part in parts:
        totals = [total + item for total, item in zip(totals, part, strict=True)]
    return totals
