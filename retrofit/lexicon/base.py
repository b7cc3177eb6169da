"""BaseLexicon: headwords with ordered senses, each with typed and weighted links."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from retrofit.errors import UnknownWordError
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Links, Relation, Senses
from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.numeric.arrays import (
    Floats,
    Ints,
    Mask,
    as_object_array,
    build_index_map,
    build_indptr,
    build_membership_mask,
    concatenate_ranges,
    encode_pairs,
    enumerate_runs,
)
from retrofit.utils.validation import validate_words

_PSEUDOCOUNT = 0.5
LAYER_SEPARATOR = " | "  # between the names of the layers in `BaseLexicon.name`


@dataclass(frozen=True, eq=False, repr=False)
class BaseLexicon(Mapping[str, list[dict[str, Any]]]):
    """An immutable mapping from headwords to their senses, in the layout of `from_dict`."""

    words: list[str]  # every headword and term
    senses: Senses
    links: Links
    forms: Mapping[str, list[str]] = field(default_factory=dict)  # irregular form: its lemmas
    notes: Mapping[str, int] = field(default_factory=dict)  # reason: dropped item count
    name: str = "lexicon"

    def to_dict(self) -> dict[str, list[dict[str, Any]]]:
        return dict(self)

    def __len__(self) -> int:
        return int(np.count_nonzero(np.diff(self.sense_indptr)))

    def __iter__(self) -> Iterator[str]:
        return (self.words[head] for head in np.flatnonzero(np.diff(self.sense_indptr)).tolist())

    def __contains__(self, word: object) -> bool:
        return bool(self._get_sense_range(word))

    def __getitem__(self, word: str) -> list[dict[str, Any]]:
        if not (senses := self._get_sense_range(word)):
            raise UnknownWordError(f"{word!r} is not a headword of {self.name}.")
        entries = [self.describe_sense(sense) for sense in senses]
        if forms := self._forms_by_lemma.get(word):
            entries[0]["forms"] = list(forms)
        return entries

    def __repr__(self) -> str:
        sizes = f"{len(self):,} headwords, {len(self.senses):,} senses, {len(self.links):,} links"
        return f"<Lexicon {self.name}: {sizes}>"

    def __or__(self, other: "BaseLexicon") -> Self:
        """Merge two lexicons. `other`'s senses come last, and its links override conflicts."""
        if not isinstance(other, BaseLexicon):
            return NotImplemented
        index = dict(self.word_index)
        index_map = np.array([index.setdefault(word, len(index)) for word in other.words], np.int32)
        # `without` can leave a layer that has a name but no sense.
        last_layer = max(self.senses.layer.max(initial=0), self.name.count(LAYER_SEPARATOR))
        senses = self.senses + replace(
            other.senses,
            head=index_map[other.senses.head],
            layer=other.senses.layer + (last_layer + 1),
        )
        offset = len(self.senses)
        links = self.links + replace(
            other.links,
            sense=other.links.sense + offset,
            term=index_map[other.links.term],
            target=np.where(other.links.target < 0, -1, other.links.target + offset),
        )
        forms = dict(self.forms)
        for form, lemmas in other.forms.items():
            forms[form] = list(dict.fromkeys([*forms.get(form, ()), *lemmas]))
        notes = Counter(self.notes) + Counter(other.notes)
        name = self.name + LAYER_SEPARATOR + other.name
        merged = type(self)(list(index), senses, links, forms, dict(notes), name)
        return merged.drop_overridden_links().select_senses(np.argsort(senses.head, kind="stable"))

    def drop_overridden_links(self) -> Self:
        """Remove each link whose pair of words has the opposite sign in a higher layer."""
        if not self.senses.layer.any():
            return self
        is_overridden = _find_overridden_links(self.senses, self.links)
        notes = Counter(self.notes)
        notes["links overruled by a later lexicon"] += int(is_overridden.sum())
        return replace(self, links=self.links[~is_overridden], notes=dict(+notes))

    def without(self, words: Iterable[str]) -> Self:
        """Remove `words` as headwords and as terms, ignoring case and separators."""
        excluded_words = set(map(fold_word, validate_words("words", words)))
        is_retained = np.array([fold_word(word) not in excluded_words for word in self.words], bool)
        filtered = replace(self, links=self.links[is_retained[self.links.term]])
        sense_indices = np.flatnonzero(is_retained[self.senses.head])
        return filtered.select_senses(sense_indices).drop_unused_words()

    def select_senses(self, sense_indices: Ints) -> Self:
        """Keep only the senses at `sense_indices` (n,), in that order, with their links."""
        index_map = build_index_map(sense_indices, len(self.senses))
        indptr = self.link_indptr
        links = self.links[concatenate_ranges(indptr[sense_indices], indptr[sense_indices + 1])]
        links = replace(links, sense=index_map[links.sense], target=index_map[links.target])
        return replace(self, senses=self.senses[sense_indices], links=links)

    def drop_unused_words(self) -> Self:
        """Remove the words that no sense or link references."""
        references = np.concatenate([self.senses.head, self.links.term])
        is_referenced = build_membership_mask(references, len(self.words))
        return self._reindex_words(np.flatnonzero(is_referenced))

    def select_words(self, word_indices: Ints, head_count: int) -> Self:
        """Keep only `word_indices` (n,), in order. The first `head_count` keep their senses."""
        indptr, head_indices = self.sense_indptr, word_indices[:head_count]
        sense_indices = concatenate_ranges(indptr[head_indices], indptr[head_indices + 1])
        return self.select_senses(sense_indices)._reindex_words(word_indices)

    def _reindex_words(self, word_indices: Ints) -> Self:
        index_map = build_index_map(word_indices, len(self.words))
        return replace(
            self,
            words=as_object_array(self.words)[word_indices].tolist(),
            senses=replace(self.senses, head=index_map[self.senses.head]),
            links=replace(self.links, term=index_map[self.links.term]),
        )

    def get_layer_words(self, layer: int) -> Ints:
        """Return the sorted word indices (n,) of the headwords and terms of `layer`."""
        in_layer = self.senses.layer == layer
        heads, terms = self.senses.head[in_layer], self.links.term[in_layer[self.links.sense]]
        references = np.concatenate([heads, terms])
        return np.flatnonzero(build_membership_mask(references, len(self.words)))

    def encode_linked_pairs(self, rows: Ints) -> Ints:
        """Return the `encode_pairs` code, int64 (n,), of each link whose two words have rows.

        `rows` (word_count,) holds each word's table row, or -1.
        """
        codes = encode_pairs(rows[self.senses.head][self.links.sense], rows[self.links.term])
        return codes[codes >= 0]

    def describe_sense(self, sense: int) -> dict[str, Any]:
        """Return the sense at index `sense`, in the layout of `from_dict`."""
        senses = self.senses
        details = {
            "pos": PARTS_OF_SPEECH[senses.pos[sense]],
            "id": senses.id[sense],
            "frequency": _round_float32(senses.frequency[sense]),
            "definition": senses.definition[sense],
            "incidental": bool(senses.incidental[sense]),
            "layer": int(senses.layer[sense]),
        }
        entry = {name: value for name, value in details.items() if value}
        for relation, terms in self.get_terms(sense).items():
            entry[relation.field] = list(terms) if set(terms.values()) == {1} else terms
        return entry

    def iter_complete_entries(self) -> Iterator[tuple[str, list[dict[str, Any]]]]:
        """Like `items`, plus the `targets` field: the id of the sense that each term refers to."""
        target_ids = as_object_array([*self.senses.id, None])[self.links.target].tolist()
        terms = as_object_array(self.words)[self.links.term].tolist()
        for word, entries in self.items():
            for sense, entry in zip(self._get_sense_range(word), entries, strict=True):
                links = range(*self.link_indptr[sense : sense + 2])
                if targets := {terms[link]: target_ids[link] for link in links if target_ids[link]}:
                    entry["targets"] = targets
            yield word, entries

    def get_terms(self, sense: int) -> dict[Relation, dict[str, float]]:
        """Return the terms and weights of the sense at index `sense`, grouped by relation."""
        links, link_range = self.links, slice(*self.link_indptr[sense : sense + 2])
        grouped: dict[int, dict[str, float]] = {}
        for relation, term, weight in zip(
            links.relation[link_range].tolist(),
            links.term[link_range].tolist(),
            links.weight[link_range].tolist(),
            strict=True,
        ):
            grouped.setdefault(relation, {})[self.words[term]] = _round_float32(weight)
        return {Relation(relation): grouped[relation] for relation in sorted(grouped)}

    def list_attracting_terms(self, sense: int) -> list[str]:
        """Return a sense's terms other than antonyms, by descending weight and then by relation."""
        terms = self.get_terms(sense)
        weights = {
            term: weight
            for relation in terms
            if relation not in ANTONYM_RELATIONS
            for term, weight in terms[relation].items()
        }
        return sorted(weights, key=lambda term: -weights[term])

    @cached_property
    def smoothed_counts(self) -> Floats:
        """Each sense's frequency (sense_count,), plus a pseudocount that falls with its rank."""
        return self.senses.frequency + _PSEUDOCOUNT / (1 + self.sense_ranks)

    @cached_property
    def layer_names(self) -> list[str]:
        """The name of each merged source."""
        names = self.name.split(LAYER_SEPARATOR)
        return names + names[-1:] * (self.senses.layer.max(initial=0) + 1 - len(names))

    @cached_property
    def word_index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def sense_indptr(self) -> Ints:
        """CSR indptr from words to senses: int64 (word_count + 1,)."""
        return build_indptr(self.senses.head, len(self.words))

    @cached_property
    def link_indptr(self) -> Ints:
        """CSR indptr from senses to links: int64 (sense_count + 1,)."""
        return build_indptr(self.links.sense, len(self.senses))

    @cached_property
    def sense_ranks(self) -> Ints:
        """Each sense's rank within its headword, layer and part of speech: int32 (sense_count,)."""
        senses = self.senses
        group = senses.head.astype(np.int64) << 32 | senses.layer << 8 | senses.pos
        order = np.argsort(group, kind="stable")
        ranks = np.empty(len(order), np.int32)
        ranks[order] = enumerate_runs(group[order])
        return ranks

    @cached_property
    def _forms_by_lemma(self) -> dict[str, list[str]]:
        forms_by_lemma: dict[str, list[str]] = {}
        for form, lemmas in sorted(self.forms.items()):
            for lemma in dict.fromkeys(lemmas):
                forms_by_lemma.setdefault(lemma, []).append(form)
        return forms_by_lemma

    def _get_sense_range(self, word: object) -> range:
        if not isinstance(word, str):
            return range(0)
        head = self.word_index.get(unicodedata.normalize("NFC", word))
        return range(0) if head is None else range(*self.sense_indptr[head : head + 2])


def _round_float32(value: float) -> float:
    """Return the shortest decimal that round-trips as float32: 0.1, not 0.10000000149."""
    return 1.0 if value == 1 else float(str(np.float32(value)))


def _find_overridden_links(senses: Senses, links: Links) -> Mask:
    """Return a mask (link_count,) of the links that a link of a higher layer contradicts."""
    layers = senses.layer[links.sense]
    pair_codes = encode_pairs(senses.head[links.sense], links.term)
    signed_codes = pair_codes << 1 | links.has_relation(ANTONYM_RELATIONS)
    in_overlay = layers > 0
    overlay_codes, code_indices = np.unique(signed_codes[in_overlay], return_inverse=True)
    max_layers = np.zeros(len(overlay_codes), layers.dtype)
    np.maximum.at(max_layers, code_indices, layers[in_overlay])
    has_conflict = np.isin(signed_codes ^ 1, overlay_codes)
    conflict_indices = np.searchsorted(overlay_codes, signed_codes[has_conflict] ^ 1)
    is_overridden = np.zeros(len(links), bool)
    is_overridden[has_conflict] = max_layers[conflict_indices] > layers[has_conflict]
    return is_overridden
