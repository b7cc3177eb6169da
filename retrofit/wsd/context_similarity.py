"""The similarity of two words, each in its own context.

Each measure takes a disambiguator, the (row_count, dimension) word vectors and two occurrences.
"""

from collections.abc import Callable

import numpy as np

from retrofit.errors import UnknownWordError
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.tokenization import WordOccurrence
from retrofit.model.sense_similarity import get_sense_directions, get_sense_vectors
from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import normalize_rows
from retrofit.wsd.disambiguator import Disambiguator

type ContextMeasure = Callable[[Disambiguator, Floats, WordOccurrence, WordOccurrence], float]

_WINDOW_RADIUS = 5  # Words on each side of the target, as in Zhang et al.


def compute_expected_similarity(
    disambiguator: Disambiguator, vectors: Floats, first: WordOccurrence, second: WordOccurrence
) -> float:
    """The mean cosine between corresponding rows of the two `embed_occurrence` results."""
    first_embedding = embed_occurrence(disambiguator, first, vectors)
    second_embedding = embed_occurrence(disambiguator, second, vectors)
    return float((first_embedding * second_embedding).sum(axis=1).mean())


def embed_occurrence(
    disambiguator: Disambiguator, occurrence: WordOccurrence, vectors: Floats
) -> Floats:
    """(3, dimension) unit vectors: the expected sense, its expected topic, the word's topic."""
    senses, probabilities = disambiguator.compute_probabilities(occurrence)
    topics, row = (
        disambiguator.token_cache.topics,
        disambiguator.lemmatizer.find_row(occurrence.word),
    )
    if not len(senses):
        word_topic = topics.words[np.array([row])][0]
        return normalize_rows(np.stack([vectors[row], word_topic, word_topic]))
    sense_vectors = [
        disambiguator.inventory.get_vector(sense, vectors) for sense in senses.tolist()
    ]
    expected_sense = probabilities @ normalize_rows(np.array(sense_vectors))
    expected_topic = probabilities @ topics.nodes[disambiguator.token_cache.graph.nodes[senses]]
    word_topic = expected_topic if row < 0 else topics.words[np.array([row])][0]
    return normalize_rows(np.stack([expected_sense, expected_topic, word_topic]))


def compute_maxsimc(
    disambiguator: Disambiguator, vectors: Floats, first: WordOccurrence, second: WordOccurrence
) -> float:
    """Equation 18 of Zhang et al.: the cosine of the senses that are nearest to their contexts."""
    first_senses, first_cosines = _compute_context_cosines(disambiguator, vectors, first)
    second_senses, second_cosines = _compute_context_cosines(disambiguator, vectors, second)
    return float(first_senses[first_cosines.argmax()] @ second_senses[second_cosines.argmax()])


def compute_avesimc(
    disambiguator: Disambiguator, vectors: Floats, first: WordOccurrence, second: WordOccurrence
) -> float:
    """Equation 19: the mean cosine of all pairs of senses, weighted by their context cosines."""
    first_senses, first_cosines = _compute_context_cosines(disambiguator, vectors, first)
    second_senses, second_cosines = _compute_context_cosines(disambiguator, vectors, second)
    weighted_sum = (first_cosines @ first_senses) @ (second_cosines @ second_senses)
    return float(weighted_sum / (len(first_senses) * len(second_senses)))


def _compute_context_cosines(
    disambiguator: Disambiguator, vectors: Floats, occurrence: WordOccurrence
) -> tuple[Floats, Floats]:
    """The word's unit sense vectors (sense_count, dimension), and their cosines (sense_count,)
    with the sum of the sense vectors of the words in the window."""
    fit, find_row = disambiguator.fit, disambiguator.lemmatizer.find_row
    if (row := find_row(occurrence.word)) < 0:
        raise UnknownWordError.for_key(occurrence.word)
    tokens = occurrence.context or []
    if span := disambiguator.find_span(occurrence):
        left, right = (
            _drop_punctuation(tokens[: span[0]]),
            _drop_punctuation(tokens[span[1] :]),
        )
        tokens = left[-_WINDOW_RADIUS:] + right[:_WINDOW_RADIUS]
    context_sum = np.zeros(vectors.shape[1], np.float32)
    for token in tokens:
        if token.lower() not in FUNCTION_WORDS and (token_row := find_row(token)) >= 0:
            context_sum += get_sense_vectors(vectors, fit, token_row).sum(axis=0)
    senses = get_sense_directions(vectors, fit, row)
    return senses, senses @ normalize_rows(context_sum)


def _drop_punctuation(tokens: list[str]) -> list[str]:
    return [token for token in tokens if any(map(str.isalnum, token))]


CONTEXT_MEASURES: dict[str, ContextMeasure] = {
    "context": compute_expected_similarity,
    "maxsimc": compute_maxsimc,
    "avesimc": compute_avesimc,
}
