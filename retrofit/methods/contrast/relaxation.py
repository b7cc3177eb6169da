"""Attracts synonyms and repels antonyms, each link only until its constraint holds."""

from typing import Any

import numpy as np

from retrofit import _inner
from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.contrast.whitening import Whitening
from retrofit.numeric.arrays import Floats
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import compute_pair_dots, normalize_rows, run_passes, set_norms

_ATTRACTION, _REPULSION = 4.4, 8.8
_MIN_REPULSION_FACTOR = 0.1
_INERTIA = 2.3  # The weight of the previous iterate. Lower values oscillate.
_STEEPNESS, _TARGET_SIMILARITY = 4.5, 0.57
_MAX_ANTONYM_COSINE = 0.25  # Well below the cosines of any word's ten nearest neighbours.
_DEGREE_OFFSET, _ROW_POWER, _COLUMN_POWER = 2.4, 0.43, 0.11
_MAX_ITERATIONS = 12


def relax(
    start: Floats, graph: ConstraintGraph, whitening: Whitening, strength: float, epochs: int
) -> Floats:
    """x_u = unit(start_u + strength (inertia x_u + sum over links of weight * gate * x_v))"""
    # Until the space is whitened, pushing antonyms to a cosine of 0 also strips their topic.
    repulsion = _REPULSION * max(whitening.weight, _MIN_REPULSION_FACTOR)
    signed_weights = _ATTRACTION * _normalize_by_degree(
        graph.attract
    ) - repulsion * _normalize_by_degree(graph.repel)
    random_pair_cosine = whitening.random_pair_cosine
    signed_weights.data *= np.repeat(strength * ~graph.is_frozen, np.diff(signed_weights.indptr))
    target_cosine = random_pair_cosine + (1 - random_pair_cosine) * _TARGET_SIMILARITY
    gates = _STEEPNESS / (1 - random_pair_cosine), target_cosine, random_pair_cosine
    return run_gated_passes(
        CsrMatrix.from_scipy(signed_weights), start, strength * _INERTIA, gates, epochs
    )


def run_gated_passes(
    graph: CsrMatrix, start: Floats, inertia: float, gates: tuple[float, float, float], epochs: int
) -> Floats:
    def update_block(block: slice, previous: Floats, out: Floats) -> None:
        np.multiply(previous[block], inertia, out=out[block])
        out[block] += start[block]
        _inner.set_norms(
            graph.add_weighted_rows(out[block], previous, block, previous[block], *gates)
        )

    return run_passes(update_block, start, epochs, "Relaxing")


def _normalize_by_degree(links: Any) -> Any:
    """Scale down the links of high-degree nodes, by row and, more weakly, by column."""
    degrees = links @ np.ones(links.shape[0], np.float32)
    scaled = links.copy()
    scaled.data *= np.repeat((degrees + _DEGREE_OFFSET) ** -_ROW_POWER, np.diff(links.indptr))
    scaled.data *= ((degrees + 1) ** -_COLUMN_POWER)[links.indices]
    return scaled


def separate_antonyms(
    words: Floats, graph: ConstraintGraph, whitening: Whitening, strength: float
) -> None:
    """Rotate direct antonyms in `words` (nodes, d) apart in place, to the maximum cosine."""
    max_cosine = 1 - (1 - max(_MAX_ANTONYM_COSINE, whitening.random_pair_cosine)) * min(strength, 1)
    first, second = graph.antonyms
    for _ in range(_MAX_ITERATIONS):
        cosines = compute_pair_dots(words, first, words, second)
        is_violated = (cosines > max_cosine + 0.02) & ~(
            graph.is_frozen[first] & graph.is_frozen[second]
        )
        if not is_violated.any():
            return
        a, b = first[is_violated], second[is_violated]
        differences = words[a] - words[b]
        # Identical vectors have no difference, so use a fixed orthogonal direction.
        is_identical = cosines[is_violated] > 0.9999
        differences[is_identical] = np.roll(words[a[is_identical]], 1, axis=1) * np.resize(
            [1, -1], words.shape[1]
        )
        # x + step * difference has the target angle to its mirror image.
        half_angle = np.arccos(np.minimum(cosines[is_violated], 1)) / 2
        steps = np.cos(half_angle) * np.tan(np.arccos(max_cosine) / 2) - np.sin(half_angle)
        moved, group_indices = np.unique(np.r_[a, b], return_inverse=True)
        weights = (
            np.r_[steps, -steps]
            * ~graph.is_frozen[moved][group_indices]
            / np.bincount(group_indices)[group_indices] ** 0.5
        )
        updates = CsrMatrix.from_coo(
            group_indices, np.tile(np.arange(len(a)), 2), weights, len(moved)
        )
        words[moved] = set_norms(updates.multiply(normalize_rows(differences), words[moved]))
