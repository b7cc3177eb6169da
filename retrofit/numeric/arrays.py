"""Array type aliases and shared index operations."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[Any]
Mask = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]


class AutoIndex(dict[Any, int]):
    """A dict that assigns consecutive indices to keys on first access."""

    def __missing__(self, key: Any) -> int:
        index = self[key] = len(self)
        return index


def build_indptr(group_indices: Ints, group_count: int) -> Ints:
    """Return the int64 CSR offsets (group_count + 1,) of `group_indices` (n,) once sorted."""
    group_sizes = np.bincount(group_indices, minlength=group_count)
    return np.cumulative_sum(group_sizes, dtype=np.int64, include_initial=True)


def mark_run_starts(values: Ints) -> Mask:
    """Return a mask (n,) that is True at the start of each run of equal `values` (n,)."""
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return is_start


def enumerate_runs(values: Ints) -> Ints:
    """Return the int32 index (n,) of each element within its run of equal `values` (n,)."""
    indices = np.arange(len(values), dtype=np.int32)
    return indices - np.maximum.accumulate(indices * mark_run_starts(values))


def concatenate_ranges(starts: Ints, stops: Ints) -> Ints:
    """Concatenate range(starts[i], stops[i]) for all i into one int64 array."""
    sizes = stops - starts
    output_starts = np.cumsum(sizes) - sizes
    return np.arange(sizes.sum()) + np.repeat(starts - output_starts, sizes)


def build_index_map(selection: Ints | Mask, size: int) -> Ints:
    """Return an int32 array (size + 1,) that maps an old index to its index in `selection`, or -1.

    The extra last element maps -1 to -1.
    """
    selected_count = np.count_nonzero(selection) if selection.dtype == bool else len(selection)
    index_map = np.full(size + 1, -1, np.int32)
    index_map[:-1][selection] = np.arange(selected_count)
    return index_map


def build_membership_mask(indices: Ints, size: int) -> Mask:
    """Return a mask (size,) that is True at `indices` (any shape). An index of -1 is ignored."""
    mask = np.zeros(size + 1, bool)
    mask[indices] = True
    return mask[:-1]


def encode_pairs(first: Ints, second: Ints) -> Ints:
    """Encode each unordered pair of indices as one int64: min << 32 | max."""
    return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)


def decode_pairs(codes: Ints) -> Ints:
    """Invert `encode_pairs`: return the int32 indices (2, n) of non-negative `codes` (n,)."""
    return np.array([codes >> 32, codes & 0xFFFFFFFF], np.int32)


def as_object_array(items: Iterable[object]) -> NDArray[Any]:
    """Return `items` as a 1-D array of dtype object, even if the items are sequences."""
    return np.fromiter(items, object)


def encode_json(value: object) -> NDArray[np.uint8]:
    """Serialise `value` as JSON in a 1-D uint8 array, which a tensor file can store."""
    return np.frombuffer(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY), np.uint8)


def decode_json(encoded: NDArray[np.uint8]) -> Any:
    return orjson.loads(encoded.data)


def apply_ramp(values: Any, low: float, high: float) -> Floats:
    """Map `values` (any shape) linearly from [low, high] to [0, 1], clipped, as float32."""
    return np.clip((values - low) / (high - low), 0, 1).astype(np.float32)


def look_up_indices(key_to_index: dict[Any, int], keys: Sequence[Any]) -> Ints:
    """Return the int32 index (len(keys),) of each key, or -1 for a missing key."""
    return np.fromiter(map(key_to_index.get, keys, repeat(-1)), np.int32, len(keys))
