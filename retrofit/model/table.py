"""A table of vectors without gensim: what readers return, and what fitting and writers take."""

from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.model.keys import Key, index_first_occurrences
from retrofit.model.subwords import SubwordVectors
from retrofit.numeric.arrays import Arrays, Floats, Ints
from retrofit.numeric.row_operations import compute_norms

if TYPE_CHECKING:
    from retrofit.model.fit_result import FitResult


@dataclass
class EmbeddingTable:
    keys: list[Key]
    vectors: NDArray[Any]
    name: str = "the table"
    notes: dict[str, int] = field(default_factory=dict)  # counts of skipped input, by reason
    attributes: Arrays = field(default_factory=dict)  # gensim's per-word data, such as counts
    fit: "FitResult | None" = None
    subwords: SubwordVectors | None = None
    lowercase_keys: bool = False  # The source lowercases a word before it looks up the key.

    @cached_property
    def index(self) -> dict[Key, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    def copy_with(self, **fields: Any) -> "EmbeddingTable":
        """Like `dataclasses.replace`, but keeps the cached index, so `keys` must not change."""
        table = copy(self)
        vars(table).update(fields)
        return table

    def append_rows(self, keys: list[str], vectors: Floats) -> "EmbeddingTable":
        """Return an unfitted table with new `keys` and their `vectors` (k, d) at the end."""
        table = replace(
            self,
            keys=[*self.keys, *keys],
            vectors=np.concatenate([self.vectors, vectors], dtype=np.float32)
            if keys
            else self.vectors,
            attributes={
                name: np.pad(values, (0, len(keys))) for name, values in self.attributes.items()
            },
            fit=None,
        )
        table.index = self.index | dict(zip(keys, count(len(self.keys))))
        return table

    def take(self, rows: Ints) -> "EmbeddingTable":
        return replace(
            self,
            keys=[self.keys[row] for row in rows.tolist()],
            vectors=self.vectors[rows],
            attributes={name: values[rows] for name, values in self.attributes.items()},
            fit=self.fit and self.fit.remap_rows(rows),
        )

    def drop_duplicate_keys(self) -> "EmbeddingTable":
        """Return a table with only the first row of each key."""
        if len(self.index) == len(self.keys):
            return self
        first_rows = np.sort(np.fromiter(index_first_occurrences(self.keys).values(), np.int64))
        notes = {**self.notes, "repeated keys": len(self.keys) - len(first_rows)}
        return replace(self.take(first_rows), notes=notes)

    def compute_finite_norms(self) -> Floats:
        """Return the float32 row norms (rows,). Raise RetrofitError if one is not finite."""
        norms = compute_norms(self.vectors)
        if len(invalid_rows := np.flatnonzero(~np.isfinite(norms))):
            remainder = f" (and {len(invalid_rows) - 1:,} more)" if len(invalid_rows) > 1 else ""
            raise RetrofitError(
                f"In {self.name}, the vector of {self.keys[invalid_rows[0]]!r}{remainder} "
                "has a NaN, an infinity or a value too large for float32. Repair or remove it."
            )
        return norms
