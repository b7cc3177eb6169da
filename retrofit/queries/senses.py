"""Queries over the senses of a fitted table."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError, UnknownWordError, create_choice_error
from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.stems import has_same_stem
from retrofit.linguistics.tokenization import WordOccurrence, tokenize
from retrofit.model.fit_result import FitResult
from retrofit.model.key_matcher import KeyMatcher
from retrofit.model.keys import Key
from retrofit.model.report import Report
from retrofit.model.sense import Sense, find_sense
from retrofit.model.sense_similarity import (
    SENSE_SIDES,
    compute_avesim,
    compute_maxsim,
    get_sense_directions,
)
from retrofit.model.table import EmbeddingTable
from retrofit.numeric import parallel
from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import normalize_rows
from retrofit.queries.explanation import Explanation, explain_pair
from retrofit.queries.keyed import KeyedQueries
from retrofit.queries.plotting import plot_words
from retrofit.storage.uncased_keys import UncasedIndex
from retrofit.utils import validation
from retrofit.utils.files import FilePath, as_path
from retrofit.wsd.context_similarity import CONTEXT_MEASURES
from retrofit.wsd.descriptions import create_fitted_sense
from retrofit.wsd.disambiguator import Disambiguator
from retrofit.wsd.tokens import Annotations, annotate_tokens

Context = str | Iterable[str] | None


class SenseQueries(KeyedQueries):
    """Adds sense keys such as "bank#1" to every query, and the queries that need a fit."""

    fit: FitResult | None = None

    @classmethod
    def from_table(cls, table: EmbeddingTable) -> Self:
        model = cls()
        model.vectors, model.fit = table.vectors, table.fit
        model.index_to_key, model.key_to_index = table.keys, table.index
        model.lowercase_keys = table.lowercase_keys
        return model

    @property
    def report(self) -> Report | None:
        return self.fit.report if self.fit else None

    def senses(self, word: Key) -> list[Sense]:
        """The word's senses in lexicon order; empty if the lexicon lacks the word."""
        row = self.get_index(word)
        if self.fit is None:
            return []
        return [create_fitted_sense(self.fit, index) for index in self.fit.get_sense_range(row)]

    def sense(self, word: Key, id: str | None = None) -> Sense:
        """One sense, by its key, or by its word and its id in the source.

        For WordNet, `id` can also be a sense key or an NLTK synset name.
        """
        if id is None and self.fit and (index := self._find_sense_index(word)) is not None:
            return create_fitted_sense(self.fit, index)
        if id is None and self.fit and isinstance(word, str) and "#" in word:
            # `tag` also returns senses without a vector, such as those of phrases without a row.
            disambiguator = self._disambiguator
            for candidate in disambiguator.lemmatizer.find_exact_senses(word.rpartition("#")[0]):
                if disambiguator.inventory.get_key(candidate) == word:
                    return self._create_sense(candidate)
        senses = self.senses(word)
        if id is not None and (sense := find_sense(senses, id)):
            return sense
        raise UnknownWordError(f"{word!r} has no sense with the id {id!r}. See senses({word!r}).")

    def describe_senses(self, word: Key, topn: int = 5) -> list[tuple[Sense, list[str]]]:
        """Each sense with its `topn` nearest words, one per stem and none with the word's stem."""
        irregular_forms, senses = self._require_fit().lexicon.forms, self.senses(word)
        candidate_count = 20 * validation.validate_integer("topn", topn, 0) + 50
        results = self.most_similar_batch([sense.vector for sense in senses], candidate_count)
        headword = str(self.index_to_key[self.get_index(word)])
        return [
            (sense, _deduplicate_stems(headword, dict(neighbours), irregular_forms)[:topn])
            for sense, neighbours in zip(senses, results, strict=True)
        ]

    def max_similarity(self, a: Key, b: Key, senses: str = "both") -> float:
        """MaxSim: the maximum cosine over all pairs of the two words' senses.

        With `senses="first"` or `"second"`, the other word is represented by its word vector.
        """
        if senses not in SENSE_SIDES:
            raise create_choice_error("value for senses", senses, SENSE_SIDES)
        return compute_maxsim(*map(self._get_directions, (a, b), SENSE_SIDES[senses]))

    def avg_similarity(self, a: Key, b: Key) -> float:
        """AveSim: the mean cosine over all pairs of the two words' senses."""
        return compute_avesim(self._get_directions(a), self._get_directions(b))

    def disambiguate(
        self,
        word: str,
        context: Context,
        pos: str | None = None,
        *,
        position: int | None = None,
        before: Iterable[Context] = (),
        after: Iterable[Context] = (),
    ) -> list[tuple[Sense, float]]:
        """The candidate senses of `word` in `context`, with their probabilities, best first.

        `word` may be a lemma, an inflected form or a phrase. `position` is its token index, for
        a word that occurs twice. `before` and `after` are the neighbouring sentences.
        """
        occurrence = WordOccurrence.from_arguments(word, context, pos, position)
        before, after = ([text] if isinstance(text, str) else text for text in (before, after))
        disambiguator = self._disambiguator
        senses, probabilities = disambiguator.compute_probabilities(
            occurrence, list(map(tokenize, before)), list(map(tokenize, after))
        )
        return [
            (self._create_sense(int(senses[index])), float(probabilities[index]))
            for index in np.argsort(-probabilities, kind="stable")
        ]

    def tag(
        self,
        sentences: Iterable[Context],
        *,
        lemmas: Annotations = None,
        pos: Annotations = None,
        document: bool = False,
        phrases: bool = True,
        probabilities: bool = False,
    ) -> list[list[Any]]:
        """The most probable sense key of each token of each sentence; None if it has no senses.

        `lemmas` and `pos` have one list for each sentence, with a string or None for each token.
        With `document`, the sentences are consecutive and inform each other. With `phrases`, all
        tokens of a multiword lemma get its key. With `probabilities`, a key is (key, probability).
        """
        if isinstance(sentences, str):
            raise RetrofitError(
                f"sentences must be a list of sentences, not the string {sentences!r:.60}."
            )
        token_lists = [item if type(item) is list else tokenize(item) for item in sentences]
        tokens = annotate_tokens(token_lists, lemmas, pos)
        with parallel.limit_threads():
            keys, scores = self._disambiguator.tag_sentences(tokens, document, phrases)
        tags: list[Any] = keys
        if probabilities:
            tags = [key and (key, score) for key, score in zip(keys, scores.tolist(), strict=True)]
        offsets = accumulate(map(len, token_lists), initial=0)
        return [tags[start:stop] for start, stop in pairwise(offsets)]

    def context_similarity(
        self, a: str, context_a: Context, b: str, context_b: Context, measure: str = "context"
    ) -> float:
        """The similarity of two words in context. `measure` can also be "maxsimc" or "avesimc"."""
        if measure not in CONTEXT_MEASURES:
            raise create_choice_error("measure", measure, CONTEXT_MEASURES)
        first = WordOccurrence.from_arguments(a, context_a)
        second = WordOccurrence.from_arguments(b, context_b)
        return CONTEXT_MEASURES[measure](self._disambiguator, self.vectors, first, second)

    def transform(self, vectors: Any) -> Floats:
        """Map `vectors`, (dimension,) or (n, dimension), from the input space to the fitted one.

        The result is float32, with the same shape and norms.
        """
        fit, inputs = self._require_fit(), self._validate_vectors(vectors)
        if fit.affine_map is None:
            raise RetrofitError(
                f"method={fit.report.method!r} learns no map. "
                "Fit with method='contrast' to use transform."
            )
        return fit.transform_vectors(np.atleast_2d(inputs)).reshape(inputs.shape)

    def explain(self, a: Key, b: Key) -> Explanation:
        """The cosine of two words before and after the fit, and the links between them."""
        rows = self.get_index(a), self.get_index(b)
        first, second = (normalize_rows(self._get_stored_vector(key)) for key in (a, b))
        return explain_pair(self._require_fit(), (str(a), str(b)), rows, float(first @ second))

    def plot(self, words: Any, path: FilePath | None = None, *, before: bool = False) -> Any:
        """A matplotlib Figure of words with their senses and terms, saved to `path` if any."""
        rows = {word: self.get_index(word) for word in validation.validate_words("words", words)}
        output_path = None if path is None else as_path(path)
        return plot_words(self._require_fit(), self.vectors, rows, output_path, before)

    @cached_property
    def _disambiguator(self) -> Disambiguator:
        return Disambiguator(self._require_fit(), self._build_word_index())

    def _build_word_index(self) -> dict[Any, int]:
        """The row of each word as running text spells it, without the tag of a key pattern."""
        if pattern := self._require_fit().report.settings["pattern"]:
            return KeyMatcher(EmbeddingTable(self.index_to_key, self.vectors), pattern).index
        return UncasedIndex(self.index_to_key) if self.lowercase_keys else self.key_to_index

    def _create_sense(self, sense: int) -> Sense:
        return self._disambiguator.inventory.create_sense(sense, lambda: self.vectors)

    def _find_sense_index(self, key: Key) -> int | None:
        # Checked first, so that other missing keys do not trigger the build of `sense_index`.
        if self.fit is None or not isinstance(key, str) or "#" not in key:
            return None
        sense_index = self.fit.sense_index
        return sense_index.get(
            key if key in sense_index else self._find_uncased_key(key, sense_index)
        )

    def _find_word_row(self, key: Key) -> int | None:
        row = super()._find_word_row(key)
        if row is None and self.fit and isinstance(key, str):
            return self.fit.user_word_rows.get(key)  # The table may spell the word differently.
        return row

    def _find_row(self, key: Key) -> int | None:
        row = self._find_word_row(key)
        if row is None and self.fit and (index := self._find_sense_index(key)) is not None:
            return int(self.fit.sense_rows[index])
        return row

    def _get_stored_vector(self, key: Key) -> NDArray[Any]:
        if self.fit and self.fit.subwords and isinstance(key, str) and key not in self:
            subword_vector = self.fit.subwords.compute_vector(key)
            if subword_vector is not None:
                return self.fit.transform_vectors(subword_vector[None])[0]
        row = self.get_index(key)
        if self.fit is None or self._find_word_row(key) is not None:
            return self.vectors[row]
        return self.fit.sense_vectors[self._find_sense_index(key)]

    def _get_directions(self, key: Key, use_senses: bool = True) -> Floats:
        """The (n, dimension) unit vectors of a word's senses, or else of `key` alone."""
        if use_senses and (row := self._find_word_row(key)) is not None:
            return get_sense_directions(self.vectors, self.fit, row)
        return normalize_rows(self._get_stored_vector(key)[None])

    def _require_fit(self) -> FitResult:
        if self.fit is None:
            raise RetrofitError(
                "These vectors have no senses. Fit them first, and save the result as .safetensors."
            )
        return self.fit


def _deduplicate_stems(
    headword: str, neighbours: Iterable[Key], irregular_forms: Mapping[str, list[str]]
) -> list[str]:
    """The `neighbours` that share a stem neither with `headword` nor with an earlier neighbour."""
    words_by_folded: dict[str, str] = {}
    folded_headword = fold_word(headword)
    for word in map(str, neighbours):
        folded = fold_word(word)
        variants = [folded, *folded.split(), *irregular_forms.get(folded, ())]
        is_duplicate = any(has_same_stem(folded, earlier) for earlier in words_by_folded)
        is_headword_form = any(has_same_stem(variant, folded_headword) for variant in variants)
        if not is_duplicate and not is_headword_form:
            words_by_folded[folded] = word
    return list(words_by_folded.values())
