"""Queries about the relation between two words or two sentences."""

from functools import cached_property

from retrofit.applications.relation_classifier import RelationClassifier
from retrofit.applications.sentence_comparison import SentenceComparer, SentenceComparison
from retrofit.applications.terms import Term, TermIndex
from retrofit.errors import RetrofitError, UnknownWordError
from retrofit.queries.senses import SenseQueries


class RelationQueries(SenseQueries):
    def classify_relation(self, a: str, b: str) -> tuple[str, float]:
        """The most probable of "synonym", "antonym" and "unrelated", and its probability."""
        first, second = self._find_term("a", a), self._find_term("b", b)
        if first.row == second.row:
            return "synonym", 1.0
        return self._relation_classifier.classify_pair(first, second)

    def compare_sentences(self, a: str, b: str) -> SentenceComparison:
        """The similarity of two sentences, and the opposites or negations that separate them.

        It compares wording, and is not textual entailment. Words need not have a vector.
        """
        return self._sentence_comparer.compare_sentences(a, b)

    @cached_property
    def _term_index(self) -> TermIndex:
        return TermIndex(self._require_fit(), self._build_word_index(), self._get_word_vector)

    @cached_property
    def _relation_classifier(self) -> RelationClassifier:
        return RelationClassifier(self._term_index)

    @cached_property
    def _sentence_comparer(self) -> SentenceComparer:
        return SentenceComparer(self._term_index, self._relation_classifier)

    def _find_term(self, name: str, word: str) -> Term:
        if not isinstance(word, str):
            raise RetrofitError(f"{name} must be a string, not {word!r:.60}.")
        term = self._term_index.get_term(word, self._find_word_row(word))
        if term.row is None:
            raise UnknownWordError(f"{name}={word!r:.60} is not a word of the table.")
        return term
