"""Reads sense-tagged corpora in the format of Raganato et al. (2017)."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from retrofit.errors import RetrofitError
from retrofit.lexicon.readers.wordnet import ADJECTIVE_MARKER
from retrofit.linguistics.parts_of_speech import validate_pos_tag
from retrofit.utils.files import open_input, read_text
from retrofit.wsd.tokens import TaggedToken, annotate_tokens

_SENSE_KEY = re.compile(r"[^%]+%[1-5]:\d\d:\d\d:[^:]*:(\d\d)?")
_DATA_SUFFIX = re.compile(r"(?i)(\.data)?\.xml(\.\w+)?$")


class Instance(NamedTuple):
    token_index: int  # over all the documents
    lemma: str
    pos: str
    source: str  # "senseval2" for the id "senseval2.d000.s000.t000"; empty for "d000.s000.t000"
    gold_keys: frozenset[str]


@dataclass(frozen=True)
class SenseBenchmark:
    name: str
    documents: list[list[list[TaggedToken]]]  # Each is a list of sentences.
    instances: list[Instance]


def read_sense_benchmark(path: Path) -> SenseBenchmark:
    """Read X.data.xml at `path`, and X.gold.key.txt from the same directory."""
    documents = [
        [list(sentence) for sentence in text.iter("sentence")]
        for text in _parse_xml(path).iter("text")
    ]
    elements = [element for document in documents for sentence in document for element in sentence]
    if not any(element.tag == "instance" for element in elements):
        raise RetrofitError(
            f"{path} has no <instance> in a <sentence> of a <text>. "
            "An XML benchmark must be in the format of Raganato et al. (2017)."
        )
    key_path = path.with_name(_DATA_SUFFIX.sub("", path.name) + ".gold.key.txt")
    gold_keys = _read_gold_keys(key_path)
    try:
        instances = [
            _parse_instance(element, index, gold_keys, key_path)
            for index, element in enumerate(elements)
            if element.tag == "instance"
        ]
        return SenseBenchmark(path.name, list(map(_parse_document, documents)), instances)
    except RetrofitError as error:
        raise RetrofitError(f"{path}: {error}") from None


def _parse_xml(path: Path) -> ElementTree.Element:
    with open_input(path) as stream:
        try:
            return ElementTree.parse(stream).getroot()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise RetrofitError(
                f"{path} is not well-formed XML ({error}). Repair it, or download it again."
            ) from None


def _read_gold_keys(path: Path) -> dict[str, set[str]]:
    """The acceptable sense keys of each instance id."""
    try:
        lines = read_text(path).split("\n")
    except RetrofitError as error:
        raise RetrofitError(f"The gold keys must be beside the XML file: {error}") from None
    gold_keys: dict[str, set[str]] = {}
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        instance_id, *fields = line.split()
        keys = [ADJECTIVE_MARKER.sub("", field.lower()) for field in fields]
        if not keys or not all(map(_SENSE_KEY.fullmatch, keys)):
            raise RetrofitError(
                f"{path}, line {line_number}: expected an instance id and WordNet 3.0 sense keys, "
                f"as in 'd000.s000.t000 art%1:09:00::', but found {line!r:.80}."
            )
        gold_keys.setdefault(instance_id, set()).update(keys)
    return gold_keys


def _parse_instance(
    element: ElementTree.Element, token_index: int, gold_keys: dict[str, set[str]], key_path: Path
) -> Instance:
    instance_id, lemma = element.get("id", ""), element.get("lemma")
    pos = validate_pos_tag(element.get("pos"))
    if not (instance_id and lemma and pos):
        raise RetrofitError(
            f"the instance {element.attrib!r:.120} needs an id, a lemma, and a pos of "
            "NOUN, VERB, ADJ or ADV."
        )
    if instance_id not in gold_keys:
        raise RetrofitError(f"the instance {instance_id!r:.60} has no line in {key_path}. Add one.")
    source = ".".join(instance_id.split(".")[:-3])
    return Instance(token_index, lemma, pos, source, frozenset(gold_keys[instance_id]))


def _parse_document(sentences: list[list[ElementTree.Element]]) -> list[list[TaggedToken]]:
    return annotate_tokens(  # type: ignore[return-value]  # Annotated tokens are never strings.
        [[(word.text or "").strip() for word in words] for words in sentences],
        [[word.get("lemma") for word in words] for words in sentences],
        [[word.get("pos") for word in words] for words in sentences],
    )
