"""Parallel loops whose results do not depend on the thread count.

Rows are split into blocks of a fixed size and BLAS is single-threaded within a block, so the order
of floating-point operations is the same for any number of workers.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache

from threadpoolctl import ThreadpoolController

from retrofit.utils.progress import track_progress
from retrofit.utils.validation import validate_integer

DEFAULT_BLOCK_SIZE = 2048

_worker_count: ContextVar[int | None] = ContextVar("worker_count", default=None)
_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_reference_count = 0


def get_worker_count() -> int:
    """Return the `workers` of the enclosing `limit_threads`, or the process's CPU count."""
    return _worker_count.get() or os.process_cpu_count() or 1


@cache
def _get_blas_controller() -> ThreadpoolController:
    import retrofit._inner  # noqa: F401  (loads SciPy's BLAS, so that the controller detects it)

    return ThreadpoolController().select(user_api="blas")


def _limit_blas() -> AbstractContextManager[object]:
    return _get_blas_controller().limit(limits=1)


@contextmanager
def _hold_blas_limit() -> Iterator[None]:
    """Set and restore the process-wide BLAS limit on a dedicated thread.

    threadpoolctl ignores changes from every thread but the one that set the limit, and the first
    of several concurrent callers need not be the last to finish.
    """
    limit = ExitStack()
    with ThreadPoolExecutor(1) as executor:
        try:
            executor.submit(lambda: limit.enter_context(_limit_blas())).result()
            yield
        finally:
            executor.submit(limit.close).result()


@contextmanager
def _share_blas_limit() -> Iterator[None]:
    """Reference-count `_hold_blas_limit` across concurrent and nested callers."""
    global _blas_reference_count
    with _blas_lock:
        if not _blas_reference_count:
            _blas_limit.enter_context(_hold_blas_limit())
        _blas_reference_count += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_reference_count -= 1
            if not _blas_reference_count:
                _blas_limit.close()


@contextmanager
def limit_threads(workers: int | None = None) -> Iterator[None]:
    """Within the context, run parallel loops on `workers` threads and limit BLAS to one thread."""
    worker_count = get_worker_count() if workers is None else validate_integer("workers", workers)
    token = _worker_count.set(worker_count)
    try:
        # The second limit applies to per-thread libraries, and to process-wide ones if the user
        # has called threadpoolctl on this thread.
        with _share_blas_limit(), _limit_blas():
            yield
    finally:
        _worker_count.reset(token)


def _limit_thread_local_blas() -> None:
    """Limit the libraries whose setting is per thread: MKL, and OpenMP builds."""
    libraries = _get_blas_controller().select(internal_api="mkl", threading_layer="openmp")
    libraries.limit(limits=1)


def create_executor(worker_count: int) -> ThreadPoolExecutor:
    """Create a thread pool that inherits the BLAS limit of an enclosing `limit_threads`."""
    initializer = _limit_thread_local_blas if _worker_count.get() else None
    return ThreadPoolExecutor(worker_count, initializer=initializer)


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Parallel `map`. The queue is bounded, to limit memory and KeyboardInterrupt latency."""
    worker_count = get_worker_count()
    if worker_count == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    executor = create_executor(worker_count)
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) > 2 * worker_count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        executor.shutdown(cancel_futures=True)


def map_blocks[Result](
    process_block: Callable[[slice], Result],
    item_count: int,
    block_size: int = DEFAULT_BLOCK_SIZE,
    label: str | None = None,
) -> Iterable[Result]:
    """Apply `process_block` to slices of range(item_count), lazily and in order.

    `label` is the title of the progress bar.
    """
    starts = range(0, item_count, block_size)
    blocks = [slice(start, min(start + block_size, item_count)) for start in starts]
    if len(blocks) <= 1:
        return map(process_block, blocks)
    return track_progress(map_in_threads(process_block, blocks), label, len(blocks))


def run_blocks(
    process_block: Callable[[slice], object],
    item_count: int,
    block_size: int = DEFAULT_BLOCK_SIZE,
    label: str | None = None,
) -> None:
    """Run `map_blocks` to completion and discard the results."""
    deque(map_blocks(process_block, item_count, block_size, label), maxlen=0)
