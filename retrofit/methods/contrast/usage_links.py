"""Keeps the table's meaning of a word that no sense of the lexicon fits, such as "folder".

Such a word is far from its linked words, is more frequent in the table than in the lexicon's
corpus, and has neighbours that are so too or that the lexicon lacks. Its distant links are
weakened, and it is linked to its neighbours in the table.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.interface import MethodInput
from retrofit.numeric.arrays import Floats, Ints, Mask, apply_ramp
from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex, drop_self_matches
from retrofit.numeric.row_operations import as_float32, compute_pair_dots, set_norms

_POOL_SIZE = 20_000  # The first nodes, which are the most frequent ones in a sorted table.
_CANDIDATE_FRACTION = 0.15
_NEIGHBOUR_COUNT = 8
# A link supports a word by its cosine, relative to that of typical nearest neighbours.
_MIN_SUPPORT_RATIO, _SUPPORT_RAMP_WIDTH = 0.48, 0.4
_SURPRISE_WEIGHT = 0.81
_NEIGHBOUR_SURPRISE_WEIGHT = 1.0
_NOVELTY_WEIGHT = 5.8
_MISMATCH_OFFSET = 1.2
_MISMATCH_WIDTH = 1.0
_MAX_REDUCTION = 0.95
_LINK_WEIGHT = 1.0
_REVERSE_LINK_WEIGHT = 0.3


def adapt_to_usage(
    method_input: MethodInput,
    graph: ConstraintGraph,
    inputs: Floats,
    unlisted_rows: Ints,
    is_inflection: Mask,
) -> ConstraintGraph:
    """Return `graph` with a new `attract`. `inputs` (nodes, d) are the nodes' unit vectors."""
    pool_size = min(_POOL_SIZE, len(inputs))
    mean = inputs[:pool_size].mean(axis=0)
    centred = set_norms(inputs - mean)
    index = NearestNeighbourIndex(centred[:pool_size])
    typical_cosine = index.search(
        centred[: pool_size : pool_size // 200 + 1], _NEIGHBOUR_COUNT + 1
    )[1][:, 1:].mean()
    edges = graph.attract.tocoo()
    rows, columns = edges.coords
    is_in_pool = np.minimum(rows, columns) < pool_size
    closeness = np.ones(len(rows), np.float32)
    cosines = compute_pair_dots(centred, rows[is_in_pool], centred, columns[is_in_pool])
    closeness[is_in_pool] = apply_ramp(
        cosines / typical_cosine - _MIN_SUPPORT_RATIO, 0, _SUPPORT_RAMP_WIDTH
    )

    # The evidence that needs no search selects the candidates.
    surprises = _compute_surprises(method_input, graph, pool_size)
    surprises[is_inflection[:pool_size]] = 0  # Their lemmas have their counts.
    support = np.bincount(rows, closeness, pool_size)[:pool_size]
    scores = _SURPRISE_WEIGHT * surprises - np.log(0.5 + support)
    scores[((graph.degrees == 0) | graph.is_user_word | is_inflection)[:pool_size]] = -np.inf
    nodes = np.argsort(-scores, kind="stable")[: int(_CANDIDATE_FRACTION * pool_size)]

    neighbours, cosines = index.search(centred[nodes], _NEIGHBOUR_COUNT + 1)
    neighbours, cosines = (drop_self_matches(neighbours, nodes, v) for v in (neighbours, cosines))
    scores = scores[nodes] + _NEIGHBOUR_SURPRISE_WEIGHT * surprises[neighbours].mean(axis=1)
    unlisted_cosines = np.zeros_like(cosines)
    if len(unlisted_rows):
        unlisted = set_norms(method_input.get_unit_rows(unlisted_rows) - mean)
        _, unlisted_cosines = NearestNeighbourIndex(unlisted).search(
            centred[nodes], _NEIGHBOUR_COUNT
        )
    scores += _NOVELTY_WEIGHT * (unlisted_cosines.mean(axis=1) - cosines.mean(axis=1))
    mismatches = np.zeros(len(inputs), np.float32)
    mismatches[nodes] = apply_ramp(scores + _MISMATCH_OFFSET, 0, _MISMATCH_WIDTH)

    reductions = (
        _MAX_REDUCTION * np.maximum(mismatches[rows], mismatches[columns]) * (1 - closeness)
    )
    attract = csr_array((edges.data * (1 - reductions), (rows, columns)), edges.shape)
    weights = _LINK_WEIGHT * mismatches[nodes] * np.sqrt(graph.degrees[nodes]) / _NEIGHBOUR_COUNT
    coordinates = nodes.repeat(_NEIGHBOUR_COUNT), neighbours.ravel()
    added = csr_array((weights.repeat(_NEIGHBOUR_COUNT), coordinates), edges.shape)
    added += np.float32(_REVERSE_LINK_WEIGHT) * added.T
    return replace(graph, attract=attract + (added - added.multiply(graph.repel > 0)))


def _compute_surprises(method_input: MethodInput, graph: ConstraintGraph, pool_size: int) -> Floats:
    """Return the centred log ratio (pool_size,) of Zipf frequency to the lexicon's count."""
    alignment = method_input.alignment
    counts = np.bincount(
        alignment.sense_rows, alignment.lexicon.senses.frequency, alignment.row_count
    )[graph.rows[:pool_size]]
    surprises = -(np.log1p(counts) + graph.rarities[:pool_size]) * counts.any()
    return as_float32(surprises - np.median(surprises))
