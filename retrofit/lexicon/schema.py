"""The columnar schema of a lexicon: a table of senses and a table of links."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError, create_choice_error
from retrofit.numeric.arrays import Floats, Ints, Mask
from retrofit.numeric.columns import Columns
from retrofit.utils.validation import validate_words


class Relation(IntEnum):
    """The relation of a term to its headword. The values are stored in files: append only."""

    SYNONYM = 0
    SIMILAR = 1
    BROADER = 2
    NARROWER = 3
    DERIVED = 4
    RELATED = 5
    ANTONYM = 6
    INDIRECT_ANTONYM = 7

    @property
    def field(self) -> str:
        """The name of this relation's list of terms, in `from_dict` and in files."""
        return _EXTERNAL_NAMES[self][1]

    @property
    def label(self) -> str:
        """The name of this relation in options and in explanations."""
        return _EXTERNAL_NAMES[self][0]

    @classmethod
    def parse_names(cls, names: object) -> list["Relation"]:
        requested_names = validate_words("relations", names)
        for name in requested_names:
            if name not in RELATION_NAMES:
                raise create_choice_error("relation", name, (relation.label for relation in cls))
        if not requested_names:
            raise RetrofitError("relations is empty. Name at least one, such as 'synonym'.")
        return [RELATION_NAMES[name] for name in requested_names]


# Relation: (label, field). Users' files and programs contain these strings.
_EXTERNAL_NAMES = {
    Relation.SYNONYM: ("synonym", "synonyms"),
    Relation.SIMILAR: ("similar", "similar"),
    Relation.BROADER: ("broader", "broader"),
    Relation.NARROWER: ("narrower", "narrower"),
    Relation.DERIVED: ("derived", "derived"),
    Relation.RELATED: ("related", "related"),
    Relation.ANTONYM: ("antonym", "antonyms"),
    Relation.INDIRECT_ANTONYM: ("indirect_antonym", "indirect_antonyms"),
}
RELATION_NAMES = {
    name: relation for relation in Relation for name in (relation.label, relation.field)
}
ANTONYM_RELATIONS = (Relation.ANTONYM, Relation.INDIRECT_ANTONYM)


@dataclass(frozen=True)
class Senses(Columns):
    """One row per sense. A headword's senses are contiguous and in order."""

    head: Ints  # index into the lexicon's words, ascending
    pos: Ints  # index into PARTS_OF_SPEECH
    frequency: Floats
    incidental: Mask  # a name or function word: the sense must not update the word's vector
    layer: Ints  # index of the source lexicon in a merge; higher layers have priority
    id: NDArray[Any]  # str or None
    definition: NDArray[Any]  # str or None


@dataclass(frozen=True)
class Links(Columns):
    """One row for each term of each sense, in the source's order."""

    sense: Ints  # ascending
    term: Ints  # index into the lexicon's words
    relation: Ints
    weight: Floats
    target: Ints  # index of the term's sense, or -1 if the source does not specify it

    def has_relation(self, relations: Iterable[Relation]) -> Mask:
        """Return a mask (link_count,) of the links whose relation is in `relations`."""
        is_requested = np.zeros(len(Relation), bool)
        is_requested[list(relations)] = True
        return is_requested[self.relation]
