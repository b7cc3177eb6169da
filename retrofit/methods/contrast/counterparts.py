"""Counterparts, such as king and queen, which wordnets list as antonyms but are not opposites."""

import numpy as np

from retrofit import _inner
from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.english import ANIMATE_ROOTS
from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.interface import MethodInput
from retrofit.model.alignment import Alignment
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    Mask,
    build_membership_mask,
    decode_pairs,
    encode_pairs,
)
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import normalize_rows, set_norms

_MIN_PAIR_COSINE, _MIN_AXIS_COSINE = 0.2, 0.33
_OFFSET_SCALE = 0.6
_SIMILARITY_RATIO, _ALIGNMENT_RATIO = 0.65, 0.4
_PAIR_COORDINATE = 0.46
_MAX_PAIR_CANDIDATES = 2000


def find_counterparts(method_input: MethodInput) -> Ints:
    """Return the rows (2, n) of antonyms that name persons or animals, and differ along one axis
    of the table, or are a kind of such a word. Winner and loser do not."""
    lexicon, rows = method_input.alignment.full_lexicon, method_input.alignment.full_lexicon_rows
    links = lexicon.links[
        (lexicon.links.relation == Relation.ANTONYM) & (lexicon.links.weight >= 1)
    ]
    is_animate = _mark_animate_senses(lexicon)
    links = links[is_animate[links.sense] & is_animate[links.target]]
    link_codes = encode_pairs(rows[lexicon.senses.head[links.sense]], rows[links.term])
    codes = np.unique(link_codes[link_codes >= 0])
    pairs = decode_pairs(codes)
    if not pairs.size:
        return pairs
    first, second = map(method_input.get_unit_rows, pairs)
    offsets = normalize_rows(first - second)
    cosines = offsets @ offsets.T
    cosines *= np.abs(cosines) > _MIN_PAIR_COSINE
    cluster = cosines[np.abs(cosines).sum(axis=1).argmax()]
    is_on_axis = np.abs(offsets @ normalize_rows(cluster @ offsets)) > _MIN_AXIS_COSINE
    is_on_axis &= np.count_nonzero(cluster) > 2

    # The table separates husband and wife along no shared axis, but a wife is a kind of woman.
    axis_senses = links.sense[np.isin(link_codes, codes[is_on_axis])]
    broader = lexicon.links[lexicon.links.relation == Relation.BROADER]
    subtypes = broader.sense[np.isin(broader.target, axis_senses)]
    return pairs[:, is_on_axis | np.isin(codes, link_codes[np.isin(links.sense, subtypes)])]


def restore_counterparts(
    method_input: MethodInput, graph: ConstraintGraph, words: Floats, mapped: Floats
) -> None:
    """Give each pair in `words` (nodes, d) its offset in `mapped`, about a common mean.

    Links also erode the axis of these offsets in unlisted pairs, as from "actress" to "actor",
    so every word gets its input coordinate on that axis back.
    """
    pairs = graph.counterparts
    if not pairs.size:
        return
    offsets = mapped[pairs[0]] - mapped[pairs[1]]
    nodes, partners = pairs.ravel(), pairs[::-1].ravel()
    targets = words[nodes] + words[partners] + _OFFSET_SCALE * np.concatenate([offsets, -offsets])
    moved, group_indices = np.unique(nodes, return_inverse=True)
    sums = CsrMatrix.from_coo(group_indices, np.arange(len(nodes)), 1, len(moved))
    words[moved] = set_norms(sums.multiply(targets))

    left_vectors, _, (axis, *_) = np.linalg.svd(offsets, full_matrices=False)
    inputs = method_input.get_unit_rows(graph.rows)
    input_axis = normalize_rows(left_vectors[:, 0] @ (inputs[pairs[0]] - inputs[pairs[1]]))
    coordinates = inputs @ input_axis
    coordinates -= coordinates.mean()
    animate = np.flatnonzero(_mark_animate_rows(method_input.alignment)[graph.rows])
    animate = animate[
        np.argsort(-np.abs(coordinates[animate]), kind="stable")[:_MAX_PAIR_CANDIDATES]
    ]
    sides = _find_paired_sides(inputs[animate], inputs[pairs[0]], inputs[pairs[1]], input_axis)
    # Analogies need the same offset in every pair. Other words, such as "nurse", keep their
    # coordinate, so that no stereotype grows.
    coordinates[animate[sides != 0]] = _PAIR_COORDINATE * sides[sides != 0]
    corrections = coordinates - words @ axis
    _inner.add_outer_product(words, corrections * ~graph.is_frozen, axis)
    set_norms(words)


def _find_paired_sides(vectors: Floats, first: Floats, second: Floats, axis: Floats) -> Ints:
    """Return 1 or -1 for each of the unit `vectors` (n, d) that has a counterpart, otherwise 0.

    A counterpart is nearly as similar, and its offset nearly as parallel to `axis` (d,), as in
    the listed pairs of `first` and `second` (pairs, d).
    """
    min_similarity = _SIMILARITY_RATIO * np.median(np.vecdot(first, second))
    min_alignment = _ALIGNMENT_RATIO * np.median(np.abs(normalize_rows(first - second) @ axis))
    coordinates, similarities = vectors @ axis, vectors @ vectors.T
    distances = np.sqrt(np.maximum(2 - 2 * similarities, 1e-6))
    alignments = (coordinates[:, None] - coordinates) / distances * (similarities > min_similarity)
    best = alignments[np.arange(len(vectors)), np.abs(alignments).argmax(axis=1)]
    return np.sign(best) * (np.abs(best) > min_alignment)


def _mark_animate_rows(alignment: Alignment) -> Mask:
    lexicon = alignment.full_lexicon
    heads = lexicon.senses.head[_mark_animate_senses(lexicon)[:-1]]
    return build_membership_mask(alignment.full_lexicon_rows[heads], alignment.row_count)


def _mark_animate_senses(lexicon: BaseLexicon) -> Mask:
    """Mask (senses + 1,) the descendants of `ANIMATE_ROOTS`. The last entry serves index -1."""
    heads = [lexicon.word_index[word] for word in ANIMATE_ROOTS if word in lexicon]
    is_animate = build_membership_mask(lexicon.sense_indptr[heads], len(lexicon.senses) + 1)
    is_broader = lexicon.links.relation == Relation.BROADER
    children, parents = lexicon.links.sense[is_broader], lexicon.links.target[is_broader]
    while (is_new := is_animate[parents] & ~is_animate[children]).any():
        is_animate[children[is_new]] = True
    return is_animate
