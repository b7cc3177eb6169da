"""Ranks the synonyms and the antonyms of a word. Each score is a logistic function of features."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import batched
from typing import Any

import numpy as np

from retrofit.applications.word_graph import WordGraph, get_linked_rows
from retrofit.applications.word_query import QueryLinks, QueryResolver, WordQuery
from retrofit.errors import UnknownWordError
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.linguistics.tokenization import WordOccurrence
from retrofit.numeric.arrays import Floats, Ints, apply_ramp
from retrofit.wsd.disambiguator import Disambiguator

type ScoredWords = list[tuple[str, float]]
type Features = dict[str, Any]  # Each value is a float or boolean array (candidates,).

MIN_SCORE = 0.05
MIN_ANTONYM_SCORE = 0.3
_NEIGHBOUR_COUNT = 40
_BATCH_SIZE = 1024
_SEPARATION_RANGE = 0.05, 0.25  # The decrease in cosine from no evidence to full evidence.
_SENSE_SHARPNESS = 8  # Of the soft maximum of a candidate's cosines with the word's senses.
_GLOSSARY_SCORE = 0.95  # The minimum for a synonym in a user's glossary.
_UNLINKED_SCORE = 0.65  # The maximum without a link: cosines cannot tell "two" from "three".
_MIN_UNLINKED_SCORE = 0.2  # Lower ones only share a topic, as "laptop" and "battery" do.
_PHRASE_SCORE = 0.3  # The maximum for a listed phrase that has no vector to confirm it.
_SYNONYM_LINK_FACTORS = {
    Relation.SYNONYM: 1.0,
    Relation.SIMILAR: 0.7,
    Relation.BROADER: 0.6,
    Relation.NARROWER: 0.2,
}
_ANTONYM_LINK_FACTORS = {Relation.ANTONYM: 1.0, Relation.INDIRECT_ANTONYM: 0.4}
_EQUIVALENCE_FACTORS = {Relation.SYNONYM: 1.0, Relation.SIMILAR: 0.5}
_TAXONOMY_RELATIONS = (Relation.BROADER, Relation.NARROWER)

# Fitted to the trial set of SemEval-2007 lexical substitution, and rounded.
CONTEXT_WEIGHTS = {
    "bias": -7.0,
    "input": 1.0,
    "sense": 5.6,
    "context": 3.9,
    "link": 2.0,
    "rarity": -0.2,
    "pos": 1.2,
    "unlisted": -2.0,
}
# Without a context, the two words must agree in their main senses. Set by inspection.
WORD_WEIGHTS = {
    "bias": -8.2,
    "fitted": 2.5,
    "input": 4.0,
    "sense": 3.0,
    "link": 1.0,
    "mutual": 2.8,
    "taxonomy": -1.2,
    "sibling": -3.0,
    "rarity": -0.7,
    "pos": 1.5,
    "unlisted": -0.3,
}
ANTONYM_WEIGHTS = {
    "bias": -4.8,
    "fitted": -4.0,
    "input": 6.0,
    "link": 1.5,
    "mutual": 2.5,
    "affix": 3.0,
    "indirect": 0.8,
    "rarity": -0.6,
    "pos": 1.0,
}


class SynonymFinder:
    def __init__(self, disambiguator: Disambiguator, vectors: Floats) -> None:
        self.graph = WordGraph(disambiguator, vectors)
        self.resolver = QueryResolver(self.graph, disambiguator)
        self._inventory = disambiguator.inventory

    def find_synonyms(self, occurrence: WordOccurrence, topn: int, inflect: bool) -> ScoredWords:
        query = self.resolver.resolve(occurrence)
        neighbours = self.search_neighbours([query])[0]
        return self._rank_synonyms(query, neighbours, topn, MIN_SCORE, inflect)

    def find_synonyms_batch(
        self, words: Iterable[str], topn: int, min_score: float
    ) -> Iterator[tuple[str, ScoredWords]]:
        """Yield each known word with its synonyms, inflected as it is."""
        for batch in batched(words, _BATCH_SIZE, strict=False):
            queries = {}
            for word in batch:
                with suppress(UnknownWordError):
                    queries[word] = self.resolver.resolve(WordOccurrence(word))
            neighbours = self.search_neighbours(list(queries.values())) if queries else ()
            for query, rows in zip(queries.values(), neighbours, strict=True):
                yield query.form, self._rank_synonyms(query, rows, topn, min_score, True)

    def find_antonyms(self, occurrence: WordOccurrence, topn: int) -> ScoredWords:
        graph, query = self.graph, self.resolver.resolve(occurrence)
        links = self.resolver.collect_links(query)
        synonyms = get_linked_rows(graph.attracting_links, query.rows)
        listed = get_linked_rows(graph.repelling_links, query.rows)
        listed.update(links.rows[links.relations == Relation.ANTONYM].tolist())
        indirect = get_linked_rows(graph.repelling_links, synonyms)
        affixed = graph.find_affix_opposites(query.lemma) + graph.find_affix_opposites(query.form)
        neighbours = graph.search_input(query.input_direction[None], _NEIGHBOUR_COUNT)[0]
        candidates = {*neighbours.tolist(), *affixed, *indirect} - synonyms | listed
        rows = np.array(sorted(candidates), np.int32)
        mutual_weights = links.weights * links.term_priors
        features = self._compute_shared_features(query, rows) | {
            "link": np.sqrt(_sum_links(links, rows, _ANTONYM_LINK_FACTORS, links.weights)),
            "mutual": np.sqrt(_sum_links(links, rows, _ANTONYM_LINK_FACTORS, mutual_weights)),
            "indirect": np.isin(rows, list(indirect | listed)),
        }
        is_affixed = np.isin(rows, affixed)
        separation = apply_ramp(features["input"] - features["fitted"], *_SEPARATION_RANGE)
        features["affix"] = is_affixed * (1 + separation) / 2
        features["rarity"][is_affixed] = 0  # "unmute" is rare, but as clear as "mute".
        scores = compute_scores(features, ANTONYM_WEIGHTS)
        # A pair that the fit moved together needs a link to count as opposite.
        scores[features["fitted"] > features["input"] + features["link"]] = 0
        scores[scores < MIN_ANTONYM_SCORE] = 0
        # Opposites such as "encrypt" and "decrypt" are spelled alike, but are no misspellings.
        linked = listed.union(affixed)
        return self._select_words(query, rows, scores, topn, linked, linked)

    def search_neighbours(self, queries: list[WordQuery]) -> Ints:
        """Return the rows (queries, k) that are candidates even without a link."""
        directions = np.array([query.probabilities @ query.sense_directions for query in queries])
        return self.graph.search_fitted(directions, _NEIGHBOUR_COUNT)

    def compute_synonym_features(
        self, query: WordQuery, neighbours: Ints, links: QueryLinks
    ) -> tuple[Ints, Features]:
        """Return the ascending rows (n,) of the candidates, without antonyms, and features (n,)."""
        graph = self.graph
        synonyms = get_linked_rows(graph.attracting_links, query.rows)
        is_attracting = np.isin(links.relations, list(_SYNONYM_LINK_FACTORS))
        linked = synonyms.union(links.rows[is_attracting].tolist())
        close_synonyms = links.rows[links.relations == Relation.SYNONYM].tolist()
        opposites = get_linked_rows(graph.repelling_links, close_synonyms) - linked
        opposites |= set(graph.find_affix_opposites(query.lemma)) - synonyms
        opposites |= get_linked_rows(graph.repelling_links, query.rows)
        opposites.update(links.rows[links.relations == Relation.ANTONYM].tolist())
        rows = np.array(sorted(linked.union(neighbours.tolist()) - opposites), np.int32)
        mutual_weights = links.weights * links.term_priors
        broader_rows = links.rows[links.relations == Relation.BROADER].tolist()
        siblings = get_linked_rows(graph.narrower_links, broader_rows) - linked  # Monday, Tuesday.
        taxonomic = set(links.rows[np.isin(links.relations, _TAXONOMY_RELATIONS)].tolist())
        return rows, self._compute_shared_features(query, rows) | {
            "link": np.sqrt(_sum_links(links, rows, _SYNONYM_LINK_FACTORS, links.weights)),
            "mutual": np.sqrt(_sum_links(links, rows, _EQUIVALENCE_FACTORS, mutual_weights)),
            "sibling": np.isin(rows, list(siblings)),
            "unlinked": ~np.isin(rows, list(linked)),
            "taxonomy": np.isin(rows, list(taxonomic.difference(close_synonyms))),
        }

    def _compute_shared_features(self, query: WordQuery, rows: Ints) -> Features:
        graph, context = self.graph, query.context_direction
        fitted, inputs = graph.get_fitted_directions(rows), graph.get_input_directions(rows)
        shares, query_shares = graph.get_pos_shares(rows), query.pos_shares
        # An unknown part of speech, at index 0, agrees with every other.
        agreement = np.sqrt(shares * query_shares).sum(axis=1) + shares[:, 0] + query_shares[0]
        sense_affinities = np.exp(_SENSE_SHARPNESS * fitted @ query.sense_directions.T)
        return {
            "bias": np.ones(len(rows), np.float32),
            "fitted": fitted @ query.fitted_direction,
            "input": inputs @ query.input_direction,
            "sense": np.log(sense_affinities @ query.probabilities) / _SENSE_SHARPNESS,
            "context": inputs @ (0 * query.input_direction if context is None else context),
            "rarity": graph.get_rarity(rows),
            "pos": np.minimum(agreement, 1),
            "unlisted": (~graph.is_listed[rows]).astype(np.float32),
        }

    def _rank_synonyms(
        self, query: WordQuery, neighbours: Ints, topn: int, min_score: float, inflect: bool
    ) -> ScoredWords:
        links = self.resolver.collect_links(query)
        rows, features = self.compute_synonym_features(query, neighbours, links)
        scores = compute_scores(features, CONTEXT_WEIGHTS if query.is_specific else WORD_WEIGHTS)
        linked = set(links.rows[links.relations == Relation.SYNONYM].tolist())
        if not query.is_specific:
            scores[features["unlinked"]] *= _UNLINKED_SCORE
            scores[features["unlinked"] & (scores < _MIN_UNLINKED_SCORE)] = 0
            linked |= (glossary_rows := get_linked_rows(self.graph.glossary_links, query.rows))
            in_glossary = np.isin(rows, list(glossary_rows))
            scores[in_glossary] = _GLOSSARY_SCORE + (1 - _GLOSSARY_SCORE) * scores[in_glossary]
        scores[scores < min_score] = 0
        results = self._select_words(query, rows, scores, topn, linked)
        results += [
            (phrase, score)
            for phrase, weight in links.phrases.items()
            if (score := _PHRASE_SCORE * min(weight, 1)) >= min_score
            and fold_word(phrase) != fold_word(query.lemma)
        ]
        results = sorted(results, key=lambda result: -result[1])[:topn]
        return self._inflect_words(query, results) if inflect else results

    def _select_words(
        self,
        query: WordQuery,
        rows: Ints,
        scores: Floats,
        topn: int,
        linked_rows: Container[int],
        distinct_rows: Container[int] = (),
    ) -> ScoredWords:
        """The best lemmas that are variants neither of the word nor of a better result.

        A row in `linked_rows` need not be a lemma. One in `distinct_rows` is not a misspelling.
        """
        graph = self.graph
        is_eligible = scores > 0
        if query.required_pos:
            shares = graph.get_pos_shares(rows)
            is_eligible &= shares[:, [0, PARTS_OF_SPEECH.index(query.required_pos)]].any(axis=1)
        rows, scores = rows[is_eligible], scores[is_eligible]
        results: ScoredWords = []
        for index in np.argsort(-scores, kind="stable").tolist():
            if len(results) == topn:
                break
            row = int(rows[index])
            word, is_linked = graph.spellings[row], row in linked_rows
            if not is_linked and (not graph.is_lemma(row) or word in query.lemma.split()):
                continue
            known_words = {query.form, query.lemma, *(result for result, _ in results)}
            checks_spelling = row not in distinct_rows
            is_variant = any(graph.is_variant(row, other, checks_spelling) for other in known_words)
            if row not in query.rows and not is_variant:
                results.append((word, float(scores[index])))
        return results

    def _inflect_words(self, query: WordQuery, results: ScoredWords) -> ScoredWords:
        if not len(query.senses):
            return results
        graph, pos_codes = self.graph, self._inventory.senses.pos[query.senses]
        scores: dict[str, float] = {}
        for word, score in results:
            # "rising" is an adjective's lemma and a verb's form, so each result selects a sense.
            weights = query.probabilities
            if (row := graph.lemmatizer.find_row(word)) >= 0:
                weights = weights * (graph.get_pos_shares(np.array([row]))[0, pos_codes] + 0.01)
            index = weights.argmax()
            lemma = self._inventory.get_headword(int(query.senses[index]))
            pos = PARTS_OF_SPEECH[pos_codes[index]]
            form = graph.inflector.inflect_like(word, lemma, query.form, pos, query.previous_tokens)
            scores.setdefault(form, score)
        return list(scores.items())


def compute_scores(features: Features, weights: dict[str, float]) -> Floats:
    """Return the scores (n,), from 0 to 1, of `features` that are each (n,)."""
    logits: Any = sum(weight * features[name] for name, weight in weights.items())
    return 1 / (1 + np.exp(-logits))


def _sum_links(
    links: QueryLinks, rows: Ints, factors: dict[Relation, float], weights: Floats
) -> Floats:
    """Return, for each of the ascending `rows` (n,), the sum of its links' `weights`, up to 1."""
    relation_factors = np.array([factors.get(relation, 0) for relation in Relation])
    is_candidate = np.isin(links.rows, rows)
    values = (weights * relation_factors[links.relations])[is_candidate]
    sums = np.bincount(rows.searchsorted(links.rows[is_candidate]), values, len(rows))
    return np.minimum(sums, 1).astype(np.float32)
