"""The rows of a fitted table as words: their spellings, frequencies, links and neighbours."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from retrofit.lexicon.bundled import LOADERS
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.linguistics import antonym_affixes
from retrofit.linguistics.inflection import Inflector
from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.linguistics.stems import has_same_stem
from retrofit.numeric.arrays import Floats, Ints, Mask, build_membership_mask
from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex
from retrofit.numeric.row_operations import normalize_rows
from retrofit.wsd.disambiguator import Disambiguator

_SYNONYM_RELATIONS = (Relation.SYNONYM, Relation.SIMILAR)
_RANK_OFFSET = 20_000  # Flattens the differences among frequent words.
_MIN_ORDER_CORRELATION = 0.1
_SEARCH_WORD_COUNT = 30_000
_MAX_UNLISTED_RANK = 30_000  # Rarer words outside the lexicon are often misspellings.
_MAX_GLOSSARY_SENSES = 5000
_MIN_MISSPELLING_RATIO = 0.8
_CENTERING_PSEUDOCOUNT = 100  # The mean of a small table is mostly its topics, so it is shrunk.


class WordGraph:
    def __init__(self, disambiguator: Disambiguator, vectors: Floats) -> None:
        self.fit, self.vectors = disambiguator.fit, vectors
        self.lemmatizer = disambiguator.lemmatizer
        lexicon, rows = self.fit.lexicon, self.fit.rows
        self.spellings = [""] * len(vectors)
        for key, row in self.lemmatizer.key_to_row.items():
            self.spellings[row] = str(key)
        for word, row in zip(lexicon.words, rows.tolist(), strict=True):
            if row >= 0 and " " in word and "_" in self.spellings[row]:
                self.spellings[row] = word
        self.is_listed: Mask = build_membership_mask(rows[rows >= 0], len(vectors))
        self.sense_rows: Ints = rows[lexicon.senses.head]

    @cached_property
    def ranks(self) -> Ints:
        """Each row's frequency rank (rows,), estimated if the table is in another order."""
        lengths = np.fromiter(map(len, self.spellings[:_MAX_UNLISTED_RANK]), np.int32)
        log_rows = np.log1p(np.arange(len(lengths)))
        # Frequent words are shorter in every language.
        if lengths.std() and np.corrcoef(log_rows, lengths)[0, 1] > _MIN_ORDER_CORRELATION:
            return np.arange(len(self.vectors))
        counts = self._pos_counts.sum(axis=1) + 0.1 * np.diff(self.attracting_links.indptr)
        return np.argsort(np.argsort(-counts, kind="stable"))

    def get_rarity(self, rows: Ints) -> Floats:
        """Return the log frequency rank (n,) of `rows`, which is 0 for the first rank."""
        return np.log1p(self.ranks[rows] / _RANK_OFFSET)

    def get_pos_shares(self, rows: Ints) -> Floats:
        """Return each word's shares (n, 5) of `PARTS_OF_SPEECH`; None if it has no sense."""
        counts = self._pos_counts[rows]
        counts[~counts.any(axis=1), 0] = 1
        return counts / counts.sum(axis=1, keepdims=True)

    @cached_property
    def sense_priors(self) -> Floats:
        """Each lexicon sense's share (senses,) of its row."""
        return self.fit.lexicon.smoothed_counts / self._pos_counts.sum(axis=1)[self.sense_rows]

    @cached_property
    def attracting_links(self) -> Any:
        return self._build_adjacency(self.fit.lexicon.links.has_relation(_SYNONYM_RELATIONS))

    @cached_property
    def repelling_links(self) -> Any:
        return self._build_adjacency(self.fit.lexicon.links.has_relation(ANTONYM_RELATIONS))

    @cached_property
    def narrower_links(self) -> Any:
        """The boolean csr_array (rows, rows) from each word to its narrower terms."""
        is_narrower = self.fit.lexicon.links.relation == Relation.NARROWER
        return self._build_adjacency(is_narrower, is_symmetric=False)

    @cached_property
    def is_glossary_link(self) -> Mask:
        """Mask (links,) of the synonyms in a user's small lexicon, which are taken as correct."""
        lexicon = self.fit.lexicon
        names, links = lexicon.layer_names, lexicon.links
        is_small = np.bincount(lexicon.senses.layer, minlength=len(names)) <= _MAX_GLOSSARY_SENSES
        is_glossary = is_small & [name not in LOADERS for name in names]
        return is_glossary[lexicon.senses.layer[links.sense]] & (links.relation == Relation.SYNONYM)

    @cached_property
    def glossary_links(self) -> Any:
        return self._build_adjacency(self.is_glossary_link)

    @cached_property
    def inflector(self) -> Inflector:
        lemmatizer = self.lemmatizer
        return Inflector(self.fit.lexicon.forms, lemmatizer.key_to_row, lemmatizer.is_english)

    def center_fitted(self, vectors: Floats) -> Floats:
        """Return unit vectors (n, d) without the direction that all fitted rows share."""
        return normalize_rows(normalize_rows(vectors) - self._means[0])

    def get_fitted_directions(self, rows: Ints) -> Floats:
        return self.center_fitted(self.vectors[rows])

    def get_input_directions(self, rows: Ints) -> Floats:
        """Return centred unit input vectors (n, d). A row that the fit added has its fitted one."""
        directions = normalize_rows(self.fit.get_input_directions(rows) - self._means[1])
        if (is_added := self.fit.input_rows[rows] < 0).any():
            directions[is_added] = self.get_fitted_directions(rows[is_added])
        return directions

    def search_fitted(self, directions: Floats, count: int) -> Ints:
        """Return the rows (n, count or fewer) of the frequent words nearest to `directions`."""
        return self._search_rows[self._fitted_index.search(directions, count)[0]]

    def search_input(self, directions: Floats, count: int) -> Ints:
        """Like `search_fitted`, in the input space."""
        return self._search_rows[self._input_index.search(directions, count)[0]]

    def find_affix_opposites(self, word: str) -> list[int]:
        """The rows that an antonym affix rule derives from `word`, or derives `word` from."""
        spellings = []
        for base, opposite, is_prefix in self._affix_rules:
            for old, new in (base, opposite), (opposite, base):
                has_affix = word.startswith(old) if is_prefix else word.endswith(old)
                if has_affix and len(word) - len(old) >= antonym_affixes.MIN_STEM_LENGTH:
                    rule = antonym_affixes.AffixRule(new, old, is_prefix)
                    spellings.append(rule.get_base_word(word))
        rows = map(self.lemmatizer.key_to_row.get, spellings)
        return [row for row in rows if row is not None]

    def is_variant(self, row: int, word: str, checks_spelling: bool) -> bool:
        """Whether `row` is `word` in another case or inflection, or optionally misspelled."""
        first, second = fold_word(self.spellings[row]), fold_word(word)
        if first.replace(" ", "") == second.replace(" ", ""):
            return True
        if self._list_lemmas(first) & self._list_lemmas(second):
            return True
        if not checks_spelling or get_linked_rows(self.glossary_links, [row]):
            return False
        has_inflection_rules = self.lemmatizer.is_english and self.is_listed[row]
        if not has_inflection_rules and has_same_stem(first, second):
            return True
        if self.is_listed[row] and self.ranks[row] < _MAX_UNLISTED_RANK:
            return False
        if first.endswith(second) or second.endswith(first):  # As "phone" and "cellphone".
            return False
        return SequenceMatcher(None, first, second).ratio() >= _MIN_MISSPELLING_RATIO

    def is_lemma(self, row: int) -> bool:
        """Whether `row` is a word of the lexicon, or else no form of one."""
        if self.is_listed[row]:
            return True
        word = self.spellings[row]
        return not any(map(self.lemmatizer.find_senses, (word, word.capitalize())))

    def _list_lemmas(self, word: str) -> set[str]:
        lemmas = (lemma for lemma, _ in self.lemmatizer.generate_lemmas(word))
        return {word, *(lemma for lemma in lemmas if self.lemmatizer.find_row(lemma) >= 0)}

    @cached_property
    def _affix_rules(self) -> list[antonym_affixes.AffixRule]:
        return antonym_affixes.get_builtin_rules(self.lemmatizer.key_to_row)

    @cached_property
    def _pos_counts(self) -> Floats:
        counts = np.zeros((len(self.vectors), len(PARTS_OF_SPEECH)), np.float32)
        lexicon, has_row = self.fit.lexicon, self.sense_rows >= 0
        indices = self.sense_rows[has_row], lexicon.senses.pos[has_row]
        np.add.at(counts, indices, lexicon.smoothed_counts[has_row])
        return counts

    @cached_property
    def _search_rows(self) -> Ints:
        """The rows (n,) of the most frequent words, without capitalised duplicates."""
        order = np.argsort(self.ranks)
        rows = order[self.is_listed[order] | (self.ranks[order] < _MAX_UNLISTED_RANK)]

        def is_word(row: int) -> bool:
            word = self.spellings[row]
            is_duplicate = self.lemmatizer.key_to_row.get(word.lower(), row) != row
            return bool(self.is_listed[row]) or (word.isalpha() and not is_duplicate)

        return np.array(list(filter(is_word, rows.tolist()))[:_SEARCH_WORD_COUNT], np.int32)

    @cached_property
    def _means(self) -> tuple[Floats, Floats]:
        rows = self._search_rows[:: len(self._search_rows) // 5000 + 1]
        count = len(rows) + _CENTERING_PSEUDOCOUNT
        fitted, inputs = normalize_rows(self.vectors[rows]), self.fit.get_input_directions(rows)
        return fitted.sum(axis=0) / count, inputs.sum(axis=0) / count

    @cached_property
    def _fitted_index(self) -> NearestNeighbourIndex:
        return NearestNeighbourIndex(self.get_fitted_directions(self._search_rows))

    @cached_property
    def _input_index(self) -> NearestNeighbourIndex:
        return NearestNeighbourIndex(self.get_input_directions(self._search_rows))

    def _build_adjacency(self, is_selected: Mask, is_symmetric: bool = True) -> Any:
        """Return the boolean csr_array (rows, rows) of the selected links."""
        links = self.fit.lexicon.links
        pairs = np.array([self.sense_rows[links.sense], self.fit.rows[links.term]])
        pairs = pairs[:, is_selected & (pairs >= 0).all(axis=0)]
        shape = (len(self.vectors),) * 2
        matrix = csr_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape)
        return matrix + matrix.T if is_symmetric else matrix


def get_linked_rows(adjacency: Any, rows: Iterable[int]) -> set[int]:
    """The columns that the csr_array `adjacency` has in any of `rows`."""
    indptr, indices = adjacency.indptr, adjacency.indices
    return {column for row in rows for column in indices[indptr[row] : indptr[row + 1]].tolist()}
