"""The sparse matrices from which the topics of senses are computed, for any lexicon."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import block_diag, csr_array, vstack

from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.bundled import load_english
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Links, Relation
from retrofit.linguistics.phrases import PhraseExpansion
from retrofit.linguistics.tokenization import tokenize
from retrofit.numeric.arrays import Floats, Ints, build_index_map, look_up_indices
from retrofit.numeric.row_operations import as_float32
from retrofit.wsd.corpus_statistics import CorpusStatistics, get_synset_indices
from retrofit.wsd.inventory import SenseInventory

_GROUP_SIZE_POWER = 0.6
_ANTONYM_WEIGHT = 0.3
_GLOSS_LINK_WEIGHT = 0.7
_HEAD_WEIGHT = 0.3


@dataclass(frozen=True)
class SenseGraph:
    """A node is a WordNet synset, or any other sense. Matrices are float32 csr_arrays."""

    nodes: Ints  # (inventory senses,)
    adjacency: Any  # (nodes, nodes)
    glosses: Any  # (nodes, table rows) weights of the words that describe the node
    usages: Any  # (nodes, table rows) weights of the words that occur near it

    @staticmethod
    def build(
        inventory: SenseInventory,
        statistics: CorpusStatistics | None,
        key_to_row: dict[Any, int],
        weigh_token: Callable[[str], tuple[int, float]],
    ) -> "SenseGraph":
        is_other = inventory.wordnet_senses < 0
        graph = _build_lexicon_graph(inventory, np.flatnonzero(is_other), key_to_row, weigh_token)
        if inventory.wordnet is None or statistics is None:
            return graph
        rows = look_up_indices(key_to_row, statistics.words)
        missing = np.flatnonzero(rows < 0)
        rows[missing] = look_up_indices(key_to_row, [statistics.words[n].title() for n in missing])

        def stack_rows(by_word: Any, by_row: Any) -> Any:
            columns = rows[by_word.indices]
            arrays = by_word.data * (columns >= 0), np.maximum(columns, 0), by_word.indptr
            matrix = csr_array(arrays, (by_word.shape[0], by_row.shape[1]))
            return vstack([matrix, by_row], format="csr") if by_row.shape[0] else matrix

        adjacency = _build_synset_adjacency(load_english(), statistics)
        nodes = get_synset_indices()[inventory.wordnet_senses]
        nodes[is_other] = adjacency.shape[0] + np.arange(is_other.sum())
        return SenseGraph(
            nodes,
            block_diag([adjacency, graph.adjacency], "csr") if is_other.any() else adjacency,
            stack_rows(statistics.glosses, graph.glosses),
            stack_rows(statistics.usages, graph.usages),
        )


def normalize_sparse_rows(matrix: Any) -> Any:
    """Return a float32 copy of a csr_array without duplicates, whose rows have unit norm."""
    squares = csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), matrix.shape)
    scales = (squares @ np.ones(matrix.shape[1], np.float32) + 1e-12) ** -0.5
    data = as_float32(matrix.data * scales.repeat(np.diff(matrix.indptr)))
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def _compute_link_weights(links: Links) -> Floats:
    groups = links.sense.astype(np.int64) * len(Relation) + links.relation
    weights = as_float32(np.bincount(groups)[groups]) ** -_GROUP_SIZE_POWER * (links.weight > 0)
    weights[links.has_relation(ANTONYM_RELATIONS)] *= _ANTONYM_WEIGHT
    return weights


def _build_synset_adjacency(wordnet: BaseLexicon, statistics: CorpusStatistics) -> Any:
    """Pointers, the synsets that a gloss uses, and the glosses that use a synset."""
    synsets, gloss_links = get_synset_indices(), statistics.gloss_links
    links = wordnet.links[wordnet.links.relation != Relation.SYNONYM]
    coordinates = synsets[links.sense], synsets[links.target]
    pointers = csr_array((_compute_link_weights(links), coordinates), gloss_links.shape)
    mentions = gloss_links.T.tocsr()
    idf = np.maximum(np.log(20_000 / (np.diff(mentions.indptr) + 3)), 0.3)
    uses = csr_array(
        (idf[gloss_links.indices], gloss_links.indices, gloss_links.indptr), gloss_links.shape
    )
    gloss_adjacency = normalize_sparse_rows(mentions) + normalize_sparse_rows(uses)
    return normalize_sparse_rows(pointers) + np.float32(_GLOSS_LINK_WEIGHT) * gloss_adjacency


def _build_lexicon_graph(
    inventory: SenseInventory,
    senses: Ints,
    key_to_row: dict[Any, int],
    weigh_token: Callable[[str], tuple[int, float]],
) -> SenseGraph:
    """The graph of the `senses` of the fit's lexicon, from their terms and definitions."""
    fit = inventory.fit
    shape = len(senses), len(fit.input_rows)
    empty = csr_array(shape, dtype=np.float32)
    if not len(senses):
        return SenseGraph(senses, empty, empty, empty)
    lexicon = fit.lexicon.select_senses(senses)
    links, weights = lexicon.links, _compute_link_weights(lexicon.links)
    head_rows = fit.rows[lexicon.senses.head]

    def build_matrix(nodes: Any, columns: Any, data: Any, column_count: int = shape[1]) -> Any:
        is_valid = columns >= 0
        entries = as_float32(data[is_valid]), (nodes[is_valid], columns[is_valid])
        return normalize_sparse_rows(csr_array(entries, (len(senses), column_count)))

    expansion = PhraseExpansion.build(lexicon.words, fit.rows, key_to_row)
    link_indices, rows, part_weights = expansion.expand(links.term, head_rows[links.sense])
    tokens = [
        (node, *weigh_token(token))
        for node, definition in enumerate(lexicon.senses.definition)
        for token in tokenize(definition)
    ]
    token_nodes, token_rows, token_weights = np.array(tokens, float).reshape(-1, 3).T
    glosses = (
        build_matrix(links.sense[link_indices], rows, part_weights * weights[link_indices])
        + build_matrix(token_nodes.astype(int), token_rows.astype(int), token_weights)
        + _HEAD_WEIGHT * build_matrix(np.arange(len(senses)), head_rows, np.ones(len(senses)))
    )
    adjacency = build_matrix(links.sense, links.target, weights, len(senses))
    return SenseGraph(build_index_map(senses, inventory.fit_count), adjacency, glosses, empty)
