"""Encodes tokens as records for the scoring loop, and analyses each distinct token only once."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.normalization import fold_word
from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import compute_pair_dots
from retrofit.wsd.corpus_statistics import CorpusStatistics
from retrofit.wsd.features import STATIC_FEATURES, CandidateBatch, SenseAttributes
from retrofit.wsd.inventory import SenseInventory
from retrofit.wsd.lemmatizer import Lemmatizer
from retrofit.wsd.sense_graph import SenseGraph
from retrofit.wsd.tokens import NO_SENSE_TAG, TaggedToken, Token
from retrofit.wsd.topic_vectors import TopicVectors

# These match the structs of _scoring.pyx.
_TOKEN_DTYPE = np.dtype(
    [("vector", "i4"), ("weight", "f4"), ("word", "i4"), ("start", "i4"), ("stop", "i4")]
)
_CANDIDATE_DTYPE = np.dtype(
    [*((name, "i4") for name in ("sense", "vector", "synset", "lexfile", "pos")), ("share", "f4")]
)
_MAX_CACHED_TOKENS = 1_000_000
_UNSEEN_IDF = 1.24
_HALF_WEIGHT_RANK = 500  # Without statistics, the frequency rank at which a word's weight is 0.5.


@dataclass(frozen=True)
class EncodedTokens:
    tokens: NDArray[Any]  # (token_count,) records
    candidates: NDArray[Any]  # records, which `tokens` indexes
    static_features: Floats  # (candidates, STATIC_FEATURES)


class _DynamicArray:
    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.buffer, self.size = np.empty(1024, dtype), 0

    def extend(self, records: NDArray[Any]) -> None:
        start, self.size = self.size, self.size + len(records)
        if self.size > len(self.buffer):
            self.buffer = np.resize(self.buffer, (2 * self.size, *self.buffer.shape[1:]))
        self.buffer[start : self.size] = records


class TokenCache(dict[Token, int]):
    """Maps a token to the index of its record. New records are computed in batches."""

    _pending: list[TaggedToken]
    _tokens: _DynamicArray
    _candidates: _DynamicArray

    def __init__(
        self, inventory: SenseInventory, lemmatizer: Lemmatizer, statistics: CorpusStatistics | None
    ) -> None:
        self._inventory, self._lemmatizer, self._statistics = inventory, lemmatizer, statistics
        self._attributes = SenseAttributes(inventory, statistics)
        self.graph = SenseGraph.build(inventory, statistics, lemmatizer.key_to_row, self._weigh)
        self.topics = TopicVectors(inventory.fit, self.graph)
        self._lock = threading.Lock()
        self._reset()

    def encode(self, tokens: Iterable[Token]) -> EncodedTokens:
        with self._lock:
            if len(self) > _MAX_CACHED_TOKENS:
                self._reset()
            try:
                indices = np.fromiter(map(self.__getitem__, tokens), np.int32)
                if self._pending:
                    self._analyse_pending()
            except BaseException:
                self._reset()  # The pending tokens have indices but no records.
                raise
            records = self._tokens.buffer.take(indices)
            return EncodedTokens(records, self._candidates.buffer, self._static_features.buffer)

    def __missing__(self, token: Token) -> int:
        self._pending.append(TaggedToken(token, None, None) if isinstance(token, str) else token)
        index = self[token] = len(self)
        return index

    def _analyse_pending(self) -> None:
        tokens, self._pending = self._pending, []
        candidates = list(map(self._find_candidates, tokens))
        counts = np.fromiter(map(len, candidates), np.int32)
        rows, weights = np.array([self._weigh(token.text) for token in tokens]).T
        word_index = self._statistics.word_index if self._statistics else {}
        records = np.empty(len(tokens), _TOKEN_DTYPE)
        records["vector"] = np.where(
            rows < 0, -1, self.topics.words.load_slots(rows.clip(0).astype(int))
        )
        records["weight"] = weights
        records["word"] = [word_index.get(token.text.lower(), -1) for token in tokens]
        records["stop"] = self._candidates.size + counts.cumsum()
        records["start"] = records["stop"] - counts
        self._tokens.extend(records)
        if not counts.any():
            return
        senses = [sense for shares in candidates for sense in shares]
        token_indices = np.arange(len(tokens)).repeat(counts)
        headwords = list(map(self._inventory.get_headword, senses))
        batch = CandidateBatch(
            token_indices,
            np.array(senses),
            np.array([share for shares in candidates for share in shares.values()], np.float32),
            records["word"][token_indices],
            np.array([token.text[:1].isupper() for token in tokens])[token_indices],
            np.array([headword[:1].isupper() for headword in headwords]),
        )
        self._append_candidates(batch)

    def _append_candidates(self, batch: CandidateBatch) -> None:
        attributes, inventory, topics = self._attributes, self._inventory, self.topics
        records = np.empty(len(batch), _CANDIDATE_DTYPE)
        records["sense"] = senses = batch.sense
        records["vector"] = topics.nodes.load_slots(self.graph.nodes[senses])
        records["synset"], records["pos"] = attributes.synsets[senses], attributes.pos[senses]
        records["lexfile"] = attributes.lexfiles[senses]
        counts = attributes.occurrence_counts[senses]
        records["share"] = counts / (np.bincount(batch.token, counts)[batch.token] + 1e-9)

        has_row = senses < inventory.fit_count
        head_rows = inventory.fit.rows[inventory.senses.head[senses * has_row]]
        head_vectors = topics.words.load_slots(head_rows.clip(0))
        cosines = compute_pair_dots(
            topics.words.vectors, head_vectors, topics.nodes.vectors, records["vector"]
        )
        self._candidates.extend(records)
        self._static_features.extend(attributes.compute_static_features(batch, cosines * has_row))

    def _find_candidates(self, token: TaggedToken) -> dict[int, float]:
        lemmatizer = self._lemmatizer
        text, lemma, pos, is_query = token
        if pos == NO_SENSE_TAG or (not (pos or is_query) and self._is_skipped(text)):
            return {}
        if lemma is None:
            candidates = lemmatizer.find_senses(text)
            return lemmatizer.select_pos(candidates, pos) or candidates
        exact = lemmatizer.find_exact_senses(lemma)
        if text[:1].isupper():
            exact |= lemmatizer.find_exact_senses(lemma.title())
        candidates = lemmatizer.find_senses(lemma) | exact
        # A word with a part of speech is most likely a lemma, but verbs such as "saw" are not.
        may_be_inflected = is_query and pos in (None, "v") and fold_word(text) == fold_word(lemma)
        preferred = {} if may_be_inflected else lemmatizer.select_pos(exact, pos)
        return preferred or lemmatizer.select_pos(candidates, pos) or candidates

    def _is_skipped(self, token: str) -> bool:
        """Whether `token` is a function word, whose listed senses are seldom meant."""
        statistics, word = self._statistics, token.lower()
        if statistics is None or word not in FUNCTION_WORDS:
            return False
        index = statistics.word_index.get(word, len(statistics.has_senses))
        return not statistics.has_senses[index : index + 1].any()

    def _weigh(self, token: str) -> tuple[int, float]:
        """The row of the token, or else of its last word, or -1; and its weight in a topic."""
        lemmatizer = self._lemmatizer
        if (row := lemmatizer.find_row(token)) < 0:
            words = [word for word in fold_word(token).split() if word not in FUNCTION_WORDS]
            return self._weigh(words[-1]) if words and " " in fold_word(token) else (-1, 0)
        if token.lower() in FUNCTION_WORDS or not any(map(str.isalnum, token)):
            return row, 0
        if statistics := self._statistics:
            word = statistics.word_index.get(token.lower())
            return row, _UNSEEN_IDF if word is None else float(statistics.idf[word])
        # If the table is not sorted by frequency, this down-weights only a few arbitrary words.
        half_weight_rank = min(_HALF_WEIGHT_RANK, len(lemmatizer.key_to_row) / 100)
        return row, (row + 1) / (row + 1 + half_weight_rank)

    def _reset(self) -> None:
        self.clear()
        self._pending = []
        self._tokens = _DynamicArray(_TOKEN_DTYPE)
        self._candidates = _DynamicArray(_CANDIDATE_DTYPE)
        self._static_features = _DynamicArray(np.dtype(("f4", len(STATIC_FEATURES))))
