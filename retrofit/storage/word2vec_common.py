"""Header parsing and buffer allocation for word2vec's text and binary formats."""

import codecs
import re
from pathlib import Path

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.numeric.arrays import Floats
from retrofit.storage.limits import validate_shape

_HEADER = re.compile(
    rb"(?:%s)?\s*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(?:\r\n|\n|\r|\Z)" % codecs.BOM_UTF8
)


def parse_header(prefix: bytes, path: Path) -> tuple[int, int, int] | None:
    """The declared row count and dimension, and the header's length in bytes; None if absent."""
    if not (match := _HEADER.match(prefix)):
        return None
    validate_shape(path, int(match[1]), int(match[2]))
    return int(match[1]), int(match[2]), match.end()


def create_row_count_error(
    path: Path, declared_count: int, actual_count: int | str
) -> RetrofitError:
    return RetrofitError(
        f"{path}: the header declares {declared_count} rows, but the file has {actual_count}. "
        "If it is truncated, download it again; if it was edited, correct its first line."
    )


def grow_buffer(buffer: Floats, required_rows: int, max_rows: int) -> Floats:
    """Resize `buffer`, (capacity, dimension) float32, in place to at least `required_rows`."""
    if required_rows > len(buffer):
        # realloc extends large blocks in place, so peak memory stays at one copy.
        capacity = min(max_rows, max(required_rows, len(buffer) * 5 // 4))
        buffer.resize((capacity, buffer.shape[1]), refcheck=False)
    return buffer


def allocate_buffer(path: Path, row_count: int, dimension: int, min_row_bytes: int) -> Floats:
    """A (capacity, dimension) float32 array, capped by the file size as a header may be wrong."""
    file_size = path.stat().st_size if path.is_file() else 0
    return np.empty((min(row_count, file_size // min_row_bytes + 1), dimension), np.float32)
