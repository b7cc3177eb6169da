"""The senses that a token can have: the fit's, and WordNet's for phrases without a row."""

from functools import cached_property
from typing import Any

import numpy as np

from retrofit.lexicon import bundled
from retrofit.lexicon.base import BaseLexicon
from retrofit.linguistics.normalization import fold_word
from retrofit.model.fit_result import FitResult
from retrofit.model.keys import format_sense_key
from retrofit.model.sense import Sense
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    build_index_map,
    enumerate_runs,
    look_up_indices,
)
from retrofit.numeric.row_operations import normalize_rows
from retrofit.wsd.descriptions import build_descriptions, create_fitted_sense


class SenseInventory:
    """Sense n is sense n of `fit.lexicon`. If that includes WordNet, all WordNet's follow."""

    def __init__(self, fit: FitResult, key_to_row: dict[Any, int]) -> None:
        self.fit, self._key_to_row = fit, key_to_row
        lexicon = fit.lexicon
        self.fit_count = len(lexicon.senses)
        self.vector_indices = build_index_map(fit.senses, self.fit_count)
        self.wordnet: BaseLexicon | None = None
        self.senses = lexicon.senses
        self.wordnet_senses = np.full(self.fit_count, -1, np.int32)  # each sense's index there
        if layers := bundled.find_wordnet_layers(lexicon):
            self.wordnet = wordnet = bundled.load_wordnet()
            self.senses += wordnet.senses
            own_senses = _match_wordnet_senses(lexicon, wordnet, layers)
            self.wordnet_senses = np.r_[own_senses, np.arange(len(wordnet.senses), dtype=np.int32)]

    def get_row_senses(self, row: int) -> list[int]:
        """The senses with a vector, or all of them after a method that computes none."""
        if len(self.fit.senses):
            indices = self.fit.get_sense_range(row)
            return self.fit.senses[indices.start : indices.stop].tolist()
        return self._senses_by_row.get(row, [])

    def get_phrase_senses(self, phrase: str) -> list[int]:
        """WordNet's senses of a multiword or hyphenated lemma, in any case and spelling."""
        if self.wordnet is None:
            return []
        indptr, heads = self.wordnet.sense_indptr, self.wordnet_phrases.get(fold_word(phrase), ())
        return [self.fit_count + n for head in heads for n in range(*indptr[head : head + 2])]

    @cached_property
    def wordnet_phrases(self) -> dict[str, list[int]]:
        """WordNet's word indices for each folded phrase."""
        phrases: dict[str, list[int]] = {}
        for index, word in enumerate(self.wordnet.words if self.wordnet else ()):
            if " " in word or "-" in word:
                phrases.setdefault(word.lower().replace("-", " "), []).append(index)
        return phrases

    def get_headword(self, sense: int) -> str:
        lexicon, index = self._locate(sense)
        return lexicon.words[lexicon.senses.head[index]]

    def get_key(self, sense: int) -> str:
        lexicon, index = self._locate(sense)
        head, vector_index = lexicon.senses.head[index], self._get_vector_index(sense)
        prefix = lexicon.words[head] if vector_index < 0 else self.fit.key_prefixes[vector_index]
        return format_sense_key(prefix, index - lexicon.sense_indptr[head])

    def get_vector(self, sense: int, vectors: Floats) -> Floats:
        """The sense's vector (d,), or else the mean direction of its words in `vectors`."""
        if (vector_index := self._get_vector_index(sense)) >= 0:
            return self.fit.sense_vectors[vector_index]
        lexicon, index = self._locate(sense)
        words = [*self.get_headword(sense).split(), *lexicon.list_attracting_terms(index)]
        rows = look_up_indices(self._key_to_row, words)
        return normalize_rows(normalize_rows(vectors[rows[rows >= 0]]).sum(axis=0))

    def create_sense(self, sense: int, vectors: Any) -> Sense:
        """`vectors` returns the word vectors. It is called only for a sense without a vector."""
        if (vector_index := self._get_vector_index(sense)) >= 0:
            return create_fitted_sense(self.fit, vector_index)
        lexicon, index = self._locate(sense)
        head = lexicon.senses.head[index]
        counts = lexicon.smoothed_counts
        prior = counts[index] / counts[slice(*lexicon.sense_indptr[head : head + 2])].sum()
        vector = self.get_vector(sense, vectors())
        heads = [head]
        if lexicon is self.wordnet:
            heads = sorted({head, *self.wordnet_phrases.get(fold_word(lexicon.words[head]), ())})

        def describe_sense() -> str:
            return build_descriptions(lexicon, heads)[index]

        key = self.get_key(sense)
        return Sense.from_lexicon(lexicon, index, key, float(prior), vector, describe_sense)

    def _get_vector_index(self, sense: int) -> int:
        return int(self.vector_indices[min(sense, self.fit_count)])

    def _locate(self, sense: int) -> tuple[BaseLexicon, int]:
        if self.wordnet is None or sense < self.fit_count:
            return self.fit.lexicon, sense
        return self.wordnet, sense - self.fit_count

    @cached_property
    def _senses_by_row(self) -> dict[int, list[int]]:
        senses_by_row: dict[int, list[int]] = {}
        for sense, row in enumerate(self.fit.rows[self.fit.lexicon.senses.head].tolist()):
            senses_by_row.setdefault(row, []).append(sense)
        return senses_by_row


def _match_wordnet_senses(lexicon: BaseLexicon, wordnet: BaseLexicon, layers: list[int]) -> Ints:
    """Return each sense's index (senses,) in `wordnet`, or -1."""
    selected = np.flatnonzero(np.isin(lexicon.senses.layer, layers))
    senses = lexicon.senses[selected]
    heads = look_up_indices(wordnet.word_index, lexicon.words)[senses.head]
    numbers = enumerate_runs(senses.head.astype(np.int64) << 32 | senses.layer)
    indices = np.minimum(wordnet.sense_indptr[heads] + numbers, len(wordnet.senses) - 1)
    matches = np.full(len(lexicon.senses), -1, np.int32)
    matches[selected] = np.where(wordnet.senses.id[indices] == senses.id, indices, -1)
    return matches
