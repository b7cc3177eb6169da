"""Propagates the displacement of linked words to their neighbours outside the lexicon."""

import numpy as np

from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.interface import MethodInput
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    Mask,
    apply_ramp,
    build_membership_mask,
    look_up_indices,
)
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex

# The search is exact, so both sides are limited to their first, most frequent, words.
_MAX_UNLISTED_COUNT = 4000
_POOL_SIZE = 20_000
_NEIGHBOUR_COUNT = 20
_SOFTMAX_SCALE = 22.0
_DEGREE_POWER = 0.76
_WEIGHT = 1.5
_MAPPED_WEIGHT = 0.7
_COSINE_RAMP = (0.2, 0.4)  # Of the nearest linked word. Names and foreign words have none nearby.


def select_unlisted_rows(
    method_input: MethodInput, graph: ConstraintGraph, is_excluded: Mask
) -> Ints:
    """Return the first rows that are content words, have no link and are not `is_excluded`."""
    matcher = method_input.alignment.matcher
    function_word_rows = look_up_indices(matcher.index, list(FUNCTION_WORDS))
    is_selected = (graph.node_indices[:-1] < 0) & ~is_excluded
    is_selected &= ~build_membership_mask(function_word_rows, len(is_selected))
    if matcher.is_lowercase[graph.rows].mean() < 0.8:  # As in German, where nouns have capitals.
        return np.flatnonzero(is_selected)[:_MAX_UNLISTED_COUNT]
    rows = np.flatnonzero(is_selected & matcher.is_lowercase)[: 2 * _MAX_UNLISTED_COUNT]
    title_rows = look_up_indices(matcher.index, [matcher.names[row].title() for row in rows])
    is_name = (title_rows >= 0) & (title_rows < rows)
    name_rows = method_input.alignment.sense_rows[method_input.alignment.lexicon.senses.incidental]
    return rows[~is_name & ~np.isin(rows, name_rows)][:_MAX_UNLISTED_COUNT]


def compute_neighbour_updates(
    graph: ConstraintGraph, queries: Floats, mapped: Floats, relaxed: Floats
) -> Floats:
    """Return the softmax-weighted displacement (n, d) of the nodes nearest to `queries` (n, d).

    `mapped` and `relaxed` (nodes, d) are the nodes' positions without and with their own links.
    """
    pool = np.flatnonzero(graph.degrees)[:_POOL_SIZE]
    neighbours, cosines = NearestNeighbourIndex(mapped[pool]).search(queries, _NEIGHBOUR_COUNT)
    nodes = pool[neighbours]
    weights = np.exp(_SOFTMAX_SCALE * cosines) * graph.degrees[nodes] ** _DEGREE_POWER
    weights /= weights.sum(axis=1, keepdims=True)
    weights *= _WEIGHT * apply_ramp(cosines[:, :1], *_COSINE_RAMP)
    query_indices = np.arange(len(nodes)).repeat(nodes.shape[1])
    matrix = CsrMatrix.from_coo(query_indices, nodes.ravel(), weights.ravel(), len(nodes))
    return matrix.multiply(relaxed) - np.float32(_MAPPED_WEIGHT) * matrix.multiply(mapped)
