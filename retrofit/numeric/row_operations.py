"""Parallel operations on the rows of a matrix."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit import _inner
from retrofit.numeric.arrays import Floats, Ints
from retrofit.numeric.parallel import run_blocks
from retrofit.utils.progress import track_progress


def as_float32(array: NDArray[Any]) -> Floats:
    """Return `array` as C-contiguous float32, copying only if necessary. Overflow gives inf."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(array, np.float32)


def compute_norms(rows: NDArray[Any]) -> Floats:
    """Return the float32 L2 norms (n,) of `rows` (n, d), which may have any dtype and layout."""
    norms = np.empty(len(rows), np.float32)

    def process_block(block: slice) -> None:
        _inner.compute_norms(as_float32(rows[block]), norms[block])

    run_blocks(process_block, len(rows), 8192)
    return norms


def normalize_rows(rows: NDArray[Any]) -> Floats:
    """Return a float32 copy of `rows` (n, d) or (d,) with unit norms. Zero rows stay zero."""
    unit_rows = np.array(rows, np.float32, order="C")
    _inner.set_norms(np.atleast_2d(unit_rows))
    return unit_rows


def set_norms(rows: Floats, norms: Floats | None = None) -> Floats:
    """Scale float32 `rows` (n, d) in place to `norms` (n,), by default 1, and return them."""

    def process_block(block: slice) -> None:
        _inner.set_norms(rows[block], None if norms is None else norms[block])

    run_blocks(process_block, len(rows), 8192)
    return rows


def gather_rows(rows: Floats, indices: Ints) -> Floats:
    """Return rows[indices] as float32 (k, d), for `rows` (n, d) and `indices` (k,) in [0, n)."""
    out = np.empty((len(indices), rows.shape[1]), np.float32)
    # With the default mode="raise", take() writes through a temporary buffer.
    run_blocks(lambda block: rows.take(indices[block], 0, out[block], "clip"), len(indices), 8192)
    return out


def blend_rows(
    rows: Floats, weight: float, other_rows: Floats, other_weight: float | Floats
) -> Floats:
    """Set rows = weight * rows + other_weight * other_rows in place. Both are float32 (n, d),
    and `other_weight` is a scalar or (n,)."""
    other_weights = np.broadcast_to(as_float32(np.asarray(other_weight)), len(rows))

    def process_block(block: slice) -> None:
        rows[block] *= weight
        rows[block] += other_weights[block, None] * other_rows[block]

    run_blocks(process_block, len(rows), 512)
    return rows


def compute_pair_dots(left: Floats, left_rows: Ints, right: Floats, right_rows: Ints) -> Floats:
    """Return left[left_rows[i]] . right[right_rows[i]] as float32 (k,), for indices (k,)."""
    left_rows = np.ascontiguousarray(left_rows, np.int32)
    right_rows = np.ascontiguousarray(right_rows, np.int32)
    dots = np.empty(len(left_rows), np.float32)

    def process_block(block: slice) -> None:
        _inner.compute_pair_dots(left, left_rows[block], right, right_rows[block], dots[block])

    run_blocks(process_block, len(dots), 32768)
    return dots


def run_passes(
    update_block: Callable[[slice, Floats, Floats], object],
    initial_rows: Floats,
    epochs: int,
    label: str,
) -> Floats:
    """Run `epochs` Jacobi iterations from float32 `initial_rows` (n, d), and return the last.

    `update_block(block, previous_rows, out)` must write out[block] and only read `previous_rows`.
    """
    buffers = np.empty_like(initial_rows), np.empty_like(initial_rows)

    def run_pass(previous_rows: Floats, out: Floats) -> Floats:
        run_blocks(lambda block: update_block(block, previous_rows, out), len(out), 512)
        return out

    rows = initial_rows
    for epoch in track_progress(range(epochs), label):
        rows = run_pass(rows, buffers[epoch % 2])
    return rows


def quantize_directions(rows: NDArray[Any]) -> NDArray[np.int16]:
    """Return `rows` (n, d) normalised, scaled to the int16 range and rounded."""
    codes = np.empty(rows.shape, np.int16)
    run_blocks(
        lambda block: _inner.quantize_directions(as_float32(rows[block]), codes[block]),
        len(rows),
        8192,
    )
    return codes
