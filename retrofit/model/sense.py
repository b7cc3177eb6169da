"""The public view of one sense."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from retrofit.lexicon import bundled
from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.numeric.arrays import Floats

MAX_LABEL_CANDIDATES = 12
LABEL_TERM_COUNT = 3


@dataclass(frozen=True)
class Sense:
    key: str  # "bank#1": the number is the sense's index in the lexicon
    pos: str | None
    synonyms: list[str] = field(repr=False)
    antonyms: list[str] = field(repr=False)
    label: str  # its first terms, which another sense can share; see `description`
    prior: float  # its probability without a context
    id: str | None = field(repr=False)  # in the source, such as a WordNet synset
    definition: str | None = field(repr=False)
    vector: Floats = field(repr=False, compare=False)
    # Not a field. `key` starts with the table's spelling, which can differ from the lexicon's.
    _headword = ""

    @property
    def wordnet_key(self) -> str | None:
        """The WordNet 3.0 sense key, such as "bank%1:17:01::", or None for another lexicon."""
        return bundled.get_sense_key(self._headword, self.id, self.synonyms)

    @cached_property
    def description(self) -> str:
        """The definition, or else terms and keywords. It differs for each sense of a word."""
        # A pickle from version 0.1.0 has neither the text nor the function.
        describe_sense = vars(self).get("_describe_sense")
        return describe_sense() if describe_sense else self.definition or self.label or self.key

    def __getstate__(self) -> dict[str, Any]:
        """Store the description instead of its function, which references the whole lexicon."""
        state = {"description": self.description} | vars(self)
        state.pop("_describe_sense", None)
        return state

    @staticmethod
    def from_lexicon(
        lexicon: BaseLexicon,
        sense: int,
        key: str,
        prior: float,
        vector: Floats,
        describe_sense: Callable[[], str],
    ) -> "Sense":
        columns, terms = lexicon.senses, lexicon.get_terms(sense)
        antonyms = list(terms.get(Relation.ANTONYM, ()))
        label_terms = list_label_terms(lexicon, sense) or [f"not {term}" for term in antonyms]
        vector.setflags(write=False)
        view = Sense(
            key=key,
            pos=PARTS_OF_SPEECH[columns.pos[sense]],
            synonyms=list(terms.get(Relation.SYNONYM, ())),
            antonyms=antonyms,
            label=", ".join(label_terms[:LABEL_TERM_COUNT]),
            prior=prior,
            id=columns.id[sense],
            definition=columns.definition[sense],
            vector=vector,
        )
        headword = lexicon.words[columns.head[sense]]
        vars(view).update(_headword=headword, _describe_sense=describe_sense)
        return view


def list_label_terms(lexicon: BaseLexicon, sense: int) -> list[str]:
    """Return the attracting terms of the sense at index `sense`, most descriptive first."""
    head = fold_word(lexicon.words[lexicon.senses.head[sense]])
    # Terms such as "bank building" do not describe "bank", so they are sorted last.
    return sorted(
        lexicon.list_attracting_terms(sense)[:MAX_LABEL_CANDIDATES],
        key=lambda term: head in fold_word(term).split(),
    )


def find_sense(senses: list[Sense], identifier: str) -> Sense | None:
    """Return the sense with this source id, or else this WordNet sense key or NLTK synset name."""
    for sense in senses:
        if sense.id == identifier:
            return sense
    for sense in senses:
        key = sense.wordnet_key
        if key and key == bundled.resolve_sense_key(sense._headword, str(identifier)):
            return sense
    return None
