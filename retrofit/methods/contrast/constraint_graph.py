"""The lexicon as two weighted graphs over words, one that attracts and one that repels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from retrofit.lexicon.schema import Relation
from retrofit.model.alignment import Alignment
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    Mask,
    build_index_map,
    build_membership_mask,
    decode_pairs,
    encode_pairs,
)
from retrofit.numeric.parallel import map_in_threads

RELATION_WEIGHTS = {
    Relation.SYNONYM: 0.95,
    Relation.SIMILAR: 0.67,
    Relation.BROADER: 0.82,
    Relation.NARROWER: 0.33,
    Relation.DERIVED: 0.99,
    Relation.RELATED: 0.64,
    Relation.ANTONYM: 0.24,
    Relation.INDIRECT_ANTONYM: 0.14,
}
_TARGET_POWER = 0.42  # Relative to the next, for the frequency of the term's sense.
_FREQUENCY_POWER = 0.25
_GROUP_SIZE_POWER = 0.56  # Each of ten synonyms weighs less than a single one.
_MIN_LOG_DEGREE_GAP = 0.15
_OVERLAY_WEIGHT = 8.0  # For a small lexicon merged over a larger one, so that its entries win.
_OVERLAY_LINK_COUNT = 5000  # At this link count the extra weight is halved.


@dataclass(frozen=True)
class ConstraintGraph:
    rows: Ints  # (nodes,) table rows that have a link; the other fields are indexed by node
    node_indices: Ints  # (table rows + 1,) node of each table row, or -1
    attract: Any  # (nodes, nodes) symmetric float32 csr_array
    repel: Any
    degrees: Floats  # (nodes,) row sums of `attract`
    antonyms: Ints  # (2, n) nodes of each direct antonym pair, once
    counterparts: Ints  # (2, n) nodes
    is_frozen: Mask
    is_user_word: Mask  # linked by a small lexicon that is merged over a larger one

    @staticmethod
    def build(
        alignment: Alignment, links: Ints, is_frozen: Mask, affix_antonyms: Ints, counterparts: Ints
    ) -> "ConstraintGraph":
        """`affix_antonyms` and `counterparts` are table rows (2, n)."""
        head_rows, term_rows = alignment.head_rows[links], alignment.term_rows[links]
        linked_rows = np.concatenate([head_rows, term_rows, *affix_antonyms])
        rows = np.flatnonzero(build_membership_mask(linked_rows, alignment.row_count))
        node_indices = build_index_map(rows, alignment.row_count)
        heads, terms = node_indices[head_rows], node_indices[term_rows]
        columns = alignment.lexicon.links
        layer_weights = _compute_layer_weights(alignment)[columns.sense[links]]
        sense_weights = _compute_sense_weights(alignment)
        target_weights = np.append(sense_weights**_TARGET_POWER, np.float32(1))
        weights = compute_link_weights(alignment, links) * layer_weights
        weights *= sense_weights[columns.sense[links]] * target_weights[columns.target[links]]
        is_antonym = alignment.get_link_signs(links) < 0
        is_overlay = alignment.lexicon.senses.layer[columns.sense[links]] > 0
        is_ignored = is_antonym & ~is_overlay
        pair_codes = encode_pairs(heads, terms)
        counterpart_codes = encode_pairs(*node_indices[counterparts])
        is_ignored[is_ignored] = np.isin(pair_codes[is_ignored], counterpart_codes)
        is_tied = np.isin(counterpart_codes, pair_codes[is_ignored])
        is_tied &= ~np.isin(counterpart_codes, pair_codes[is_antonym & is_overlay])
        is_tied &= ~is_frozen[counterparts].any(axis=0)

        def build_symmetric_matrix(selected: Mask) -> Any:
            directed = csr_array(
                (weights[selected], (heads[selected], terms[selected])), (len(rows),) * 2
            )
            return directed + directed.T

        attract, repel = map_in_threads(
            build_symmetric_matrix, (~is_antonym, is_antonym & ~is_ignored)
        )
        attract -= attract.multiply(repel > 0)
        is_direct = (columns.relation[links] == Relation.ANTONYM) & ~is_ignored
        pairs = np.union1d(pair_codes[is_direct], encode_pairs(*node_indices[affix_antonyms]))
        return ConstraintGraph(
            rows=rows,
            node_indices=node_indices,
            attract=attract,
            repel=repel,
            degrees=attract @ np.ones(len(rows), np.float32),
            antonyms=decode_pairs(pairs),
            counterparts=node_indices[counterparts[:, is_tied]],
            is_frozen=is_frozen[rows],
            is_user_word=build_membership_mask(
                np.array([heads, terms])[:, layer_weights > 2], len(rows)
            ),
        )

    @cached_property
    def rarities(self) -> Floats:
        """The log rank (nodes,), 0 at node 4,000. All are 0 if the table is not in frequency
        order, which shows in that its first words have no more links than its last."""
        log_ranks = np.log((np.arange(len(self.rows), dtype=np.float32) + 300) / 4300)
        first_degree, last_degree = map(np.mean, np.array_split(np.log1p(self.degrees), 2))
        is_sorted = len(self.rows) > 4000 and first_degree > last_degree + _MIN_LOG_DEGREE_GAP
        return log_ranks * is_sorted


def compute_link_weights(alignment: Alignment, links: Ints) -> Floats:
    """Return the float32 weight (links,) of each link within its own sense."""
    columns = alignment.lexicon.links
    senses, relations, source_weights = (
        columns.sense[links],
        columns.relation[links],
        columns.weight[links],
    )
    group = senses * np.int64(len(Relation)) + relations
    group_sizes = np.bincount(group)[group].astype(np.float32)
    weights = np.array([RELATION_WEIGHTS[relation] for relation in Relation], np.float32)[relations]
    if source_weights.max(initial=0) > 1:  # counts, as in JoBimText, only rank a sense's terms
        source_weights = source_weights / _compute_group_maxima(source_weights, senses, 1)
    return weights * source_weights * group_sizes**-_GROUP_SIZE_POWER


def _compute_sense_weights(alignment: Alignment) -> Floats:
    senses = alignment.lexicon.senses
    counts = senses.frequency + 1
    # Counts are normalised per layer, since sources use different scales.
    groups = alignment.sense_rows + senses.layer * np.int64(alignment.row_count)
    return (counts / _compute_group_maxima(counts, groups, 1)) ** _FREQUENCY_POWER


def _compute_layer_weights(alignment: Alignment) -> Floats:
    layers = alignment.lexicon.senses.layer
    link_counts = np.bincount(layers, np.diff(alignment.lexicon.link_indptr))
    layer_weights = 1 + (_OVERLAY_WEIGHT - 1) / (1 + (link_counts / _OVERLAY_LINK_COUNT) ** 2)
    layer_weights[: np.argmax(link_counts) + 1] = 1
    return layer_weights.astype(np.float32)[layers]


def _compute_group_maxima(values: Floats, groups: Ints, lower_bound: float) -> Floats:
    """Return the maximum (n,) of each value's group, at least `lower_bound`."""
    maxima = np.full(groups.max() + 1, lower_bound, np.float32)
    np.maximum.at(maxima, groups, values)
    return maxima[groups]
