"""Disambiguates one word in a context, or every token of many sentences."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress
from operator import itemgetter
from typing import Any

import numpy as np

from retrofit.errors import UnknownWordError
from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.tokenization import WordOccurrence
from retrofit.model.fit_result import FitResult
from retrofit.numeric.arrays import Floats, Ints
from retrofit.numeric.parallel import run_blocks
from retrofit.wsd.corpus_statistics import CorpusStatistics, load_statistics
from retrofit.wsd.inventory import SenseInventory
from retrofit.wsd.lemmatizer import Lemmatizer
from retrofit.wsd.phrase_matcher import PhraseMatcher
from retrofit.wsd.scorer import SENTENCE_RADIUS, Passage, Scorer
from retrofit.wsd.token_cache import TokenCache
from retrofit.wsd.tokens import TaggedToken, Token

type Sentences = Sequence[Sequence[str]]


class Disambiguator:
    """A sense is an index into `inventory`. `key_to_row` indexes the word vectors."""

    def __init__(
        self, fit: FitResult, key_to_row: dict[Any, int], statistics: CorpusStatistics | None = None
    ) -> None:
        self.fit, self.inventory = fit, SenseInventory(fit, key_to_row)
        self.lemmatizer = Lemmatizer(self.inventory, key_to_row)
        if statistics is None and self.lemmatizer.is_english:
            statistics = load_statistics()
        self._statistics = statistics
        self.token_cache = TokenCache(self.inventory, self.lemmatizer, statistics)
        self.scorer = Scorer(self.token_cache.topics, statistics)
        self._keys = np.full(len(self.inventory.senses) + 1, None)  # Filled on first use.
        self._has_key = np.arange(len(self._keys)) == len(self._keys) - 1  # Index -1 stays None.

    def compute_probabilities(
        self, occurrence: WordOccurrence, before: Sentences = (), after: Sentences = ()
    ) -> tuple[Ints, Floats]:
        """The candidate senses of `occurrence` and their probabilities, both (candidate_count,)."""
        tokens: list[Token] = list(occurrence.context or ())
        span = self.find_span(occurrence)
        start, stop = span or (0, 0)
        text = " ".join((occurrence.context or [])[start:stop])
        tokens[start:stop] = [TaggedToken(text, occurrence.word, occurrence.pos, is_query=True)]
        before, after = before[-SENTENCE_RADIUS:], after[:SENTENCE_RADIUS]
        sentences = [*before, tokens, *after]
        encoded = self.token_cache.encode(chain.from_iterable(sentences))
        passage = self.scorer.create_passage(encoded, _build_offsets(sentences), True, bool(span))
        position = passage.indptr[len(before)] + start
        if encoded.tokens[position]["start"] == encoded.tokens[position]["stop"]:
            if self.lemmatizer.find_row(occurrence.word) < 0:
                raise UnknownWordError.for_key(occurrence.word)
            return np.empty(0, np.int32), np.empty(0, np.float32)
        return self.scorer.compute_probabilities(passage, np.array([position]))[:2]

    def find_span(self, occurrence: WordOccurrence) -> tuple[int, int] | None:
        """The tokens of the context that are the word, in any case or inflection."""
        tokens, word = occurrence.context or [], fold_word(occurrence.word)
        position = occurrence.position
        starts = range(len(tokens)) if position is None else [position]
        lengths = dict.fromkeys([len(word.split()), 1])
        spans = [(n, n + length) for length in lengths for n in starts if n + length <= len(tokens)]
        texts = [" ".join(tokens[start:stop]) for start, stop in spans]
        for span, text in zip(spans, texts, strict=True):
            if fold_word(text) == word:
                return span
        senses = self.lemmatizer.find_exact_senses(occurrence.word).keys()
        for span, text in zip(spans, texts, strict=True):
            if senses & self.lemmatizer.find_senses(text).keys():
                return span
        return None if position is None else (position, position + 1)

    def tag_sentences(
        self, sentences: Sequence[Sequence[Token]], is_document: bool, merges_phrases: bool
    ) -> tuple[list[str | None], Floats]:
        """Each token's best sense key or None, and its probability, over all the sentences."""
        tokens, indptr = list(chain.from_iterable(sentences)), _build_offsets(sentences)
        is_start = np.ones(len(tokens), bool)
        if merges_phrases:
            self._merge_phrases(tokens, indptr, is_start)
            tokens = list(compress(tokens, is_start.tolist()))
        merged_offsets = np.cumulative_sum(is_start, include_initial=True)
        encoded = self.token_cache.encode(tokens)
        passage = self.scorer.create_passage(encoded, merged_offsets[indptr], is_document)
        senses, probabilities = self._select_best_senses(passage)
        for sense in np.unique(senses[~self._has_key[senses]]).tolist():
            self._keys[sense], self._has_key[sense] = self.inventory.get_key(sense), True
        merged_indices = merged_offsets[1:] - 1
        return self._keys[senses[merged_indices]].tolist(), probabilities[merged_indices]

    def _select_best_senses(self, passage: Passage) -> tuple[Ints, Floats]:
        tokens = passage.text.tokens
        counts = tokens["stop"] - tokens["start"]
        first_senses = passage.text.candidates["sense"].take(tokens["start"], mode="clip")
        best_senses = np.where(counts > 0, first_senses, -1)
        best_probabilities = (counts > 0).astype(np.float32)
        ambiguous_positions = np.flatnonzero(counts > 1)
        # Equal tokens run consecutively, so that their senses' data stays in the CPU's cache.
        ambiguous_positions = ambiguous_positions[tokens["start"][ambiguous_positions].argsort()]

        def process_block(block: slice) -> None:
            positions = ambiguous_positions[block]
            senses, probabilities, offsets = self.scorer.compute_probabilities(passage, positions)
            best_probabilities[positions] = maxima = np.maximum.reduceat(probabilities, offsets)
            best = np.flatnonzero(probabilities == maxima.repeat(counts[positions]))
            best_senses[positions] = senses[best[best.searchsorted(offsets)]]

        run_blocks(process_block, len(ambiguous_positions), label="Tagging")
        return best_senses, best_probabilities

    def _merge_phrases(self, tokens: list[Token], indptr: Ints, is_start: Any) -> None:
        """Put each phrase in its first token's position, and clear `is_start` for the others."""
        texts: list[Any] = tokens
        if tokens and isinstance(tokens[0], TaggedToken):  # Then they all are.
            texts = list(map(itemgetter(0), tokens))
        for start, stop in list(self._phrase_matcher.find_spans(texts, indptr.tolist())):
            tokens[start] = " ".join(texts[start:stop])
            is_start[start + 1 : stop] = False

    @cached_property
    def _phrase_matcher(self) -> PhraseMatcher:
        lexicon, inventory = self.fit.lexicon, self.inventory
        heads = np.unique(lexicon.senses.head[inventory.wordnet_senses[: inventory.fit_count] < 0])
        phrases = [
            word for head in heads.tolist() if " " in (word := fold_word(lexicon.words[head]))
        ]
        if self._statistics:
            is_literal = self._statistics.is_literal.tolist()
            phrases += [
                phrase
                for phrase, words in inventory.wordnet_phrases.items()
                if not all(is_literal[word] for word in words)
            ]
        return PhraseMatcher(phrases, self.lemmatizer)


def _build_offsets(sentences: Sequence[Sequence[Token]]) -> Ints:
    return np.cumulative_sum(np.fromiter(map(len, sentences), np.int64), include_initial=True)
