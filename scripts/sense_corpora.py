"""Reads SemCor, in NLTK's XML, and Princeton's gloss corpus, in own-pt's JSON Lines."""

import json
import lzma
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from retrofit.lexicon.bundled import load_wordnet
from retrofit.lexicon.readers.wordnet import ADJECTIVE_MARKER, read_sense_keys
from retrofit.linguistics.parts_of_speech import parse_pos_tag


class Word(NamedTuple):
    text: str
    pos: str | None = None
    sense: int = -1  # an index into the bundled WordNet's senses


class Document(NamedTuple):
    sentences: list[list[Word]]
    is_fully_tagged: bool  # In SemCor's brownv, only verbs have senses.


class Gloss(NamedTuple):
    sense: int  # any sense of the synset
    definition: list[str]
    definition_senses: list[int]
    examples: list[list[Word]]


def index_sense_keys(wordnet_directory: Path) -> dict[str, int]:
    """Map each sense key to its sense. Of "earth" and "Earth", the lower-case one has the key."""
    wordnet, keys = load_wordnet(), read_sense_keys(wordnet_directory)
    words = [wordnet.words[head] for head in wordnet.senses.head.tolist()]
    return {
        ADJECTIVE_MARKER.sub("", keys[words[sense].lower(), wordnet.senses.id[sense]][0]): sense
        for sense in sorted(range(len(words)), key=lambda sense: words[sense].islower())
    }


def read_semcor(directory: Path, senses_by_key: dict[str, int]) -> list[Document]:
    def parse_word(element):
        key = f"{element.get('lemma')}%{element.get('lexsn', '').split(';')[0]}"
        sense = -1 if element.get("pn") else senses_by_key.get(ADJECTIVE_MARKER.sub("", key), -1)
        return Word(
            (element.text or "").replace("_", " "), parse_pos_tag(element.get("pos")), sense
        )

    return [
        Document(
            [list(map(parse_word, sentence)) for sentence in ElementTree.parse(path).iter("s")],
            "brownv" not in path.parts[-3],
        )
        for path in sorted(directory.glob("brown*/tagfiles/*.xml"))
    ]


def read_glosses(path: Path, senses_by_key: dict[str, int]) -> list[Gloss]:
    glosses = []
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            own_keys = [key for key in record["keys"] if key in senses_by_key]
            if own_keys:
                glosses.append(_parse_gloss(senses_by_key[own_keys[0]], record, senses_by_key))
    return glosses


def _parse_gloss(sense, record, senses_by_key):
    gloss, is_example, phrase_sense = Gloss(sense, [], [], []), False, -1
    for token in record["tokens"]:
        kind = token["kind"][0]
        senses = [senses_by_key[key] for key in token.get("senses", ()) if key in senses_by_key]
        if kind == "ex" and (is_example := token["action"] == "open"):
            gloss.examples.append([])
        elif not is_example:
            gloss.definition.extend(token.get("form", "").lower().split())
            gloss.definition_senses.extend(senses)
        elif kind == "glob":  # A multiword's sense precedes its words.
            phrase_sense = senses[0] if senses else -1
        elif token.get("form", "").strip("“”"):
            gloss.examples[-1].append(
                Word(token["form"], None, senses[0] if senses else phrase_sense)
            )
            phrase_sense = -1
    return gloss
