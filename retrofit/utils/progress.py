"""Progress bars on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_progress_enabled: ContextVar[bool | None] = ContextVar("progress", default=None)


@contextmanager
def configure_progress(enabled: bool | None) -> Iterator[None]:
    """Enable or disable bars inside the block. None shows them for slow steps on a terminal."""
    token = _progress_enabled.set(enabled)
    try:
        yield
    finally:
        _progress_enabled.reset(token)


def track_progress[Item](
    items: Iterable[Item], label: str | None, total: int | None = None
) -> Iterable[Item]:
    """Wrap `items` in a progress bar if bars are enabled and `label` is not None."""
    enabled = _progress_enabled.get()
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    if label is None or not (is_terminal if enabled is None else enabled):
        return items
    from tqdm import tqdm

    bar: Iterable[Item] = tqdm(items, label, total, leave=False, delay=0 if enabled else 0.3)
    return bar
