"""Finds the WordNet words that an encoder represents by their spelling, not their meaning."""

import numpy as np

from retrofit.lexicon.bundled import load_wordnet
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Floats, Ints, Mask, look_up_indices
from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex
from retrofit.numeric.row_operations import normalize_rows

_NEIGHBOUR_COUNT = 30


def mark_spelling_matches(table: EmbeddingTable, prefix_rows: Ints, token_count: int) -> Mask:
    """Return a mask (n,) of the rows such as "catalpa", which is near "cat" only by spelling.

    The first `token_count` rows are whole-word tokens. `prefix_rows` (n,) has the row of each
    other word's first token, or -1. A word is marked if it is nearer to that token than are both
    the token's 30th nearest token and, to the word, every token that WordNet links to it. A word
    with a corpus frequency in WordNet is common, so it is never marked.
    """
    vectors, wordnet = normalize_rows(table.vectors), load_wordnet()
    words = [word.lower() for word in wordnet.words] if table.lowercase_keys else wordnet.words
    word_rows = look_up_indices(table.index, words)
    sense_rows = word_rows[wordnet.senses.head]
    is_candidate = (prefix_rows >= 0) & (np.arange(len(vectors)) >= token_count)
    is_candidate[sense_rows[(sense_rows >= 0) & (wordnet.senses.frequency > 0)]] = False
    rows = np.flatnonzero(is_candidate)
    if not len(rows):
        return is_candidate

    prefixes, prefix_indices = np.unique(prefix_rows[rows], return_inverse=True)
    search_index = NearestNeighbourIndex(vectors[:token_count])
    _, cosines = search_index.search(vectors[prefixes], _NEIGHBOUR_COUNT + 1)
    thresholds = np.zeros(len(vectors), np.float32)
    thresholds[rows] = cosines[prefix_indices, -1]

    heads, terms = sense_rows[wordnet.links.sense], word_rows[wordnet.links.term]
    is_used = (heads >= 0) & is_candidate[heads] & (terms >= 0) & (terms < token_count)
    heads, terms = heads[is_used], terms[is_used]
    np.maximum.at(thresholds, heads, _compute_cosines(vectors, heads, terms))

    is_candidate[rows] = _compute_cosines(vectors, rows, prefix_rows[rows]) > thresholds[rows]
    return is_candidate


def _compute_cosines(unit_vectors: Floats, first_rows: Ints, second_rows: Ints) -> Floats:
    return np.einsum("ij,ij->i", unit_vectors[first_rows], unit_vectors[second_rows])
