"""Reads in-memory tables: gensim's vectors and models, and mappings."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.model.keys import Key
from retrofit.model.subwords import SubwordVectors
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Floats
from retrofit.storage.limits import validate_shape


def read(source: Any) -> EmbeddingTable:
    """A table that shares the data of `source`. The caller must not modify it."""
    source = getattr(source, "wv", source)
    if hasattr(source, "key_to_index"):
        return _read_keyed_vectors(source)
    if isinstance(source, Mapping):
        return _read_mapping(source)
    raise RetrofitError(
        f"Cannot read vectors from a {type(source).__name__}. Pass a path, a KeyedVectors, "
        "a gensim model, or a mapping from words to vectors."
    )


def _read_keyed_vectors(vectors: Any) -> EmbeddingTable:
    keys, index = vectors.index_to_key, vectors.key_to_index
    validate_shape("The table", min(len(keys), len(vectors.vectors)), vectors.vector_size)
    if len(keys) != len(vectors.vectors):
        raise RetrofitError(f"The table has {len(keys)} keys but {len(vectors.vectors)} vectors.")
    table = EmbeddingTable(
        keys,
        np.asarray(vectors.vectors),
        notes=dict(getattr(vectors, "load_notes", {})),
        attributes={
            name: values for name, values in vectors.expandos.items() if len(values) == len(keys)
        },
        fit=getattr(vectors, "fit", None),
        lowercase_keys=getattr(vectors, "lowercase_keys", False),
    )
    if len(getattr(vectors, "vectors_ngrams", ())):  # fastText
        table.subwords = SubwordVectors(vectors.vectors_ngrams, vectors.min_n, vectors.max_n)
    if len(index) == len(keys):
        table.index = index
        return table
    # gensim leaves a None key in rows that it reserved and never filled.
    keyed_rows = np.flatnonzero([key is not None for key in keys])
    validate_shape("The table", len(keyed_rows), vectors.vector_size)
    if len(keyed_rows) < len(keys):
        table.notes["rows with no key"] = len(keys) - len(keyed_rows)
        table = table.take(keyed_rows)
    return table.drop_duplicate_keys()


def _read_mapping(mapping: Mapping[Any, Any]) -> EmbeddingTable:
    validate_shape("The mapping", len(mapping), 1)
    keys: list[Key] = []
    rows: list[Floats] = []
    for key, vector in mapping.items():
        if not isinstance(key, str | Integral):
            raise RetrofitError(f"The key {key!r:.60} is neither a string nor an integer.")
        try:
            with np.errstate(over="ignore"):
                row = np.asarray(vector, np.float32)
        except (TypeError, ValueError):
            row = np.empty((), np.float32)
        if row.ndim != 1 or (rows and len(row) != len(rows[0])):
            expected_length = f"{len(rows[0])} " if rows else ""
            raise RetrofitError(
                f"The vector of {key!r} must be a flat list of {expected_length}numbers."
            )
        validate_shape("The mapping", len(mapping), len(row))
        keys.append(str(key) if isinstance(key, str) else int(key))
        rows.append(row)
    return EmbeddingTable(keys, np.stack(rows))
