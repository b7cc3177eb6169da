"""Splits a sentence into weighted words, negations and multiword terms."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from retrofit.applications.terms import CACHE_SIZE, Term, TermIndex
from retrofit.errors import RetrofitError
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.negation import ENGLISH, normalize_english_negations
from retrofit.linguistics.normalization import fold_word, normalize_typography
from retrofit.linguistics.tokenization import tokenize

MAX_TOKEN_COUNT = 1000

_HALF_WEIGHT_RANK = 1000  # The frequency rank at which a word has half of the maximum weight.
_MIN_WEIGHT = 0.03
_MAX_MARKER_SPREAD = 200  # In rows. A wider spread means that the table is not in frequency order.
_MAX_PARTICLE_DISTANCE = 5  # In words after the verb.
_CLAUSE_SEPARATORS = frozenset(",;:.!?")


class Word(NamedTuple):
    text: str
    key: str  # The folded text.
    term: Term
    weight: float
    is_function_word: bool


class Phrase(NamedTuple):
    text: str
    term: Term
    indices: tuple[int, ...]  # Into the sentence's words.


@dataclass(slots=True)
class Sentence:
    words: list[Word] = field(default_factory=list)  # Without negations and punctuation.
    negations: list[Word] = field(default_factory=list)
    clause_ends: set[int] = field(default_factory=set)  # The index of each clause's last word.


class SentenceParser:
    def __init__(self, terms: TermIndex) -> None:
        self._terms, self._language = terms, terms.language
        particles = self._language.particles
        self.particle_signs = dict.fromkeys(particles, 1) | dict.fromkeys(particles.values(), -1)
        self._function_words = frozenset(
            FUNCTION_WORDS if self._language is ENGLISH else [*self._language.markers]
        ).union(self.particle_signs)
        self._phrase_prefixes = {
            word[:index]
            for word in terms.word_indices
            if " " in word
            for index, character in enumerate(word)
            if character == " "
        }
        self._first_row = self._find_first_ranked_row()
        self._get_words = lru_cache(CACHE_SIZE)(self._create_words)

    def parse_sentence(self, name: str, text: str) -> Sentence:
        """Parse `text`. Error messages refer to it as the parameter `name`."""
        if not isinstance(text, str):
            raise RetrofitError(f"{name} must be a string, not {text!r:.60}.")
        normalized = normalize_typography(text)
        if self._language is ENGLISH:
            normalized = normalize_english_negations(normalized)
        tokens = tokenize(normalized)
        if len(tokens) > MAX_TOKEN_COUNT:
            raise RetrofitError(
                f"{name} has {len(tokens):,} tokens; the limit is {MAX_TOKEN_COUNT:,}. "
                "Compare one sentence at a time."
            )
        sentence, is_negated = Sentence(), False
        for index, token in enumerate(tokens):
            if token in _CLAUSE_SEPARATORS:
                sentence.clause_ends.add(len(sentence.words) - 1)
                is_negated = False
            for word in self._get_words(token):
                # A negation before the first comma, as in "No, it works", is an interjection.
                if word.key not in self._language.negations or (index, *tokens[1:2]) == (0, ","):
                    sentence.words.append(word)
                elif not is_negated:
                    sentence.negations.append(word)
                    is_negated = self._language.has_negative_concord
        if not sentence.words and not sentence.negations:
            raise RetrofitError(f"{name}={text!r:.60} has no words. Pass a non-empty sentence.")
        sentence.clause_ends.add(len(sentence.words) - 1)
        return sentence

    def find_phrases(self, sentence: Sentence) -> list[Phrase]:
        """Return the lexicon's multiword terms in `sentence`, including separated phrasal verbs."""
        words, phrases = sentence.words, []
        for start, word in enumerate(words):
            if word.key in self.particle_signs and (phrase := self.find_verb(sentence, start)):
                phrases.append(phrase)
            for prefix in sorted(word.term.lemmas & self._phrase_prefixes):
                for stop in range(start + 2, len(words) + 1):
                    last_word = words[stop - 1]
                    for lemma in sorted(last_word.term.lemmas):
                        if (key := f"{prefix} {lemma}") in self._terms.word_indices:
                            phrases.append(self._create_phrase(words, key, *range(start, stop)))
                    prefix += " " + last_word.key
                    if prefix not in self._phrase_prefixes:
                        break
        return phrases

    def find_verb(self, sentence: Sentence, particle_index: int) -> Phrase | None:
        """Return the phrasal verb of the lexicon whose particle is at `particle_index`, if any."""
        words = sentence.words
        start = max(particle_index - _MAX_PARTICLE_DISTANCE, 0)
        for index in range(particle_index - 1, start - 1, -1):
            if index in sentence.clause_ends or words[index].key in self.particle_signs:
                break
            for lemma in sorted(words[index].term.lemmas):
                key = f"{lemma} {words[particle_index].key}"
                if key in self._terms.word_indices and not words[index].is_function_word:
                    return self._create_phrase(words, key, index, particle_index)
        return None

    def _create_phrase(self, words: list[Word], key: str, *indices: int) -> Phrase:
        text = " ".join([words[index].text for index in indices])
        return Phrase(text, self._terms.get_term(key), indices)

    def _create_words(self, token: str) -> tuple[Word, ...]:
        """Return no word for punctuation, and several for a compound that has no vector."""
        if not any(map(str.isalnum, token)):
            return ()
        key, term = fold_word(token), self._terms.get_term(token)
        parts = key.split()
        is_known = term.row is not None or key in self._terms.word_indices or term.affix_bases
        if len(parts) > 1 and not is_known:
            return tuple(word for part in parts for word in self._get_words(part))
        is_function_word = key.lstrip("'") in self._function_words
        weight = _MIN_WEIGHT if is_function_word else 1.0
        if self._first_row is not None and term.row is not None:
            rank = abs(term.row - self._first_row)
            weight = max(rank / (rank + _HALF_WEIGHT_RANK), _MIN_WEIGHT)
        return (Word(token, key, term, weight, is_function_word),)

    def _find_first_ranked_row(self) -> int | None:
        """Return the row of the most frequent word, or None if rows are not in frequency order."""
        key_to_row = self._terms.key_to_row
        rows = [key_to_row.get(word, len(key_to_row)) for word in self._language.markers]
        is_ranked = max(rows) - min(rows) < _MAX_MARKER_SPREAD and 5 * max(rows) < len(key_to_row)
        return min(rows) if is_ranked and len(key_to_row) > 3 * _HALF_WEIGHT_RANK else None
