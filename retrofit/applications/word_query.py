"""Resolves a word, a sense key or a word in a context to weighted senses and directions."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from retrofit.applications.word_graph import WordGraph
from retrofit.errors import UnknownWordError
from retrofit.lexicon.schema import Links, Relation
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.linguistics.tokenization import WordOccurrence
from retrofit.numeric.arrays import Floats, Ints, concatenate_ranges
from retrofit.numeric.row_operations import normalize_rows
from retrofit.wsd.disambiguator import Disambiguator

_PROBABILITY_POWER = 0.6  # Below 1, so that an error of the disambiguator is not decisive.


@dataclass(frozen=True)
class WordQuery:
    form: str  # The word as the context spells it.
    lemma: str
    previous_tokens: list[str]
    pos_shares: Floats  # (5,) over PARTS_OF_SPEECH
    required_pos: str | None
    senses: Ints  # (senses,) indices into the disambiguator's inventory
    probabilities: Floats  # for each row of `sense_directions`
    rows: list[int]  # The rows of the word and of its lemmas.
    fitted_direction: Floats  # (d,)
    input_direction: Floats  # (d,)
    sense_directions: Floats  # (senses, d); without senses, the word's direction (1, d)
    context_direction: Floats | None  # (d,) in the input space
    is_specific: bool  # Whether a context or a sense key selects among the senses.


@dataclass(frozen=True)
class QueryLinks:
    """The links of a query's senses whose terms have rows. All arrays are (links,)."""

    rows: Ints
    relations: Ints
    weights: Floats  # The link's weight times the probability of its sense.
    term_priors: Floats  # The probability that the term has the linked sense; 1 if unspecified.
    phrases: dict[str, float]  # The weight of each multiword synonym that has no row.


class QueryResolver:
    def __init__(self, graph: WordGraph, disambiguator: Disambiguator) -> None:
        self._graph, self._disambiguator = graph, disambiguator
        self._inventory, self._lemmatizer = disambiguator.inventory, disambiguator.lemmatizer

    def resolve(self, occurrence: WordOccurrence) -> WordQuery:
        graph, inventory, word = self._graph, self._inventory, occurrence.word
        tokens, key_sense = occurrence.context or [], self._find_key_sense(word)
        if key_sense is not None:
            word = inventory.get_headword(key_sense)
            occurrence = WordOccurrence(word, occurrence.pos, tokens, occurrence.position)
        senses, probabilities = self._weigh_senses(occurrence, key_sense)
        row = self._find_row(word)
        head_rows = np.array([self._get_head_row(sense) for sense in senses.tolist()], np.int32)
        if row < 0 and not len(senses):
            if not self._lemmatizer.find_senses(word):
                raise UnknownWordError.for_key(word)
            return self.resolve(WordOccurrence(word, None, tokens, occurrence.position))

        pos_shares = np.bincount(inventory.senses.pos[senses], probabilities, len(PARTS_OF_SPEECH))
        lemma = word
        if len(senses):
            lemma = inventory.get_headword(int(senses[probabilities.argmax()]))
            vectors = [inventory.get_vector(sense, graph.vectors) for sense in senses.tolist()]
            sense_directions = graph.center_fitted(np.array(vectors))
            rows, weights = head_rows[head_rows >= 0], probabilities[head_rows >= 0]
        else:
            rows, weights, pos_shares[0] = np.array([row], np.int32), np.ones(1, np.float32), 1
            sense_directions, probabilities = graph.get_fitted_directions(rows), weights
        # A phrase without a row has only its senses.
        fitted_direction = input_direction = probabilities @ sense_directions
        if len(rows):
            fitted_direction = weights @ graph.get_fitted_directions(rows)
            input_direction = weights @ graph.get_input_directions(rows)
        span = self._disambiguator.find_span(occurrence) if tokens else None
        return WordQuery(
            form=" ".join(tokens[slice(*span)]) if span else word,
            lemma=lemma,
            previous_tokens=tokens[: span[0]] if span else [],
            pos_shares=pos_shares.astype(np.float32),
            required_pos=occurrence.pos,
            senses=senses,
            probabilities=probabilities,
            rows=sorted({row, *rows.tolist()} - {-1}),
            fitted_direction=normalize_rows(fitted_direction),
            input_direction=normalize_rows(input_direction),
            sense_directions=sense_directions,
            context_direction=self._compute_context_direction(tokens, span),
            is_specific=bool(tokens) or key_sense is not None,
        )

    def collect_links(self, query: WordQuery) -> QueryLinks:
        inventory, fit = self._inventory, self._graph.fit
        is_fitted = query.senses < inventory.fit_count
        lexicon, senses = fit.lexicon, query.senses[is_fitted]
        probabilities = query.probabilities[np.flatnonzero(is_fitted)]
        if (
            inventory.wordnet and len(query.senses) and not is_fitted.any()
        ):  # A phrase that only WordNet has.
            lexicon, senses = inventory.wordnet, query.senses - inventory.fit_count
            probabilities = query.probabilities
        starts, stops = lexicon.link_indptr[senses], lexicon.link_indptr[senses + 1]
        links: Links = lexicon.links[concatenate_ranges(starts, stops)]
        if lexicon is fit.lexicon:
            rows = fit.rows[links.term]
            term_priors = np.where(links.target < 0, 1, self._graph.sense_priors[links.target])
        else:
            terms = [lexicon.words[term] for term in links.term.tolist()]
            rows = np.array(list(map(self._lemmatizer.find_row, terms)), np.int32)
            term_priors = np.full(len(rows), 0.5)
        weights = np.minimum(links.weight, 1) * probabilities.repeat(stops - starts)
        has_row, phrases = rows >= 0, defaultdict[str, float](float)
        for link in np.flatnonzero(~has_row & (links.relation == Relation.SYNONYM)).tolist():
            if " " in (term := lexicon.words[links.term[link]]):
                phrases[term] += float(weights[link])
        return QueryLinks(
            rows[has_row], links.relation[has_row], weights[has_row], term_priors[has_row], phrases
        )

    def _weigh_senses(
        self, occurrence: WordOccurrence, key_sense: int | None
    ) -> tuple[Ints, Floats]:
        if key_sense is not None:
            return np.array([key_sense]), np.ones(1, np.float32)
        lemmatizer, word = self._lemmatizer, occurrence.word
        if occurrence.context:
            senses, weights = self._disambiguator.compute_probabilities(occurrence)
            weights = weights**_PROBABILITY_POWER
        else:
            row = self._find_row(word)
            own_senses = dict.fromkeys(self._inventory.get_row_senses(row) if row >= 0 else (), 1.0)
            candidates = lemmatizer.select_pos(own_senses, occurrence.pos) or lemmatizer.select_pos(
                lemmatizer.find_senses(word), occurrence.pos
            )
            senses = np.array(list(candidates), np.int32)
            pseudocounts = 1 / np.arange(1, len(senses) + 1, dtype=np.float32)
            weights = self._inventory.senses.frequency[senses] + pseudocounts
        return senses, (weights / (weights.sum() or 1)).astype(np.float32)

    def _find_row(self, word: str) -> int:
        return self._graph.fit.user_word_rows.get(word, self._lemmatizer.find_row(word))

    def _find_key_sense(self, key: str) -> int | None:
        word, _, number = key.rpartition("#")
        if not (word and number.isdecimal()) or self._find_row(key) >= 0:
            return None
        fit = self._graph.fit
        if (index := fit.sense_index.get(key)) is not None:
            return int(fit.senses[index])
        for sense in self._lemmatizer.find_exact_senses(word):
            if self._inventory.get_key(sense).endswith(f"#{number}"):
                return sense
        raise UnknownWordError.for_key(key)

    def _get_head_row(self, sense: int) -> int:
        return int(self._graph.sense_rows[sense]) if sense < self._inventory.fit_count else -1

    def _compute_context_direction(
        self, tokens: list[str], span: tuple[int, int] | None
    ) -> Floats | None:
        rows, weights = [], []
        for index, token in enumerate(tokens):
            distance = max(span[0] - index, index + 1 - span[1]) if span else 1
            is_content_word = token[:1].isalpha() and token.lower() not in FUNCTION_WORDS
            if distance > 0 and is_content_word and (row := self._lemmatizer.find_row(token)) >= 0:
                rows.append(row)
                weights.append(1 / distance)
        if not rows:
            return None
        return normalize_rows(np.array(weights) @ self._graph.get_input_directions(np.array(rows)))
