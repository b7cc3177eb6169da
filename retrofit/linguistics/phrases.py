"""Expands an out-of-vocabulary phrase, such as "financial institution", into its tokens."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    as_object_array,
    build_indptr,
    concatenate_ranges,
    look_up_indices,
)


@dataclass(frozen=True)
class PhraseExpansion:
    """A CSR mapping from each lexicon word to its table row, or else to the rows of its tokens."""

    indptr: Ints  # int64 (word count + 1,)
    rows: Ints
    weights: Floats  # 1 for a word's own row, otherwise 1 / token count.

    @staticmethod
    def build(words: list[str], word_rows: Ints, key_to_row: dict[Any, int]) -> "PhraseExpansion":
        """Expand the `words` whose entry in `word_rows` (n,) is -1, omitting function words."""
        known_indices = np.flatnonzero(word_rows >= 0)
        phrase_indices = np.flatnonzero(word_rows < 0)
        phrases = as_object_array(words)[phrase_indices].tolist()
        token_counts = np.fromiter(map(str.count, phrases, repeat(" ")), np.int64, len(phrases)) + 1
        tokens = " ".join(phrases).split(" ")[: token_counts.sum()]
        token_rows = look_up_indices(key_to_row, tokens)
        function_word_rows = look_up_indices(key_to_row, list(FUNCTION_WORDS))
        is_content_word = (token_rows >= 0) & ~np.isin(token_rows, function_word_rows)

        word_indices = np.r_[known_indices, phrase_indices.repeat(token_counts)[is_content_word]]
        rows = np.r_[word_rows[known_indices], token_rows[is_content_word]]
        token_weights = (1 / token_counts).repeat(token_counts)[is_content_word]
        weights = np.r_[np.ones(len(known_indices)), token_weights].astype(np.float32)
        order = np.argsort(word_indices, kind="stable")
        return PhraseExpansion(build_indptr(word_indices, len(words)), rows[order], weights[order])

    def expand(self, terms: Ints, head_rows: Ints) -> tuple[Ints, Ints, Floats]:
        """Return (index into `terms`, table row, weight) as parallel 1-D arrays.

        `terms` (k,) holds word indices and `head_rows` (k,) the rows of their headwords. Those
        rows are omitted: "bank" in "bank building" does not distinguish the senses of "bank".
        """
        starts, stops = self.indptr[terms], self.indptr[terms + 1]
        entries = concatenate_ranges(starts, stops)
        term_indices = np.arange(len(terms)).repeat(stops - starts)
        is_selected = self.rows[entries] != head_rows[term_indices]
        entries = entries[is_selected]
        return term_indices[is_selected], self.rows[entries], self.weights[entries]
