"""The lexicons in the package. data/NOTICE has their sources and licences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.readers.wordnet import ADJECTIVE_MARKER
from retrofit.lexicon.schema import Links, Relation
from retrofit.lexicon.serialization import deserialize_lexicon, serialize_lexicon
from retrofit.numeric.arrays import Mask, as_object_array, decode_json, encode_json

WORDNET_PATH = Path(__file__).with_name("data") / "wordnet.npz"
SENSE_KEYS_PATH = WORDNET_PATH.with_name("wordnet-sense-keys.npz")
THESAURUS_LINKS_PATH = WORDNET_PATH.with_name("thesaurus-links.npz")
DEFAULT_LEXICON = "english"
_SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")
_SYNSET_TYPES = {"n": "1", "v": "2", "a": "35", "s": "5", "r": "4"}  # The digit after the %.


class _KeyedSense(NamedTuple):
    number: int  # From 1, among the senses of one lemma and part of speech.
    key_suffix: str  # The sense key after the %.
    synset_id: str
    sense_index: int  # In the bundled lexicon.


@cache
def load_wordnet() -> BaseLexicon:
    with np.load(WORDNET_PATH) as archive:
        arrays = dict(archive)
    for name in ("sense.head", "link.sense"):
        arrays[name] = np.cumsum(arrays[name], dtype=np.int32)
    arrays["link.term"] = arrays["sense.head"][arrays["link.target"]]
    arrays["link.weight"] = np.ones(len(arrays["link.term"]), np.float32)
    return deserialize_lexicon(arrays)


@cache
def load_english() -> BaseLexicon:
    """WordNet, with the links of the two thesauri attached to its senses."""
    wordnet = load_wordnet()
    with np.load(THESAURUS_LINKS_PATH) as archive:
        senses, targets = np.cumsum(archive["sense_deltas"], dtype=np.int32), archive["targets"]
        weights = archive["weight_percentages"] / np.float32(100)
        added = Links(senses, wordnet.senses.head[targets], archive["relations"], weights, targets)
    links = wordnet.links + added
    return replace(wordnet, links=links[np.argsort(links.sense, kind="stable")], name="english")


def write_thesaurus_links(links: Links, path: Path = THESAURUS_LINKS_PATH) -> None:
    """Write `links` between WordNet's senses, sorted by sense, with weights in steps of 0.01."""
    np.savez_compressed(
        path,
        sense_deltas=np.diff(links.sense, prepend=0).astype(np.uint16),
        targets=links.target.astype(np.int32),
        relations=links.relation.astype(np.uint8),
        weight_percentages=np.rint(100 * links.weight).astype(np.uint8),
    )


def write_bundle(wordnet: BaseLexicon, path: Path = WORDNET_PATH) -> None:
    """Write `wordnet` to `path`, omitting definitions and the columns derivable from others."""
    senses = replace(wordnet.senses, definition=as_object_array([None] * len(wordnet.senses)))
    arrays = serialize_lexicon(replace(wordnet, senses=senses, notes={}, name="wordnet"))
    del arrays["link.term"], arrays["link.weight"]
    for name in ("sense.head", "link.sense"):  # sorted, so delta encoding compresses well
        deltas = np.diff(arrays[name], prepend=0)
        arrays[name] = deltas.astype(np.min_scalar_type(deltas.max()))
    np.savez_compressed(path, **arrays)  # type: ignore[arg-type]


def write_sense_keys(
    wordnet: BaseLexicon, sense_keys: Mapping[tuple[str, str | None], tuple[str, int]], path: Path
) -> None:
    """Write the result of `read_sense_keys` to `path`, in the order of `wordnet`'s senses."""
    senses = zip(wordnet.senses.head.tolist(), wordnet.senses.id, strict=True)
    records = [sense_keys[wordnet.words[head].lower(), synset_id] for head, synset_id in senses]
    suffixes = [ADJECTIVE_MARKER.sub("", key.partition("%")[2]) for key, _ in records]
    numbers = np.array([number for _, number in records], np.uint8)
    np.savez_compressed(path, suffixes=encode_json(suffixes), numbers=numbers)


def _to_lemma(word: str) -> str:
    return word.lower().replace(" ", "_")


@cache
def _load_sense_keys() -> dict[str, list[_KeyedSense]]:
    """Return the senses of each lemma. Only queries by sense key or synset name load this."""
    wordnet = load_wordnet()
    with np.load(SENSE_KEYS_PATH) as archive:
        numbers, suffixes = archive["numbers"].tolist(), decode_json(archive["suffixes"])
    senses = map(_KeyedSense, numbers, suffixes, wordnet.senses.id, range(len(numbers)))
    senses_by_lemma = defaultdict(list)
    for head, sense in zip(wordnet.senses.head.tolist(), senses, strict=True):
        senses_by_lemma[_to_lemma(wordnet.words[head])].append(sense)
    return dict(senses_by_lemma)


def get_sense_key(headword: str, synset_id: str | None, synonyms: Iterable[str] = ()) -> str | None:
    """Return the WordNet 3.0 sense key, such as "bank%1:17:01::" for ("bank", "bank.n.01").

    Return None if WordNet has no such sense, or if its synset lacks one of `synonyms`, which
    means that `synset_id` is from another lexicon.
    """
    if synset_id is None or not _SYNSET_NAME.fullmatch(synset_id):
        return None
    lemma = _to_lemma(headword)
    for sense in _load_sense_keys().get(lemma, ()):
        if sense.synset_id == synset_id:
            members = load_wordnet().get_terms(sense.sense_index).get(Relation.SYNONYM, ())
            if set(map(_to_lemma, synonyms)) <= {lemma, *map(_to_lemma, members)}:
                return f"{lemma}%{sense.key_suffix}"
    return None


def resolve_sense_key(headword: str, identifier: str) -> str | None:
    """Return the sense key of `headword` for a sense key or an NLTK synset name, or None."""
    identifier = identifier.lower()
    if "%" in identifier:
        return ADJECTIVE_MARKER.sub("", identifier)
    if not (match := _SYNSET_NAME.fullmatch(identifier)):
        return None
    lemma, pos, number = match[1], match[2], int(match[3])
    synset_ids = {
        sense.number: sense.synset_id
        for sense in sorted(_load_sense_keys().get(lemma, ()))
        if sense.key_suffix[0] in _SYNSET_TYPES[pos]
    }
    # NLTK 3.10 numbers a satellite ("s") among the lemma's satellites, which takes priority.
    # The other convention numbers it among all the lemma's adjective senses.
    candidates = dict(enumerate(synset_ids.values(), 1)).get(number), synset_ids.get(number)
    return next(
        filter(None, (get_sense_key(headword, candidate) for candidate in candidates)), None
    )


LOADERS = {"english": load_english, "wordnet": load_wordnet}


def mark_user_senses(lexicon: BaseLexicon) -> Mask:
    """Return a mask (sense_count,) of the senses that come from no bundled lexicon."""
    return np.array([name not in LOADERS for name in lexicon.layer_names])[lexicon.senses.layer]


def mark_user_words(lexicon: BaseLexicon) -> Mask:
    """Return a mask (word_count,) of the headwords and terms that a user has supplied."""
    is_user_word = np.zeros(len(lexicon.words), bool)
    for layer, name in enumerate(lexicon.layer_names):
        if name not in LOADERS:
            words = lexicon.get_layer_words(layer)
            if _is_wordnet_copy(lexicon, layer):
                words = words[[lexicon.words[n] not in load_wordnet().word_index for n in words]]
            is_user_word[words] = True
    return is_user_word


def find_wordnet_layers(lexicon: BaseLexicon) -> list[int]:
    """Return the layers whose senses are those of WordNet 3.0."""
    names = enumerate(lexicon.layer_names)
    return [layer for layer, name in names if name in LOADERS or _is_wordnet_copy(lexicon, layer)]


def _is_wordnet_copy(lexicon: BaseLexicon, layer: int) -> bool:
    """Whether a layer is a saved bundled lexicon or a WordNet 3.0 directory."""
    senses = lexicon.senses[lexicon.senses.layer == layer]
    sample = senses[:: len(senses) // 20 + 1]
    keys = map(get_sense_key, (lexicon.words[head] for head in sample.head), sample.id)
    return 2 * sum(map(bool, keys)) > len(sample)
