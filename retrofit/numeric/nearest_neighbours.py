"""Exact batched nearest-neighbour search in bounded memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.numeric import _search, parallel
from retrofit.numeric.arrays import Floats, Ints
from retrofit.numeric.row_operations import as_float32, compute_norms, normalize_rows

QUERY_BLOCK_SIZE = 1024
_TILE_SCORE_COUNT = 1 << 20  # Scores per matrix product, so that they are scanned from cache.


class NearestNeighbourIndex:
    """Cosine search over `table` (n, d), which is neither copied nor modified."""

    def __init__(self, table: NDArray[Any], norms: Floats | None = None) -> None:
        self.table = table
        norms = compute_norms(table) if norms is None else as_float32(norms)
        self.inverse_norms: Floats = np.reciprocal(np.maximum(norms, np.finfo(np.float32).tiny))

    def search_block(self, queries: NDArray[Any], k: int) -> tuple[Ints, Floats]:
        """Find the `k` nearest rows to each of `queries` (q, d), on the calling thread.

        Return int32 row indices and float32 cosines, both (q, min(k, n)), by descending cosine.
        """
        unit_queries = normalize_rows(queries)
        buffer = _search.TopKBuffer(len(queries), min(k, len(self.table)))
        tile_size = _TILE_SCORE_COUNT // max(len(queries), 1)
        for start in range(0, len(self.table), tile_size):
            tile = slice(start, start + tile_size)
            dots = as_float32(unit_queries @ self.table[tile].T)
            buffer.add_scores(dots, self.inverse_norms[tile], start)
        indices, cosines = buffer.select_top_k()
        order = np.argsort(-cosines, kind="stable")
        return np.take_along_axis(indices, order, 1), np.take_along_axis(cosines, order, 1)

    def search(self, queries: NDArray[Any], k: int) -> tuple[Ints, Floats]:
        """Return the result of `search_block`, computed in parallel over blocks of `queries`."""
        if len(queries) <= QUERY_BLOCK_SIZE:  # With one block, only BLAS can parallelise.
            return self.search_block(queries, k)
        with parallel.limit_threads():
            block_results = parallel.map_blocks(
                lambda block: self.search_block(queries[block], k),
                len(queries),
                QUERY_BLOCK_SIZE,
                "Searching",
            )
            indices, cosines = zip(*block_results, strict=True)
        return np.concatenate(indices), np.concatenate(cosines)


def drop_self_matches(
    indices: Ints, query_indices: Ints, values: NDArray[Any] | None = None
) -> NDArray[Any]:
    """Remove query_indices[i] from row i of `indices` (q, k), and return shape (q, k - 1).

    With `values` (q, k), return the corresponding values. A row that lacks its query index,
    because of ties, loses its last column.
    """
    is_self_match = indices == query_indices[:, None]
    is_self_match[~is_self_match.any(axis=1), -1] = True
    return (indices if values is None else values)[~is_self_match].reshape(len(indices), -1)
