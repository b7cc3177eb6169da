"""Scores the candidate senses of tokens in their sentences. Every query goes through here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from retrofit.numeric.arrays import Floats, Ints, Mask, concatenate_ranges
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import compute_norms, set_norms
from retrofit.wsd import _scoring
from retrofit.wsd.corpus_statistics import CONTEXT_SCORE_SCALE, CorpusStatistics
from retrofit.wsd.features import CONTEXT_FEATURES, GENERIC_WEIGHTS
from retrofit.wsd.token_cache import EncodedTokens
from retrofit.wsd.topic_vectors import TopicVectors

SENTENCE_RADIUS = 15  # Sentences on each side that form the wide context.
_TARGET_DTYPE = np.dtype([(name, "i4") for name in ("position", "start", "stop", "wide")])


@dataclass(frozen=True)
class Passage:
    text: EncodedTokens
    indptr: Ints  # (sentences + 1,) token offsets
    wide_contexts: Floats  # (sentences, d) unit vectors, or (0, d) for independent sentences
    is_located: bool = True  # False if the target's position in its sentence is unknown

    @cached_property
    def has_wide_context(self) -> Mask:
        return compute_norms(self.wide_contexts) > 0


class Scorer:
    def __init__(self, topics: TopicVectors, statistics: CorpusStatistics | None) -> None:
        self._word_vectors = topics.words.vectors
        collocations, context_scores = csr_array((1, 1), dtype=np.float32), np.empty((2, 0, 1))
        self._weights = GENERIC_WEIGHTS
        if statistics:
            collocations, self._weights = statistics.collocations, statistics.weights
            context_scores = statistics.context_scores / CONTEXT_SCORE_SCALE
        self._extractor = _scoring.FeatureExtractor(
            topics.words.vectors, topics.nodes.vectors, collocations, context_scores.astype("f4")
        )

    def create_passage(
        self, text: EncodedTokens, indptr: Ints, is_document: bool, is_located: bool = True
    ) -> Passage:
        """A sentence's wide context sums the other sentences, each over sqrt(its distance)."""
        sentence_count, contexts = len(indptr) - 1, self._word_vectors[:0]
        if is_document and sentence_count > 1:
            tokens = text.tokens
            words = CsrMatrix(indptr, tokens["vector"].clip(0), tokens["weight"].copy())
            radius = min(SENTENCE_RADIUS, sentence_count - 1)
            offsets = np.r_[-radius:0, 1 : radius + 1]
            band = diags_array(
                np.abs(offsets) ** -0.5, offsets=offsets, shape=(sentence_count,) * 2, format="csr"
            )
            contexts = set_norms(
                CsrMatrix.from_scipy(band).multiply(words.multiply(self._word_vectors))
            )
        return Passage(text, indptr, contexts, is_located)

    def extract_features(self, passage: Passage, positions: Ints) -> tuple[Ints, Floats]:
        """Return the candidates (n,) of the tokens at `positions`, and their context features."""
        tokens = passage.text.tokens
        sentences = passage.indptr.searchsorted(positions, "right") - 1
        targets = np.empty(len(positions), _TARGET_DTYPE)
        targets["position"] = positions
        targets["start"], targets["stop"] = passage.indptr[sentences], passage.indptr[sentences + 1]
        targets["wide"] = -1
        if len(passage.wide_contexts):  # The neighbouring sentences may have no known word.
            targets["wide"] = np.where(passage.has_wide_context[sentences], sentences, -1)
        candidates = concatenate_ranges(tokens["start"][positions], tokens["stop"][positions])
        features = np.zeros((len(candidates), len(CONTEXT_FEATURES) - 1), np.float32)
        self._extractor.extract(
            tokens,
            passage.text.candidates,
            targets,
            passage.wide_contexts,
            passage.is_located,
            features,
        )
        return candidates, features

    def compute_probabilities(self, passage: Passage, positions: Ints) -> tuple[Ints, Floats, Ints]:
        """Return the senses (n,) of the tokens at `positions`, which all have candidates, their
        probabilities (n,), and the offset (positions,) of each token's first sense."""
        candidates, features = self.extract_features(passage, positions)
        coefficients = passage.text.static_features.take(candidates, axis=0) @ self._weights
        scores = coefficients[:, 0] + np.einsum("ij,ij->i", coefficients[:, 1:], features)
        records = passage.text.tokens[positions]
        counts = records["stop"] - records["start"]
        offsets = counts.cumsum() - counts
        scores = np.exp(scores - np.maximum.reduceat(scores, offsets).repeat(counts))
        scores /= np.add.reduceat(scores, offsets).repeat(counts)
        return passage.text.candidates["sense"][candidates], scores, offsets
