"""Adds and replaces rows, with or without gensim."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.model.keys import KEY_TYPES, Key
from retrofit.numeric.arrays import Arrays, Floats, Ints


class MutableRows:
    """Every change of rows calls `_remap_rows`, which a subclass extends to update its state."""

    vectors: NDArray[Any]  # (row_count, dimension)
    index_to_key: list[Key]
    key_to_index: dict[Key, int]
    expandos: Arrays  # gensim's per-row attributes, each (row_count,)
    norms: Floats | None

    def __setitem__(self, keys: Any, weights: Any) -> None:
        self.add_vectors(keys, weights, replace=True)

    def add_vectors(
        self,
        keys: Any,
        weights: Any,
        extras: Mapping[str, Any] | None = None,
        replace: bool = False,
    ) -> None:
        """Append a row for each new key. An existing key changes only if `replace` is true.

        `weights` has shape (len(keys), dimension), and each array of `extras` (len(keys),).
        """
        keys = [keys] if isinstance(keys, KEY_TYPES) else list(keys)
        row_count, dimension = self.vectors.shape
        vectors = np.array(weights, self.vectors.dtype, ndmin=2)
        if vectors.shape != (len(keys), dimension) and (keys or vectors.size):
            raise RetrofitError(
                f"weights has shape {np.shape(weights)}; expected {(len(keys), dimension)}, "
                "one row for each key."
            )
        attributes = (
            {name: np.reshape(extras[name], len(keys)) for name in extras} if extras else {}
        )
        indices = {key: index for index, key in enumerate(keys)}
        new_keys = [key for key in indices if key not in self.key_to_index]
        if new_keys:
            self.vectors = np.pad(self.vectors, ((0, len(new_keys)), (0, 0)))
        if not (assigned_keys := list(indices) if replace else new_keys):
            return
        if not self.vectors.flags.writeable:
            self.vectors = self.vectors.copy()
        self.key_to_index.update((key, row) for row, key in enumerate(new_keys, row_count))
        self.index_to_key += new_keys
        rows = [self.key_to_index[key] for key in assigned_keys]
        selected_indices = [indices[key] for key in assigned_keys]
        self.vectors[rows] = vectors[selected_indices]
        for name, values in (attributes | self.expandos).items():
            values = self.expandos.get(name, values[:0])
            padding = np.zeros(len(self.vectors) - len(values), values.dtype)
            self.expandos[name] = np.concatenate([values, padding])
            if name in attributes:
                self.expandos[name][rows] = attributes[name][selected_indices]
        self._invalidate_rows(rows)

    def _invalidate_rows(self, rows: Iterable[int]) -> None:
        """Record that `rows` hold new vectors."""
        old_rows = np.arange(len(self.vectors))
        old_rows[list(rows)] = -1
        self._remap_rows(old_rows)

    def _remap_rows(self, old_rows: Ints) -> None:
        """Row i now holds what row `old_rows[i]` held, or a new vector where that is -1."""
        self.norms = None
