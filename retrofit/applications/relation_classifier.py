"""Classifies a pair of terms as synonyms, antonyms or unrelated."""

import math
from collections.abc import Iterable

import numpy as np

from retrofit.applications.terms import SYNONYM_RELATIONS, Term, TermIndex, sample_headword_rows
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.model.fit_result import FitResult
from retrofit.numeric.arrays import Floats, Ints

LABELS = ("synonym", "antonym", "unrelated")

_SAMPLE_SIZE = 2000  # Pairs for each label.
_L2_PENALTY = 0.5
_NEWTON_STEP_COUNT = 12
_MIN_PROBABILITY = 0.01  # Added to each label, so that a link can outweigh any cosine.
_LINK_ODDS = 500.0
_AFFIX_ODDS = 150.0
_AFFIX_QUANTILE = 0.99  # Of the input cosines of random pairs. "fine" and "define" are below it.
_CANDIDATE_COUNT = 50


class RelationClassifier:
    """Softmax regression on two cosines, multiplied by fixed odds for links and affixes."""

    def __init__(self, terms: TermIndex) -> None:
        rng = np.random.default_rng(0)
        random_pairs = sample_headword_rows(terms.fit, 2 * _SAMPLE_SIZE, rng).reshape(2, -1)
        random_pairs = random_pairs[:, random_pairs[0] != random_pairs[1]]
        samples = [
            _sample_linked_rows(terms.fit, SYNONYM_RELATIONS, rng),
            _sample_linked_rows(terms.fit, ANTONYM_RELATIONS, rng),
            _select_topical_pairs(terms.fit, random_pairs),
        ]
        cosines = [_compute_cosines(terms, pairs) for pairs in samples]
        self._coefficients = _fit_softmax(cosines).tolist()
        random_cosines = _compute_cosines(terms, random_pairs)[:, 1]
        self._min_affix_cosine = float(np.quantile([0, *random_cosines], _AFFIX_QUANTILE))

    def classify_pair(self, first: Term, second: Term) -> tuple[str, float]:
        cosines = np.vecdot(first.directions, second.directions).tolist()
        probabilities = self.compute_probabilities(first, second, *cosines)
        return max(zip(LABELS, probabilities, strict=True), key=lambda item: item[1])

    def compute_probabilities(
        self,
        first: Term,
        second: Term,
        fitted_cosine: float,
        input_cosine: float,
        unrelated_odds: float = 1.0,
    ) -> tuple[float, float, float]:
        """Return the probability of each of LABELS. `unrelated_odds` scales the last prior."""
        has_vectors = first.row is not None and second.row is not None
        synonym, antonym, unrelated = 0.0, 0.0, 1.0
        if has_vectors:
            synonym, antonym, unrelated = [
                math.exp(bias + fitted_weight * fitted_cosine + input_weight * input_cosine)
                for bias, fitted_weight, input_weight in self._coefficients
            ]
        unrelated *= unrelated_odds
        floor = _MIN_PROBABILITY * (synonym + antonym + unrelated)
        synonym, antonym, unrelated = synonym + floor, antonym + floor, unrelated + floor
        is_synonym = first.has_synonym_link(second)
        if is_synonym:
            synonym *= _LINK_ODDS
        if first.has_antonym_link(second):
            antonym *= _LINK_ODDS
        is_same_topic = not has_vectors or input_cosine > self._min_affix_cosine
        if is_same_topic and not is_synonym and first.has_affix_link(second):
            antonym *= _AFFIX_ODDS
        total = synonym + antonym + unrelated
        return synonym / total, antonym / total, unrelated / total


def _sample_linked_rows(
    fit: FitResult, relations: Iterable[Relation], rng: np.random.Generator
) -> Ints:
    """Return the rows (2, n) of random links with `relations`; n is 0 if there are none."""
    links = fit.lexicon.links[fit.lexicon.links.has_relation(relations)]
    pairs = fit.rows[np.array([fit.lexicon.senses.head[links.sense], links.term])]
    pairs = pairs[:, (pairs >= 0).all(axis=0) & (pairs[0] != pairs[1])]
    return rng.choice(pairs, _SAMPLE_SIZE, axis=1) if pairs.size else pairs


def _select_topical_pairs(fit: FitResult, pairs: Ints) -> Ints:
    """Replace half of the second rows of `pairs` (2, n) with the nearest of several candidates.

    Otherwise any two words that share a topic, such as "cat" and "leash", would seem related.
    """
    pairs = pairs.copy()
    for start in range(0, pairs.shape[1] - _CANDIDATE_COUNT, 2 * _CANDIDATE_COUNT):
        first, second = pairs[:, start : start + _CANDIDATE_COUNT]
        cosines = fit.get_input_directions(first) @ fit.get_input_directions(second).T
        cosines[first[:, None] == second] = -1
        second[:] = second[cosines.argmax(axis=1)]
    return pairs


def _compute_cosines(terms: TermIndex, pairs: Ints) -> Floats:
    """Return the fitted and the input cosine (n, 2) of the rows `pairs` (2, n)."""
    if not pairs.size:
        return np.empty((0, 2), np.float32)
    return np.vecdot(*map(terms.get_directions, pairs)).T


def _fit_softmax(samples: list[Floats]) -> Floats:
    """Return a bias and two weights (label_count, 3), from features (n, 2) for each label."""
    labels = np.arange(len(samples)).repeat(list(map(len, samples)))
    features = np.insert(np.concatenate(samples), 0, 1, axis=1)
    targets = np.eye(len(samples))[labels]
    coefficients = np.zeros((len(samples), features.shape[1]))
    for _ in range(_NEWTON_STEP_COUNT):
        odds = np.exp(features @ coefficients.T)
        probabilities = odds / odds.sum(axis=1, keepdims=True)
        gradient = (probabilities - targets).T @ features + _L2_PENALTY * coefficients
        covariances = probabilities[:, :, None] * (np.eye(len(samples)) - probabilities[:, None])
        hessian = np.einsum("nab,ni,nj->aibj", covariances, features, features)
        hessian = hessian.reshape(gradient.size, -1) + _L2_PENALTY * np.eye(gradient.size)
        coefficients -= np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape)
    return coefficients.astype(np.float32)
