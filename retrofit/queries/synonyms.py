"""Queries for synonyms and antonyms, and their export for search engines."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from retrofit.applications.synonyms import ScoredWords, SynonymFinder
from retrofit.errors import UnknownWordError
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.tokenization import WordOccurrence
from retrofit.queries.senses import Context, SenseQueries
from retrofit.storage.synonym_file import write_synonym_rules
from retrofit.utils import validation
from retrofit.utils.files import FilePath, as_path
from retrofit.utils.output_paths import check_writable

DEFAULT_MIN_SCORE = 0.7
_MAX_RULE_SYNONYMS = 20


class SynonymQueries(SenseQueries):
    def find_synonyms(
        self,
        word: str,
        topn: int = 10,
        *,
        pos: str | None = None,
        context: Context = None,
        position: int | None = None,
        inflect: bool = False,
    ) -> ScoredWords:
        """Up to `topn` (lemma, score from 0 to 1) pairs for a word or a sense key, best first.

        `context` and `position` are as in `disambiguate`; an empty context equals none. With
        `inflect`, each result takes the form that the word has.
        """
        return self._synonym_finder.find_synonyms(
            WordOccurrence.from_arguments(word, context, pos, position),
            validation.validate_integer("topn", topn, 0),
            validation.validate_boolean("inflect", inflect),
        )

    def find_antonyms(self, word: str, topn: int = 10, *, pos: str | None = None) -> ScoredWords:
        """Like `find_synonyms`, for opposites, including those that the lexicon does not list."""
        return self._synonym_finder.find_antonyms(
            WordOccurrence.from_arguments(word, None, pos),
            validation.validate_integer("topn", topn, 0),
        )

    def export_synonyms(
        self,
        path: FilePath,
        words: Iterable[str] | None = None,
        *,
        min_score: float = DEFAULT_MIN_SCORE,
    ) -> dict[str, list[str]]:
        """Write a synonym file for Solr, Elasticsearch and OpenSearch, and return its rules.

        `words` defaults to the lexicon's headwords. A word gets no rule if it is unknown or has
        no synonym with `min_score`. It is an error if all of `words` are unknown.
        """
        min_score = validation.validate_number("min_score", min_score, 0, 1)
        check_writable(output_path := as_path(path))
        finder = self._synonym_finder
        if words is None:
            rows = np.union1d(finder.graph.sense_rows, finder.graph.glossary_links.indices)
            words = [finder.graph.spellings[row] for row in rows[rows >= 0].tolist()]
        words = list(dict.fromkeys(validation.validate_words("words", words)))
        results = list(finder.find_synonyms_batch(words, _MAX_RULE_SYNONYMS, min_score))
        if words and not results:
            raise UnknownWordError.for_key(words[0])
        rules: dict[str, list[str]] = {}
        for word, synonyms in results:
            terms = [term for term, _ in synonyms if self._is_search_term(term)]
            if terms and self._is_search_term(word):
                rules[word] = list(dict.fromkeys([*rules.get(word, ()), *terms]))
        write_synonym_rules(output_path, rules)
        return rules

    @cached_property
    def _synonym_finder(self) -> SynonymFinder:
        return SynonymFinder(self._disambiguator, self.vectors)

    def _is_search_term(self, term: str) -> bool:
        """Lucene rejects the whole file if its analyzer removes a term, as it does punctuation."""
        is_stop_word = self._disambiguator.lemmatizer.is_english and term in FUNCTION_WORDS
        return any(map(str.isalnum, term)) and not is_stop_word
