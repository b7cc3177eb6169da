"""Compares the wording of two sentences: word alignment, opposites and negations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from retrofit.applications.relation_classifier import RelationClassifier
from retrofit.applications.sentence_parser import Phrase, Sentence, SentenceParser, Word
from retrofit.applications.terms import Term, TermIndex
from retrofit.linguistics.negation import ENGLISH, ENGLISH_SWITCH_PAIRS
from retrofit.numeric.row_operations import normalize_rows

_INPUT_SHARE = 0.25  # Of a word pair's score. The remainder is the fitted cosine.
_MIN_ANTONYM_PROBABILITY = 0.5
_MIN_OVERLAP = 0.6  # Sentences that align worse have different subjects, and cannot contradict.
_MAX_PENALTY = 0.5
_UNRELATED_ODDS = 4.0  # For each candidate pair: most words of two sentences are unrelated.
_MIN_POLARITY = 0.25  # The cosine with the axis from "off" to "on".


@dataclass(frozen=True)
class SentenceComparison:
    """`conflicts` holds (text of a, text of b). A negation is paired with an empty string."""

    similarity: float
    contradicts: bool
    conflicts: list[tuple[str, str]]


class _Side:
    """One sentence, and how well each of its words is aligned with the other sentence."""

    __slots__ = ("opposed", "scores", "sentence", "unmatched", "words")

    def __init__(self, sentence: Sentence, other: Sentence) -> None:
        self.sentence, self.words = sentence, sentence.words
        self.unmatched = _find_unshared_indices(sentence.words, other.words)
        self.opposed: list[int] = []  # The unmatched words that have an opposite.
        self.scores: dict[int, float] = {}  # By word index. A matched word has 1.

    def mark_matched(self, indices: Sequence[int]) -> None:
        self.unmatched = [index for index in self.unmatched if index not in indices]

    def is_available(self, phrase: Phrase) -> bool:
        return any(index in self.unmatched for index in phrase.indices)

    def list_unmatched_words(self) -> list[Phrase]:
        words = self.words
        return [Phrase(words[index].text, words[index].term, (index,)) for index in self.unmatched]

    def compute_coverage(self) -> float:
        """Return the weighted mean of the words' scores."""
        words, scores = self.words, self.scores
        loss = sum([words[index].weight * (1 - scores.get(index, 0)) for index in self.unmatched])
        return 1 - loss / sum([word.weight for word in words]) if words else 1.0


class SentenceComparer:
    def __init__(self, terms: TermIndex, classifier: RelationClassifier) -> None:
        self._parser, self._classifier = SentenceParser(terms), classifier
        self._language = terms.language
        on, off = (
            np.sum([terms.get_term(word).directions[0] for word in words], axis=0)
            for words in zip(*ENGLISH_SWITCH_PAIRS, strict=True)
        )
        self._polarity_axis = normalize_rows(on - off)

    def compare_sentences(self, a: str, b: str) -> SentenceComparison:
        sentence_a = self._parser.parse_sentence("a", a)
        sentence_b = self._parser.parse_sentence("b", b)
        first, second = _Side(sentence_a, sentence_b), _Side(sentence_b, sentence_a)
        opposites = []
        if first.unmatched and second.unmatched:
            opposites += self._match_phrases(first, second)
            opposites += self._match_particles(first, second)
            opposites += self._match_switches(first, second)
            opposites += [pair[::-1] for pair in self._match_switches(second, first)]
        opposites += self._align_words(first, second)

        similarity = overlap = _compute_overlap(first, second)
        if opposites:
            first.mark_matched(first.opposed)
            second.mark_matched(second.opposed)
            overlap = _compute_overlap(first, second)
        negations = _find_unshared_negations(sentence_a, sentence_b)
        # One negation cancels one pair of opposites. Two pairs do not cancel each other.
        if len(opposites) == len(negations) % 2:
            return SentenceComparison(overlap, False, [])
        if overlap < _MIN_OVERLAP:
            return SentenceComparison(similarity, False, [])
        penalty = _MAX_PENALTY * (overlap - _MIN_OVERLAP) / (1 - _MIN_OVERLAP)
        return SentenceComparison(similarity * (1 - penalty), True, opposites + negations)

    def _match_particles(self, first: _Side, second: _Side) -> list[tuple[str, str]]:
        """Match opposite particles, as in "turn it on" and "turn it off"."""
        opposites, particles, signs = [], self._language.particles, self._parser.particle_signs
        for index_a, index_b in product(self._list_particles(first), self._list_particles(second)):
            a, b = first.words[index_a], second.words[index_b]
            is_available = index_a in first.unmatched and index_b in second.unmatched
            if not is_available or signs[a.key] == signs[b.key]:
                continue
            texts = a.text, b.text
            is_opposite = particles.get(a.key) == b.key or particles.get(b.key) == a.key
            verb_a = self._parser.find_verb(first.sentence, index_a)
            verb_b = self._parser.find_verb(second.sentence, index_b)
            if verb_a and verb_b:
                texts = verb_a.text, verb_b.text
                head_a, head_b = first.words[verb_a.indices[0]], second.words[verb_b.indices[0]]
                is_opposite |= head_a.key == head_b.key  # As in "sign up" and "sign out".
            if is_opposite:
                opposites.append(texts)
                first.mark_matched((index_a,))
                second.mark_matched((index_b,))
        return opposites

    def _match_phrases(self, first: _Side, second: _Side) -> list[tuple[str, str]]:
        """Match each multiword term with a term of the other sentence that the lexicon links."""
        phrases_a = list(filter(first.is_available, self._parser.find_phrases(first.sentence)))
        phrases_b = list(filter(second.is_available, self._parser.find_phrases(second.sentence)))
        candidates: list[tuple[Phrase, Phrase]] = []
        if phrases_a:
            candidates += product(phrases_a, phrases_b + second.list_unmatched_words())
        if phrases_b:
            candidates += product(first.list_unmatched_words(), phrases_b)
        opposites = []
        for a, b in candidates:
            is_synonym = a.term.has_synonym_link(b.term) or a.term.lemmas & b.term.lemmas
            is_linked = is_synonym or a.term.has_antonym_link(b.term)
            if is_linked and first.is_available(a) and second.is_available(b):
                first.mark_matched(a.indices)
                second.mark_matched(b.indices)
                if not is_synonym:
                    opposites.append((a.text, b.text))
        return opposites

    def _match_switches(self, side: _Side, other: _Side) -> list[tuple[str, str]]:
        """Match a verb with "on" or "off" to a polar word, as in "turn off" and "enable"."""
        opposites = []
        for index in self._list_particles(side) if self._language is ENGLISH else ():
            particle = side.words[index].key
            verb = particle in ("on", "off") and self._parser.find_verb(side.sentence, index)
            if not verb or verb.indices[0] not in side.unmatched:
                continue
            polarities = {
                word: self._compute_polarity(word.term)
                for word in other.list_unmatched_words()
                if not other.words[word.indices[0]].is_function_word
            }
            word = max(polarities, key=lambda word: abs(polarities[word]), default=None)
            if word and abs(polarities[word]) > _MIN_POLARITY:
                side.mark_matched(verb.indices)
                other.mark_matched(word.indices)
                if polarities[word] * self._parser.particle_signs[particle] < 0:
                    opposites.append((verb.text, word.text))
        return opposites

    def _align_words(self, first: _Side, second: _Side) -> list[tuple[str, str]]:
        """Score each unmatched word by its nearest unmatched counterpart, and match opposites."""
        if not first.unmatched or not second.unmatched:
            return []
        left = np.array([first.words[index].term.directions for index in first.unmatched])
        right = np.array([second.words[index].term.directions for index in second.unmatched])
        cosines = np.vecdot(left[:, None], right).tolist()  # (left, right, 2)
        relations = []
        unrelated_odds = _UNRELATED_ODDS * len(left) * len(right)
        for index_a, row in zip(first.unmatched, cosines, strict=True):
            a = first.words[index_a]
            for index_b, (fitted_cosine, input_cosine) in zip(second.unmatched, row, strict=True):
                b = second.words[index_b]
                score = min(fitted_cosine + _INPUT_SHARE * (input_cosine - fitted_cosine), 1.0)
                if a.term.lemmas & b.term.lemmas:
                    score = 1
                elif a.key[0].isdigit() or b.key[0].isdigit():
                    score = 0  # Different numbers have high cosines.
                if score > first.scores.get(index_a, 0):
                    first.scores[index_a] = score
                if score > second.scores.get(index_b, 0):
                    second.scores[index_b] = score
                has_function_word = a.is_function_word or b.is_function_word
                if has_function_word and not a.term.has_antonym_link(b.term):
                    continue
                synonym, antonym, _ = self._classifier.compute_probabilities(
                    a.term, b.term, fitted_cosine, input_cosine, unrelated_odds
                )
                if (probability := max(synonym, antonym)) > _MIN_ANTONYM_PROBABILITY:
                    relations.append((probability, antonym > synonym, index_a, index_b))

        opposites, paired_a, paired_b = [], set(), set()
        for _, is_antonym, index_a, index_b in sorted(relations, reverse=True):
            if index_a not in paired_a and index_b not in paired_b:
                paired_a.add(index_a)
                paired_b.add(index_b)
                if is_antonym:
                    first.opposed.append(index_a)
                    second.opposed.append(index_b)
                    opposites.append((first.words[index_a].text, second.words[index_b].text))
        return opposites

    def _compute_polarity(self, term: Term) -> float:
        """Return a value from -1, for a term that means "off", to 1, for one that means "on"."""
        for on, off in ENGLISH_SWITCH_PAIRS:  # A small table may have no vector for these words.
            if on in term.lemmas or off in term.lemmas:
                return 1.0 if on in term.lemmas else -1.0
        return float(term.directions[0] @ self._polarity_axis)

    def _list_particles(self, side: _Side) -> list[int]:
        particles = self._parser.particle_signs
        indices = [index for index in side.unmatched if side.words[index].key in particles]
        if self._language is ENGLISH:
            return indices
        # Elsewhere in a clause, German "ein" is an article and "aus" is a preposition.
        return [index for index in indices if index in side.sentence.clause_ends]


def _compute_overlap(first: _Side, second: _Side) -> float:
    """Return the harmonic mean of the two sentences' coverages."""
    coverage_a, coverage_b = first.compute_coverage(), second.compute_coverage()
    return 2 * coverage_a * coverage_b / (coverage_a + coverage_b or 1)


def _find_unshared_indices(words: list[Word], other_words: list[Word]) -> list[int]:
    """Return the indices of `words` that remain once each of `other_words` has cancelled one."""
    other_keys, indices = [word.key for word in other_words], []
    for index, word in enumerate(words):
        if word.key in other_keys:
            other_keys.remove(word.key)
        else:
            indices.append(index)
    return indices


def _find_unshared_negations(first: Sentence, second: Sentence) -> list[tuple[str, str]]:
    """Return the negations that one sentence has in excess of the other."""
    excess = len(first.negations) - len(second.negations)
    if excess < 0:
        return [pair[::-1] for pair in _find_unshared_negations(second, first)]
    indices = _find_unshared_indices(first.negations, second.negations)[:excess]
    return [(first.negations[index].text, "") for index in indices]
