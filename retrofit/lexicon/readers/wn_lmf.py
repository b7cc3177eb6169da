"""WN-LMF, the XML format of the Global WordNet Association, parsed as a stream."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder, parse_weight
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.readers.synsets import (
    Pointer,
    PointerType,
    Synset,
    add_sense,
    check_synset_sizes,
    is_name_or_function_word,
)
from retrofit.linguistics.parts_of_speech import parse_pos_tag
from retrofit.utils.files import open_input

_RELATION_NAMES = {
    PointerType.ANTONYM: "antonym anto_gradable anto_simple anto_converse",
    PointerType.SIMILAR: "similar",
    PointerType.SEE_ALSO: "also",
    PointerType.BROADER: "hypernym instance_hypernym",
    PointerType.NARROWER: "hyponym",
    PointerType.DERIVED: "derivation pertainym participle",
    PointerType.RELATED: "holo_member holo_part holo_substance mero_member mero_part "
    "mero_substance attribute entails causes domain_topic has_domain_topic",
}
POINTER_TYPES = {
    name: pointer_type for pointer_type, names in _RELATION_NAMES.items() for name in names.split()
}
_DOCUMENT_START = re.compile(rb"\s*<.*?\bLexicalResource\b", re.DOTALL)


class _Sense(NamedTuple):
    word: str
    entry_id: str | None
    synset_id: str
    tag_count: float
    relations: list[tuple[PointerType, str]]
    is_incidental: bool


def matches_format(source_file: SourceFile) -> bool:
    return bool(
        _DOCUMENT_START.match(source_file.prefix_bytes[:4096].translate(None, b"\0\xff\xfe"))
    )


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    senses: dict[str, _Sense] = {}
    synsets: dict[str, Synset] = {}
    member_order: dict[tuple[str, str | None], int] = {}
    for element, language in _iter_elements(source_file):
        location = f"{source_file.path}, <{element.tag} id={element.get('id')!r}>"
        try:
            if element.tag == "LexicalEntry":
                senses.update(_parse_entry(element, language, location, builder))
                continue
            synset_id = element.attrib["id"]
            pointers = [Pointer(*relation) for relation in _get_relations(element, "Synset")]
            definition = " ".join(element.findtext("Definition", "").split()) or None
            pos = parse_pos_tag(element.get("partOfSpeech"))
            synsets[synset_id] = Synset([], pos, definition, pointers, synset_id)
            for index, member_id in enumerate(element.get("members", "").split()):
                member_order[synset_id, member_id] = index
        except KeyError as error:
            raise RetrofitError(
                f"{location} lacks {error}, which WN-LMF requires. Add it."
            ) from None
    _link_senses(senses, synsets, member_order)
    check_synset_sizes(builder, synsets)
    for sense in senses.values():
        if sense.synset_id not in synsets:
            builder.notes["pointers to a missing synset"] += 1
            continue
        add_sense(
            builder, synsets, sense.synset_id, sense.word, sense.tag_count, sense.is_incidental
        )


def _iter_elements(source_file: SourceFile) -> Iterator[tuple[Element, str]]:
    """Yield each LexicalEntry and Synset of the selected language, with that language."""
    language, selected_language = "", source_file.language
    languages: dict[str, None] = {}
    for event, element in _iter_events(source_file):
        if event == "start" and element.tag == "LexiconExtension":
            raise RetrofitError(
                f"{source_file.path} is a WN-LMF extension, which needs its base lexicon. "
                f"Add both with wn.add(), then load 'wn:{element.get('id')}'."
            )
        if event == "start" and element.tag == "Lexicon":
            language = element.get("language", "")
            languages[language] = None
            if selected_language is None and len(languages) > 1:
                raise RetrofitError(
                    f"{source_file.path} mixes languages ({', '.join(languages)}, ...). "
                    "Select one with language= or --language."
                )
        elif event == "end" and element.tag in ("LexicalEntry", "Synset"):
            if selected_language in (None, language):
                yield element, language
            element.clear()
    if selected_language is not None and selected_language not in languages:
        raise RetrofitError(
            f"{source_file.path} has no lexicon in the language {selected_language!r}. "
            f"Choose from: {', '.join(languages)}."
        )


def _iter_events(source_file: SourceFile) -> Iterator[tuple[str, Element]]:
    try:
        with open_input(source_file.path) as stream:
            yield from ElementTree.iterparse(stream, ("start", "end"))
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # Or a bad encoding name.
        raise RetrofitError(
            f"{source_file.path} is not well-formed WN-LMF XML ({error}). "
            "Correct it or, if it is truncated, download it again."
        ) from None


def _get_relations(element: Element, kind: str) -> list[tuple[PointerType, str]]:
    return [
        (POINTER_TYPES[relation.attrib["relType"]], relation.attrib["target"])
        for relation in element.findall(f"{kind}Relation")
        if relation.attrib["relType"] in POINTER_TYPES
    ]


def _parse_entry(
    entry: Element, language: str, location: str, builder: LexiconBuilder
) -> Iterator[tuple[str, _Sense]]:
    if (lemma := entry.find("Lemma")) is None:
        raise KeyError("Lemma")
    word = lemma.attrib["writtenForm"]
    builder.add_forms(word, [form.attrib["writtenForm"] for form in entry.findall("Form")])
    is_incidental = language.startswith("en") and is_name_or_function_word(word)
    for sense in entry.findall("Sense"):
        tag_count = sum(parse_weight(count.text, location) for count in sense.findall("Count"))
        relations = _get_relations(sense, "Sense")
        details = entry.get("id"), sense.attrib["synset"], tag_count, relations, is_incidental
        yield sense.attrib["id"], _Sense(word, *details)


def _link_senses(
    senses: dict[str, _Sense],
    synsets: dict[str, Synset],
    member_order: dict[tuple[str, str | None], int],
) -> None:
    """Add each sense's word and relations to its synset."""

    def get_rank(sense_id: str) -> int:
        # As in the wn library, `members` can list sense ids or entry ids.
        sense = senses[sense_id]
        entry_rank = member_order.get((sense.synset_id, sense.entry_id), len(member_order))
        return member_order.get((sense.synset_id, sense_id), entry_rank)

    member_indices = {}
    for sense_id in sorted(senses, key=get_rank):
        if synset := synsets.get(senses[sense_id].synset_id):
            member_indices[sense_id] = len(synset.words)
            synset.words.append(senses[sense_id].word)
    for sense_id in member_indices:
        sense = senses[sense_id]
        for pointer_type, target_id in sense.relations:
            # The target of a sense relation is a sense or a whole synset.
            synset_id = senses[target_id].synset_id if target_id in senses else target_id
            pointer = Pointer(pointer_type, synset_id, sense.word, member_indices.get(target_id))
            synsets[sense.synset_id].pointers.append(pointer)
