"""Topic vectors of words and senses, computed on first use.

They come from the input's vectors, because a fit reduces the topical similarity that separates
the bank near "river" from the bank near "loan".
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from retrofit.model.fit_result import FitResult
from retrofit.numeric.affine_map import AffineMap
from retrofit.numeric.arrays import Floats, Ints, build_membership_mask, concatenate_ranges
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import as_float32, blend_rows, compute_norms, set_norms
from retrofit.wsd.sense_graph import SenseGraph

_WHITENING_SAMPLE_SIZE = 8000
_VARIANCE_FLOOR = 0.3
_WALK_LENGTH = 3
_RESTART_WEIGHT = 0.15
_USAGE_WEIGHT = 0.35


class VectorCache:
    """Memoises `compute`, which maps (n,) indices to (n, dimension) float32 vectors.

    Slots are filled in order, so the operating system allocates no memory for the unused ones.
    """

    def __init__(self, capacity: int, dimension: int, compute: Callable[[Ints], Floats]) -> None:
        self.vectors = np.empty((capacity, dimension), np.float32)
        self._slots = np.full(capacity, -1, np.int32)
        self._compute, self._size, self._lock = compute, 0, threading.Lock()

    def __getitem__(self, indices: Ints) -> Floats:
        return self.vectors[self.load_slots(indices)]

    def load_slots(self, indices: Ints) -> Ints:
        """The row of `vectors` for each of `indices`, after computing the missing ones."""
        if (slots := self._slots[indices]).min(initial=0) >= 0:
            return slots
        with self._lock:
            missing_indices = np.flatnonzero(
                build_membership_mask(indices, len(self._slots)) & (self._slots < 0)
            )
            start, stop = self._size, self._size + len(missing_indices)
            self.vectors[start:stop] = self._compute(missing_indices)
            self._slots[missing_indices], self._size = np.arange(start, stop), stop
        return self._slots[indices]


class TopicVectors:
    """`words` is indexed by table row, and `nodes` by node of the graph. All have unit norm.

    h_0 = unit(glosses @ words),  h_k = unit(unit(adjacency @ h_k-1) + restart weight * h_0)
    nodes = unit(h_3 + usage weight * unit(usages @ words))
    """

    def __init__(self, fit: FitResult, graph: SenseGraph) -> None:
        self._fit, self._graph, self._whitening = fit, graph, _estimate_whitening(fit)
        dimension = fit.sense_vectors.shape[1]
        create_cache = partial(VectorCache, graph.glosses.shape[0], dimension)
        self.words = VectorCache(len(fit.input_rows), dimension, self._compute_words)
        self._glosses = step = create_cache(partial(_sum_rows, graph.glosses, self.words))
        for _ in range(_WALK_LENGTH - 1):
            step = create_cache(partial(self._compute_step, step))
        self.nodes = create_cache(partial(self._compute_nodes, step))

    def _compute_words(self, rows: Ints) -> Floats:
        directions = self._fit.get_input_directions(rows)
        return self._whitening.apply_in_place(directions, compute_norms(directions))

    def _compute_step(self, previous: VectorCache, nodes: Ints) -> Floats:
        neighbours = _sum_rows(self._graph.adjacency, previous, nodes)
        return set_norms(blend_rows(neighbours, 1, self._glosses[nodes], _RESTART_WEIGHT))

    def _compute_nodes(self, previous: VectorCache, nodes: Ints) -> Floats:
        usages = _sum_rows(self._graph.usages, self.words, nodes)
        return set_norms(blend_rows(self._compute_step(previous, nodes), 1, usages, _USAGE_WEIGHT))


def _sum_rows(matrix: Any, cache: VectorCache, rows: Ints) -> Floats:
    """Return unit(matrix[rows] @ cache) as (rows, d), computing only the vectors that it needs."""
    starts, stops = matrix.indptr[rows], matrix.indptr[rows + 1]
    entries = concatenate_ranges(starts, stops)
    indptr = np.cumulative_sum(stops - starts, dtype=np.int64, include_initial=True)
    slots = cache.load_slots(matrix.indices[entries])
    return set_norms(
        CsrMatrix(indptr, slots, as_float32(matrix.data[entries])).multiply(cache.vectors)
    )


def _estimate_whitening(fit: FitResult) -> AffineMap:
    """Equalise the variances, so that the few directions of style and frequency do not dominate."""
    has_enough_senses = len(fit.senses) >= _WHITENING_SAMPLE_SIZE
    rows = fit.sense_rows if has_enough_senses else np.arange(len(fit.input_rows))
    sample = fit.get_input_directions(rows[:: len(rows) // _WHITENING_SAMPLE_SIZE + 1])
    sample_size, dimension = sample.shape
    if not AffineMap.can_estimate(sample_size, dimension):
        return AffineMap.create_identity(dimension)
    # A small sample gives an unreliable covariance, so the map shrinks toward the identity.
    confidence = np.float32(sample_size / (sample_size + dimension))
    mean = confidence * sample.mean(axis=0)
    sample -= mean
    covariance = (sample.T @ sample).astype(float)
    covariance = covariance * dimension / (np.trace(covariance) + 1e-12)
    return AffineMap.from_covariance(mean, covariance, confidence / 2, _VARIANCE_FLOOR)
