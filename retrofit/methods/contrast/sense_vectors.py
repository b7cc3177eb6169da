"""A sense vector is its headword plus what distinguishes its terms from the other senses' terms.

terms = unit(weighted sum of the sense's terms)
sense = unit(headword + term weight * (terms - centering weight * mean of the word's `terms`))
"""

from collections.abc import Iterable

import numpy as np

from retrofit import _inner
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.linguistics.phrases import PhraseExpansion
from retrofit.methods.contrast.constraint_graph import compute_link_weights
from retrofit.methods.interface import MethodInput
from retrofit.numeric.arrays import Floats, Ints, build_indptr, mark_run_starts
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.parallel import run_blocks

# Derived words such as "banker" are close to the headword, and make its senses less distinct.
_EXCLUDED_RELATIONS = (*ANTONYM_RELATIONS, Relation.DERIVED)
# Relative to the word graph. A broader term is often generic, and shared by unrelated senses.
# A thesaurus's similar terms are sometimes attached to the wrong sense.
_RELATION_FACTORS = {Relation.SIMILAR: 0.5, Relation.BROADER: 0.5, Relation.NARROWER: 1.5}
_TERM_WEIGHT = 1.4  # Relative to 1 for the headword. Lower weights make senses less distinct.
_SENSE_COUNT_POWER = -0.15  # Otherwise MaxSim is biased toward words with many senses.
_CENTERING_WEIGHT = 0.75
_WORDS_PER_BLOCK = 256


def assemble_senses(
    method_input: MethodInput, vectors: Floats, selected_relations: Iterable[Relation]
) -> tuple[Ints, Floats]:
    """Return every sense's index (senses,) and float32 vector (senses, d)."""
    term_matrix = _build_term_matrix(method_input, selected_relations)
    heads = method_input.alignment.sense_rows
    word_indptr = np.r_[np.flatnonzero(mark_run_starts(heads)), len(heads)]
    sense_counts = np.diff(word_indptr)
    word_indices = np.arange(len(sense_counts), dtype=np.int32).repeat(sense_counts)
    counts = sense_counts[word_indices].astype(np.float32)
    has_terms = np.diff(term_matrix.indptr) > 0
    diagonal = np.arange(len(heads) + 1)
    head_weights = method_input.inverse_norms[heads] / (_TERM_WEIGHT * counts**_SENSE_COUNT_POWER)
    head_matrix = CsrMatrix(diagonal, heads, head_weights)
    mean_matrix = CsrMatrix(word_indptr, np.arange(len(heads), dtype=np.int32), 1 / counts)
    # Its columns index the means of one block. A sense without terms equals its headword.
    centering_matrix = CsrMatrix(
        diagonal, word_indices % _WORDS_PER_BLOCK, np.float32(-_CENTERING_WEIGHT) * has_terms
    )
    senses = np.zeros((len(heads), vectors.shape[1]), np.float32)

    def process_block(words: slice) -> None:
        block = slice(word_indptr[words.start], word_indptr[words.stop])
        _inner.set_norms(term_matrix.add_weighted_rows(senses[block], vectors, block))
        means = np.zeros((words.stop - words.start, vectors.shape[1]), np.float32)
        mean_matrix.add_weighted_rows(means, senses, words)
        centering_matrix.add_weighted_rows(senses[block], means, block)
        head_matrix.add_weighted_rows(senses[block], vectors, block)
        _inner.set_norms(senses[block], method_input.norms[heads[block]])

    run_blocks(process_block, len(sense_counts), _WORDS_PER_BLOCK)
    return np.arange(len(heads)), senses


def _build_term_matrix(method_input: MethodInput, relations: Iterable[Relation]) -> CsrMatrix:
    """Return the weights (senses, table rows) of each sense's terms, divided by their norms."""
    alignment = method_input.alignment
    columns = alignment.lexicon.links
    links = np.flatnonzero(columns.has_relation(set(relations).difference(_EXCLUDED_RELATIONS)))
    factors = np.array([_RELATION_FACTORS.get(relation, 1) for relation in Relation], np.float32)
    link_weights = compute_link_weights(alignment, links) * factors[columns.relation[links]]
    terms = PhraseExpansion.build(alignment.lexicon.words, alignment.rows, alignment.matcher.index)
    link_indices, rows, part_weights = terms.expand(columns.term[links], alignment.head_rows[links])
    weights = link_weights[link_indices] * part_weights * method_input.inverse_norms[rows]
    indptr = build_indptr(columns.sense[links[link_indices]], len(alignment.sense_rows))
    return CsrMatrix(indptr, rows, weights)
