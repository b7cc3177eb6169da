"""Flattens a wordnet's synset graph to word senses, for every wordnet reader."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.english import FUNCTION_WORDS


class PointerType(Enum):
    ANTONYM = auto()
    SIMILAR = auto()  # between an adjective cluster's head and its satellites
    SEE_ALSO = auto()
    BROADER = auto()
    NARROWER = auto()
    DERIVED = auto()
    RELATED = auto()


class Pointer(NamedTuple):
    type: PointerType
    synset: str
    word: str | None = None  # the source word, or None for the whole synset
    member_index: int | None = None  # the target word's index in its synset, or None for all


@dataclass
class Synset:
    words: list[str]
    pos: str | None
    definition: str | None
    pointers: list[Pointer]
    id: str | None = None


_RELATIONS = {
    PointerType.ANTONYM: Relation.ANTONYM,
    PointerType.SIMILAR: Relation.SIMILAR,
    PointerType.SEE_ALSO: Relation.SIMILAR,
    PointerType.BROADER: Relation.BROADER,
    PointerType.NARROWER: Relation.NARROWER,
    PointerType.DERIVED: Relation.DERIVED,
    PointerType.RELATED: Relation.RELATED,
}
# A synset can have hundreds of these pointers.
_FIRST_WORD_ONLY = (PointerType.NARROWER, PointerType.RELATED)


def is_name_or_function_word(word: str) -> bool:
    """Whether the senses of `word` in an English wordnet are incidental, such as "in" for inch."""
    return word != word.lower() or word in FUNCTION_WORDS


def check_synset_sizes(builder: LexiconBuilder, synsets: Mapping[str, Synset]) -> None:
    """Raise before any link is built if the synonyms alone exceed the link limit."""
    sizes = (len(synset.words) for synset in synsets.values())
    builder.check_link_limit(sum(size * (size - 1) for size in sizes))


def add_sense(
    builder: LexiconBuilder,
    synsets: Mapping[str, Synset],
    key: str,
    word: str,
    frequency: float,
    incidental: bool,
) -> None:
    synset = synsets[key]
    terms_by_relation: dict[Relation, list[tuple[str, str]]] = defaultdict(list)

    def add_terms(relation: Relation, target: str, member_index: int | None = None) -> None:
        words = synsets[target].words
        terms = words if member_index is None else words[member_index : member_index + 1]
        terms_by_relation[relation] += [(term, target) for term in terms]

    def get_pointers(source: str, pointer_type: PointerType) -> list[Pointer]:
        pointers = synsets[source].pointers
        return [item for item in pointers if item.type is pointer_type and item.synset in synsets]

    add_terms(Relation.SYNONYM, key)
    for pointer in synset.pointers:
        if pointer.synset not in synsets:
            builder.notes["pointers to a missing synset"] += word == synset.words[0]
        elif pointer.word in (None, word):
            member_index = 0 if pointer.type in _FIRST_WORD_ONLY else pointer.member_index
            add_terms(_RELATIONS[pointer.type], pointer.synset, member_index)
    for antonym in get_pointers(key, PointerType.ANTONYM):
        add_terms(Relation.INDIRECT_ANTONYM, antonym.synset)
        for satellite in get_pointers(antonym.synset, PointerType.SIMILAR):
            add_terms(Relation.INDIRECT_ANTONYM, satellite.synset)
    for similar in get_pointers(key, PointerType.SIMILAR):
        for antonym in get_pointers(similar.synset, PointerType.ANTONYM):
            add_terms(Relation.INDIRECT_ANTONYM, antonym.synset, antonym.member_index)

    builder.add_sense(
        word,
        pos=synset.pos,
        frequency=frequency,
        definition=synset.definition,
        id=synset.id,
        incidental=incidental,
        label=(word, key),
    )
    # Overlaps come from this flattening, not from the source, so no note counts them.
    seen_terms = {word}
    relations = sorted(terms_by_relation, key=lambda value: (value is not Relation.ANTONYM, value))
    for relation in relations:
        pairs = terms_by_relation[relation]
        new_terms = {term: (term, target) for term, target in pairs if term not in seen_terms}
        seen_terms.update(new_terms)
        builder.add_links(relation, new_terms, targets=new_terms.values())
