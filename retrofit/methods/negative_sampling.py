"""NS-sv and NS-sv-sum (Zhang, Schneider-Kamp and Zimek 2020)."""

from dataclasses import dataclass

import numpy as np

from retrofit.lexicon.schema import Relation
from retrofit.methods.interface import MethodInput, MethodResult, require_links
from retrofit.methods.link_selection import select_nonzero_links
from retrofit.methods.sampling_schedule import TrainingOptions, partition_senses, train_vectors
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    build_index_map,
    build_membership_mask,
    mark_run_starts,
)
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import gather_rows
from retrofit.utils import validation

# Including Relation.BROADER collapses the space within 100 epochs.
_POSITIVE_RELATIONS = (Relation.SYNONYM, Relation.SIMILAR)


def fit_ns_sv(
    method_input: MethodInput,
    *,
    epochs: int = 100,
    learning_rate: float = 1.0,
    unknown_weight: float = 0.5,
    add_unknown: bool = False,
    exact: bool = False,
) -> MethodResult:
    """Train each synonym to predict its headword, with the antonyms as negative samples."""
    options = TrainingOptions(False, epochs, learning_rate, exact)
    return _fit_vectors(method_input, options, unknown_weight, add_unknown)


def fit_ns_sv_sum(
    method_input: MethodInput,
    *,
    epochs: int = 10,
    learning_rate: float = 1.0,
    unknown_weight: float = 0.5,
    add_unknown: bool = False,
    exact: bool = False,
) -> MethodResult:
    """Train as NS-sv does, with the sum of a sense's synonyms as the input."""
    options = TrainingOptions(True, epochs, learning_rate, exact)
    return _fit_vectors(method_input, options, unknown_weight, add_unknown)


@dataclass(frozen=True)
class TrainingData:
    """The trainable vectors, and one CSR row for each sense that indexes into them."""

    links: Ints
    senses: Ints
    table_rows: Ints  # (k,) table rows of the synonyms that are in the vocabulary.
    unknown_words: Ints  # (u,) lexicon word indices of the other synonyms.
    rows: Floats  # (k + u, d) vectors of `table_rows`, then of `unknown_words`.
    target_rows: Ints  # The table rows that initialise theta.
    synonyms: CsrMatrix  # Indexes `rows`.
    trained_synonyms: CsrMatrix  # `synonyms` without proper names and function words.
    targets: CsrMatrix  # Indexes `target_rows`: the headword, then the antonyms.


def build_training_data(method_input: MethodInput, unknown_weight: float = 0.5) -> TrainingData:
    alignment, links = method_input.alignment, method_input.alignment.lexicon.links
    is_self_link = alignment.term_rows == alignment.head_rows
    is_positive = links.has_relation(_POSITIVE_RELATIONS) & (links.weight > 0)
    positive_links = np.flatnonzero(is_positive & ~is_self_link)  # Includes unknown terms.
    is_trained = ~alignment.is_incidental[positive_links]
    require_links(positive_links[is_trained], "synonyms")
    positive_senses = links.sense[positive_links]
    senses = positive_senses[mark_run_starts(positive_senses)]
    sense_index_map = build_index_map(senses, len(alignment.sense_rows))

    term_rows = alignment.term_rows[positive_links]
    is_unknown = term_rows < 0
    unknown_links = positive_links[is_unknown]
    table_rows = np.flatnonzero(build_membership_mask(term_rows, alignment.row_count))
    unknown_words, first_indices, unknown_indices = np.unique(
        links.term[unknown_links], return_index=True, return_inverse=True
    )
    term_indices = build_index_map(table_rows, alignment.row_count)[term_rows]
    term_indices[is_unknown] = len(table_rows) + unknown_indices

    # Equation 14: initialise an unknown synonym as a blend of noise and its first headword.
    first_head_rows = alignment.head_rows[unknown_links[first_indices]]
    rows = gather_rows(method_input.source, np.r_[table_rows, first_head_rows])
    unknown_vectors = rows[len(table_rows) :]
    noise = (method_input.rng.random(unknown_vectors.shape, np.float32) - 0.5) / rows.shape[1]
    unknown_vectors[:] = unknown_weight * noise + (1 - unknown_weight) * unknown_vectors

    negative_links = select_nonzero_links(alignment, [Relation.ANTONYM])
    negative_links = negative_links[sense_index_map[links.sense[negative_links]] >= 0]
    target_rows = np.r_[alignment.sense_rows[senses], alignment.term_rows[negative_links]]
    target_senses = np.r_[np.arange(len(senses)), sense_index_map[links.sense[negative_links]]]
    is_target = build_membership_mask(target_rows, alignment.row_count)
    target_indices = build_index_map(is_target, alignment.row_count)[target_rows]
    sense_indices = sense_index_map[positive_senses]
    return TrainingData(
        links=np.r_[positive_links[is_trained], negative_links],
        senses=senses,
        table_rows=table_rows,
        unknown_words=unknown_words,
        rows=rows,
        target_rows=np.flatnonzero(is_target),
        synonyms=CsrMatrix.from_coo(sense_indices, term_indices, 1, len(senses)),
        trained_synonyms=CsrMatrix.from_coo(
            sense_indices[is_trained], term_indices[is_trained], 1, len(senses)
        ),
        targets=CsrMatrix.from_coo(target_senses, target_indices, 1, len(senses)),
    )


def _fit_vectors(
    method_input: MethodInput, options: TrainingOptions, unknown_weight: float, add_unknown: bool
) -> MethodResult:
    add_unknown = validation.validate_boolean("add_unknown", add_unknown)
    unknown_weight = validation.validate_number("unknown_weight", unknown_weight, 0, 1)
    data = build_training_data(method_input, unknown_weight)
    partitions = partition_senses(data.trained_synonyms, data.targets, method_input.rng)
    theta = gather_rows(method_input.source, data.target_rows)
    train_vectors(data.rows, theta, data.trained_synonyms, data.targets, partitions, options)
    del theta  # Free it before the output is written, to lower the peak memory.

    known_vectors, unknown_vectors = np.split(data.rows, [len(data.table_rows)])
    vectors = method_input.copy_to_output(data.table_rows, known_vectors)
    # Equation 13: a sense vector is the sum of its headword and its synonyms.
    head_vectors = gather_rows(vectors, method_input.alignment.sense_rows[data.senses])
    sense_vectors = data.synonyms.multiply(data.rows, head_vectors)
    new_words = {}
    if add_unknown:
        new_words = dict(zip(data.unknown_words.tolist(), unknown_vectors, strict=True))
    return MethodResult(
        vectors, data.links, data.senses, sense_vectors, word_is_sense=True, new_words=new_words
    )
