"""What a fitted table and its lexicon know about a word or phrase, cached by spelling."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.linguistics import english
from retrofit.linguistics.antonym_affixes import MIN_STEM_LENGTH
from retrofit.linguistics.negation import ENGLISH, detect_language
from retrofit.linguistics.normalization import fold_word
from retrofit.model.fit_result import FitResult
from retrofit.numeric.arrays import Floats, Ints
from retrofit.numeric.row_operations import normalize_rows

SYNONYM_RELATIONS = (Relation.SYNONYM, Relation.SIMILAR)
CACHE_SIZE = 20_000

_SAMPLE_SIZE = 4000
_DIMENSIONS_PER_COMPONENT = 100


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """The sets hold folded words."""

    row: int | None
    directions: Floats  # (2, dimension): the fitted and the input unit vector, or zeros.
    lemmas: frozenset[str]  # Includes the term itself.
    synonyms: frozenset[str]
    antonyms: frozenset[str]
    affix_bases: frozenset[str]  # The words from which a negative affix derives this term.

    def has_synonym_link(self, other: "Term") -> bool:
        return bool(self.synonyms & other.lemmas or other.synonyms & self.lemmas)

    def has_antonym_link(self, other: "Term") -> bool:
        return bool(self.antonyms & other.lemmas or other.antonyms & self.lemmas)

    def has_affix_link(self, other: "Term") -> bool:
        return bool(self.affix_bases & other.lemmas or other.affix_bases & self.lemmas)


def sample_headword_rows(fit: FitResult, count: int, rng: np.random.Generator) -> Ints:
    """Return the rows (count,) of random senses' headwords, which favours frequent words."""
    rows = fit.rows[fit.lexicon.senses.head]
    rows = rows[rows >= 0]
    return rng.choice(rows, count) if len(rows) else rows


class TermIndex:
    """Creates a Term for any spelling, including one that has no vector."""

    def __init__(
        self, fit: FitResult, key_to_row: Mapping[Any, int], get_vector: Callable[[int], Floats]
    ) -> None:
        self.fit, self.key_to_row, self._get_vector = fit, key_to_row, get_vector
        self.word_indices: dict[str, list[int]] = {}  # A folded word: its spellings in the lexicon.
        self.folded_words = list(map(fold_word, fit.lexicon.words))
        for index, word in enumerate(self.folded_words):
            self.word_indices.setdefault(word, []).append(index)
        self.language = detect_language(key_to_row, fit.lexicon.word_index)
        self._affix_rules = self.language.affix_rules
        # The mean and the first principal components of the input mostly encode frequency, which
        # would give any two common words a high cosine (Mu and Viswanath, 2018).
        rows = sample_headword_rows(fit, _SAMPLE_SIZE, np.random.default_rng(0))
        sample = fit.get_input_directions(rows)
        self._mean = sample.sum(axis=0) / max(len(sample), 1)
        sample -= self._mean
        component_count = min(sample.shape[1], len(set(rows))) // _DIMENSIONS_PER_COMPONENT
        self._components = np.linalg.eigh(sample.T @ sample)[1].T[::-1][:component_count].copy()
        self.get_term = lru_cache(CACHE_SIZE)(self.create_term)

    def create_term(self, word: str, row: int | None = None) -> Term:
        """Return the term for `word`. By default, `row` is that of its best spelling."""
        folded = fold_word(word)
        lemmas = self._find_lemmas(folded)
        if row is None:
            row = self._find_row(word, [folded, *lemmas])
        directions = np.zeros((2, self.fit.input_codes.shape[1]), np.float32)
        if row is not None:
            directions[:] = self.get_directions(np.array([row]))[:, 0]
        # A listed word keeps its own links: "left" is not looked up as "leave".
        headwords = [folded] if folded in self.word_indices else lemmas
        return Term(
            row,
            directions,
            frozenset([folded, *lemmas]),
            *self._find_linked_words(headwords),
            frozenset(self._generate_affix_bases(folded)),
        )

    def get_directions(self, rows: Ints) -> Floats:
        """Return the fitted and the input unit vectors of `rows` (n,): float32 (2, n, d)."""
        fitted = normalize_rows(np.array([self._get_vector(row) for row in rows.tolist()]))
        inputs = self.fit.get_input_directions(rows)
        inputs[inputs.any(axis=1)] -= self._mean
        inputs -= inputs @ self._components.T @ self._components
        return np.array([fitted, normalize_rows(inputs)])

    def _find_lemmas(self, word: str) -> list[str]:
        lemmas = list(self.fit.lexicon.forms.get(word, ()))
        if self.language is ENGLISH and word not in english.FUNCTION_WORDS:
            lemmas += [lemma for lemma, _ in english.generate_lemmas(word)]
        return [lemma for lemma in lemmas if lemma in self.word_indices]

    def _find_row(self, word: str, folded_forms: list[str]) -> int | None:
        # An English capital often only starts a sentence. A German one also marks a noun.
        prefers_lowercase = self.language is ENGLISH and word.istitle()
        spellings = (word.lower(), word) if prefers_lowercase else (word, word.lower())
        for spelling in (*spellings, *(folded_forms[0].replace(" ", mark) for mark in "_- ")):
            if (row := self.key_to_row.get(spelling)) is not None:
                return row
        indices = [index for form in folded_forms for index in self.word_indices.get(form, ())]
        return next((row for row in self.fit.rows[indices].tolist() if row >= 0), None)

    def _find_linked_words(self, headwords: list[str]) -> tuple[frozenset[str], frozenset[str]]:
        """Return the synonyms and the antonyms of all senses of `headwords`."""
        lexicon = self.fit.lexicon
        synonyms, antonyms = set(), set()
        for head in (index for word in headwords for index in self.word_indices[word]):
            links = slice(*lexicon.link_indptr[lexicon.sense_indptr[head : head + 2]])
            relations, terms = lexicon.links.relation[links], lexicon.links.term[links]
            for relation, term in zip(relations.tolist(), terms.tolist(), strict=True):
                if relation in SYNONYM_RELATIONS:
                    synonyms.add(self.folded_words[term])
                elif relation in ANTONYM_RELATIONS:
                    antonyms.add(self.folded_words[term])
        return frozenset(synonyms), frozenset(antonyms)

    def _generate_affix_bases(self, word: str) -> Iterable[str]:
        for rule in self._affix_rules:
            has_affix = word.startswith if rule.is_prefix else word.endswith
            if has_affix(rule.opposite) and len(word) >= len(rule.opposite) + MIN_STEM_LENGTH:
                yield rule.get_base_word(word).strip()
