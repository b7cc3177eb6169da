"""Accumulates the senses that a reader parses, and normalises them for every format."""

import math
import unicodedata
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import repeat

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.lexicon.base import LAYER_SEPARATOR, BaseLexicon
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Links, Relation, Senses
from retrofit.linguistics.normalization import KeyPattern
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.numeric.arrays import AutoIndex, as_object_array, build_membership_mask, encode_pairs

MAX_LINKS = 50_000_000
_MAX_WEIGHT = 1e12


def parse_weight(value: object, location: str) -> float:
    """Parse a link weight or a sense frequency. `location` prefixes the error message."""
    try:
        weight = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        weight = math.nan
    if not 0 <= weight <= _MAX_WEIGHT:
        raise RetrofitError(
            f"{location}: {value!r:.60} is not a number from 0 to {_MAX_WEIGHT:g}. "
            "Write weights and frequencies like 0.5 or 12."
        )
    return weight


class LexiconBuilder:
    """For each sense, a reader calls `add_sense` and then `add_links` for its terms."""

    def __init__(self, name: str, pattern: str | None = None) -> None:
        self.name = name
        self.notes: Counter[str] = Counter()
        self._forms: dict[str, list[str]] = {}
        self._pattern = KeyPattern(pattern) if pattern else None
        self._words = AutoIndex()
        self._labels = AutoIndex({None: 0})
        self._senses: list[tuple[int, int, float, bool, str | None, str | None, int]] = []
        self._groups: list[tuple[int, int, int]] = []  # sense, relation, number of terms
        self._layers: list[int] = []
        # Typed arrays hold MAX_LINKS links in 600 MB, so the limit is reached before memory is.
        self._terms, self._weights, self._targets = array("i"), array("f"), array("i")

    def add_sense(
        self,
        head: str,
        *,
        pos: str | None = None,
        frequency: float = 0,
        definition: str | None = None,
        id: str | None = None,
        incidental: bool = False,
        label: Hashable = None,
        layer: int = 0,
    ) -> None:
        """Start a sense. The `targets` of `add_links` refer to it by `label`."""
        details = (PARTS_OF_SPEECH.index(pos), frequency, incidental, id, definition)
        self._senses.append((self._words[head], *details, self._labels[label]))
        self._layers.append(layer)

    def add_links(
        self,
        relation: Relation,
        terms: Iterable[str],
        weights: Iterable[float] | None = None,
        targets: Iterable[Hashable] | None = None,
    ) -> None:
        previous_count = len(self._terms)
        self._terms.extend(map(self._words.__getitem__, terms))
        term_count = len(self._terms) - previous_count
        self._weights.extend(repeat(1.0, term_count) if weights is None else weights)
        labels = repeat(None, term_count) if targets is None else targets
        self._targets.extend(map(self._labels.__getitem__, labels))
        self._groups.append((len(self._senses) - 1, relation, term_count))
        self.check_link_limit(0)

    def add_forms(self, lemma: str, forms: Iterable[str]) -> None:
        """Record `forms` as irregular inflections of `lemma`."""
        for form in forms:
            lemmas = self._forms.setdefault(form, [])
            if lemma not in lemmas:
                lemmas.append(lemma)

    def check_link_limit(self, pending_count: int) -> None:
        """Raise if `pending_count` more links would exceed MAX_LINKS."""
        if len(self._terms) + pending_count > MAX_LINKS:
            raise RetrofitError(
                f"{self.name} has more than {MAX_LINKS:,} links, the limit. "
                "Remove its rarest headwords, or shorten its longest lists of terms."
            )

    def build(self) -> BaseLexicon:
        if not self._terms:
            raise self._create_empty_error()
        lexicon = self._compact_layers(self._assemble_lexicon()).drop_overridden_links()
        self.notes.update(lexicon.notes)
        lexicon = self._merge_duplicate_senses(self._drop_invalid_links(lexicon))
        if not len(lexicon.links):
            raise self._create_empty_error()
        return replace(lexicon, notes=dict(+self.notes)).drop_unused_words()

    def _create_empty_error(self) -> RetrofitError:
        return RetrofitError(
            f"The lexicon {self.name} is empty: it links no two words. "
            "Add at least one synonym or antonym."
        )

    def _normalize_word(self, word: str) -> str:
        word = " ".join(unicodedata.normalize("NFC", word).split())
        return (self._pattern and self._pattern.extract_word(word)) or word

    def _normalize_forms(self) -> dict[str, list[str]]:
        forms: dict[str, dict[str, None]] = {}
        for form, lemmas in self._forms.items():
            unique_lemmas = forms.setdefault(self._normalize_word(form), {})
            unique_lemmas.update(dict.fromkeys(map(self._normalize_word, lemmas)))
        return {form: list(lemmas) for form, lemmas in forms.items() if form}

    def _compact_layers(self, lexicon: BaseLexicon) -> BaseLexicon:
        """Renumber the layers from 0, and set a name that has one part for each."""
        values, layers = np.unique(lexicon.senses.layer, return_inverse=True)
        name = self.name.replace("|", "/")
        if len(values) > 1:
            name = LAYER_SEPARATOR.join(f"{name} (layer {layer})" for layer in range(len(values)))
        senses = replace(lexicon.senses, layer=layers.astype(np.int32))
        return replace(lexicon, senses=senses, name=name)

    def _assemble_lexicon(self) -> BaseLexicon:
        words = AutoIndex()
        index_map = np.array(
            [words[self._normalize_word(str(word))] for word in self._words], np.int32
        )
        head, pos, frequency, incidental, ids, definitions, labels = zip(*self._senses, strict=True)
        senses = Senses(
            index_map[list(head)],
            np.array(pos, np.uint8),
            np.array(frequency, np.float32),
            np.array(incidental, bool),
            np.array(self._layers, np.int32),
            as_object_array(ids),
            as_object_array(definitions),
        )
        sense_by_label = np.full(len(self._labels), -1, np.int32)
        sense_by_label[list(labels)] = np.arange(len(labels))
        sense_by_label[0] = -1
        group_senses, relations, group_sizes = np.array(self._groups, np.int32).T
        links = Links(
            np.repeat(group_senses, group_sizes),
            index_map[np.array(self._terms)],
            np.repeat(relations, group_sizes).astype(np.uint8),
            np.array(self._weights, np.float32),
            sense_by_label[np.array(self._targets)],
        )
        empty_word_index = words.get("", -1)
        self.notes["senses with no headword"] += int(np.sum(senses.head == empty_word_index))
        order = np.argsort(senses.head, kind="stable")
        lexicon = BaseLexicon(
            list(map(str, words)),
            senses,
            links[links.term != empty_word_index],
            self._normalize_forms(),
        )
        return lexicon.select_senses(order[senses.head[order] != empty_word_index])

    def _drop_invalid_links(self, lexicon: BaseLexicon) -> BaseLexicon:
        links = lexicon.links
        heads = lexicon.senses.head[links.sense]
        pair_codes = encode_pairs(heads, links.term)
        is_antonym = links.has_relation(ANTONYM_RELATIONS)
        link_codes = (links.sense.astype(np.int64) << 31 | links.term) << 1 | is_antonym
        _, first_indices = np.unique(link_codes, return_index=True)
        is_antonym_pair = np.isin(pair_codes, pair_codes[links.relation == Relation.ANTONYM])
        masks_by_reason = {
            "words listed as their own term": heads == links.term,
            "synonyms that are also listed as antonyms": ~is_antonym & is_antonym_pair,
            "repeated terms": ~build_membership_mask(first_indices, len(links)),
        }
        is_dropped = np.zeros(len(links), bool)
        for reason, is_invalid in masks_by_reason.items():
            self.notes[reason] += int(np.sum(is_invalid & ~is_dropped))
            is_dropped |= is_invalid
        return replace(lexicon, links=links[~is_dropped])

    def _merge_duplicate_senses(self, lexicon: BaseLexicon) -> BaseLexicon:
        senses, links, indptr = lexicon.senses, lexicon.links, lexicon.link_indptr.tolist()
        codes = links.term.astype(np.int64) << 8 | links.relation
        codes = codes[np.lexsort((codes, links.sense))]
        sense_by_content: dict[Hashable, int] = {}
        canonical_indices = np.arange(len(senses) + 1, dtype=np.int32)
        canonical_indices[-1] = -1
        key_columns = senses.head, senses.layer, senses.pos, senses.id, senses.definition
        details = zip(*(column.tolist() for column in key_columns), strict=True)
        for sense, detail in enumerate(details):
            # A sense with no links is a placeholder that preserves the later sense numbers.
            if content := codes[indptr[sense] : indptr[sense + 1]].tobytes():
                canonical_indices[sense] = sense_by_content.setdefault((detail, content), sense)
        unique_indices = np.flatnonzero(canonical_indices[:-1] == np.arange(len(senses)))
        self.notes["repeated senses"] += len(senses) - len(unique_indices)
        frequency = np.bincount(canonical_indices[:-1], senses.frequency, len(senses))
        return replace(
            lexicon,
            senses=replace(senses, frequency=frequency.astype(np.float32)),
            links=replace(links, target=canonical_indices[links.target]),
        ).select_senses(unique_indices)
