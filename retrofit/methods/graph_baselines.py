"""Two baselines that average over the lexicon graph: Faruqui's retrofitting and GenSense."""

from collections.abc import Iterable

import numpy as np

from retrofit.lexicon.schema import Relation
from retrofit.methods.interface import MethodInput, MethodResult, require_links
from retrofit.methods.link_selection import select_nonzero_links
from retrofit.numeric.arrays import (
    Floats,
    build_index_map,
    build_membership_mask,
    decode_pairs,
    encode_pairs,
)
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import run_passes, set_norms
from retrofit.utils import validation


def fit_faruqui(
    method_input: MethodInput,
    *,
    epochs: int = 10,
    relations: Iterable[str] = ("synonym", "similar", "broader"),
) -> MethodResult:
    """Faruqui et al. 2015: average each word's input with its neighbours' mean. Has no senses."""
    alignment = method_input.alignment
    links = select_nonzero_links(alignment, Relation.parse_names(relations))
    links = require_links(links[alignment.get_link_signs(links) > 0], "synonyms")
    edge_codes = np.unique(encode_pairs(alignment.head_rows[links], alignment.term_rows[links]))
    edge_rows = decode_pairs(edge_codes)
    rows = np.flatnonzero(build_membership_mask(edge_rows, alignment.row_count))
    edge_nodes = build_index_map(rows, alignment.row_count)[edge_rows]
    nodes, neighbours = edge_nodes.ravel(), edge_nodes[::-1].ravel()
    graph = CsrMatrix.from_coo(nodes, neighbours, 0.5 / np.bincount(nodes)[nodes], len(rows))
    anchor_weights = np.full(len(rows), 0.5, np.float32)
    fitted_rows = average_neighbours(
        graph, method_input.get_unit_rows(rows), anchor_weights, epochs
    )
    vectors = method_input.copy_to_output(rows, set_norms(fitted_rows, method_input.norms[rows]))
    return MethodResult(vectors, links, np.empty(0, np.int32), vectors[:0])


def fit_gensense(
    method_input: MethodInput,
    *,
    epochs: int = 10,
    relations: Iterable[str] = ("synonym", "similar", "broader", "antonym"),
) -> MethodResult:
    """Lee et al. 2018: Faruqui's update over senses, with the vectors of antonyms negated."""
    alignment, link_columns = method_input.alignment, method_input.alignment.lexicon.links
    links = select_nonzero_links(alignment, Relation.parse_names(relations), incidental=True)
    links = require_links(links, "links")
    sense_count = len(alignment.sense_rows)
    senses = np.flatnonzero(build_membership_mask(link_columns.sense[links], sense_count))
    sense_to_node = build_index_map(senses, sense_count)
    nodes = sense_to_node[link_columns.sense[links]]
    neighbours = sense_to_node[link_columns.target[links]]
    # A term with no target sense becomes a node without edges, fixed at the word's vector.
    is_word = neighbours < 0
    word_rows, word_indices = np.unique(alignment.term_rows[links[is_word]], return_inverse=True)
    neighbours[is_word] = len(senses) + word_indices
    rows = np.r_[alignment.sense_rows[senses], word_rows]

    weights = link_columns.weight[links]
    weight_sums = np.bincount(nodes, weights)[nodes]
    edge_weights = 0.5 * alignment.get_link_signs(links) * weights / weight_sums
    graph = CsrMatrix.from_coo(nodes, neighbours, edge_weights, len(rows))
    anchor_weights = np.where(np.arange(len(rows)) < len(senses), 0.5, 1).astype(np.float32)
    fitted_rows = average_neighbours(
        graph, method_input.get_unit_rows(rows), anchor_weights, epochs
    )
    sense_vectors = set_norms(fitted_rows, method_input.norms[rows])[: len(senses)]
    return MethodResult(method_input.copy_to_output(), links, senses, sense_vectors)


def average_neighbours(
    graph: CsrMatrix, initial_rows: Floats, anchor_weights: Floats, epochs: int
) -> Floats:
    """Iterate x = anchor_weights (n,) * initial_rows (n, d) + graph (n, n) @ x, in float32."""

    def update_block(block: slice, previous_rows: Floats, out: Floats) -> None:
        np.multiply(initial_rows[block], anchor_weights[block, None], out=out[block])
        graph.add_weighted_rows(out[block], previous_rows, block)

    epochs = validation.validate_integer("epochs", epochs)
    return run_passes(update_block, initial_rows, epochs, "Averaging")
