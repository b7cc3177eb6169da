"""A WordNet database directory: data.noun, index.noun, noun.exc, ..., and index.sense (counts)."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.readers.synsets import (
    Pointer,
    PointerType,
    Synset,
    add_sense,
    check_synset_sizes,
    is_name_or_function_word,
)
from retrofit.utils.files import read_text

_POS_FILE_NAMES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SYMBOLS = {
    PointerType.ANTONYM: "!",
    PointerType.SIMILAR: "&",
    PointerType.SEE_ALSO: "^ $",
    PointerType.BROADER: "@ @i",
    PointerType.NARROWER: "~",
    PointerType.DERIVED: "+ \\ <",
    PointerType.RELATED: "#m #p #s %m %p %s = * > ;c -c",
}
_POINTER_TYPES = {
    symbol: pointer_type for pointer_type, symbols in _SYMBOLS.items() for symbol in symbols.split()
}
_SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_LICENCE_LINE = re.compile(r" +\d{1,3}\b")
ADJECTIVE_MARKER = re.compile(r"\((?:a|p|ip)\)")  # The syntactic position, as in "galore(ip)".


class _SenseRecord(NamedTuple):
    sense_key: str
    tag_count: int


def read(directory: Path, builder: LexiconBuilder) -> None:
    directory = _find_database(directory)
    synsets, synset_keys = _read_synsets(directory)
    check_synset_sizes(builder, synsets)
    for name in _POS_FILE_NAMES.values():
        for form, lemmas in _parse_file(directory / f"{name}.exc", _parse_exception):
            for lemma in lemmas:
                builder.add_forms(lemma, [form])
    records = dict(_parse_file(directory / "index.sense", _parse_sense_record))
    for (lemma, _), keys in synset_keys.items():
        for key in keys:
            if key not in synsets:
                builder.notes["pointers to a missing synset"] += 1
                continue
            count = records[lemma, key].tag_count if (lemma, key) in records else 0
            for word in synsets[key].words:
                if word.lower() == lemma:
                    add_sense(builder, synsets, key, word, count, is_name_or_function_word(word))


def read_sense_keys(directory: Path) -> dict[tuple[str, str | None], tuple[str, int]]:
    """Return {(lowercase lemma, synset id): (sense key, sense number)}."""
    directory = _find_database(directory)
    synsets, synset_keys = _read_synsets(directory)
    records = dict(_parse_file(directory / "index.sense", _parse_sense_record))
    return {
        (lemma, synsets[key].id): (records[lemma, key].sense_key, sense_number)
        for (lemma, _), keys in synset_keys.items()
        for sense_number, key in enumerate(keys, 1)
    }


def _find_database(directory: Path) -> Path:
    for candidate in directory, directory / "dict":
        if (candidate / "data.noun").exists():
            return candidate
    raise RetrofitError(
        f"{directory} has no data.noun. Pass a WordNet database directory or a lexicon file."
    )


def _read_synsets(directory: Path) -> tuple[dict[str, Synset], dict[tuple[str, str], list[str]]]:
    """Return the synsets by key, and each (lemma, pos)'s synset keys in sense order."""
    synsets: dict[str, Synset] = {}
    synset_keys: dict[tuple[str, str], list[str]] = {}
    for name in _POS_FILE_NAMES.values():
        data_path, index_path = directory / f"data.{name}", directory / f"index.{name}"
        if data_path.exists() != index_path.exists():
            raise RetrofitError(
                f"{directory} has only one of {data_path.name} and {index_path.name}. "
                "Copy the complete WordNet database."
            )
        synsets.update(_parse_file(data_path, _parse_synset))
        synset_keys.update(_parse_file(index_path, _parse_index_entry))
    # Names such as bank.n.01 are the same in every copy of a release; byte offsets are not.
    for (lemma, pos), keys in synset_keys.items():
        for sense_number, key in enumerate(keys, 1):
            if key in synsets and synsets[key].words[0].lower() == lemma:
                synsets[key].id = f"{lemma.replace(' ', '_')}.{pos}.{sense_number:02}"
    return synsets, synset_keys


def _parse_file[Entry](path: Path, parse_line: Callable[[str], Entry]) -> Iterator[Entry]:
    """Parse each line of `path`, if it exists, except the numbered lines of the licence."""
    text = read_text(path) if path.exists() else ""
    for line_number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not _LICENCE_LINE.match(line):
            try:
                yield parse_line(line)
            except (ValueError, LookupError):
                raise RetrofitError(
                    f"{path}, line {line_number} is not in WordNet's database format: "
                    f"{line[:60]!r}. Replace the file with an unmodified copy."
                ) from None


def _replace_underscores(lemma: str) -> str:
    return lemma.replace("_", " ")


def _parse_exception(line: str) -> tuple[str, list[str]]:
    form, *lemmas = map(_replace_underscores, line.split())
    return form, lemmas


def _parse_index_entry(line: str) -> tuple[tuple[str, str], list[str]]:
    lemma, pos, synset_count, pointer_count, *fields = line.split()
    offsets = fields[int(pointer_count) + 2 :]
    if pos not in _POS_FILE_NAMES or len(offsets) != int(synset_count):
        raise ValueError
    return (_replace_underscores(lemma), pos), [pos + offset for offset in offsets]


def _parse_sense_record(line: str) -> tuple[tuple[str, str], _SenseRecord]:
    sense_key, offset, _, tag_count = line.split()
    lemma, lexical_sense = sense_key.split("%")
    if not tag_count.isdecimal() or len(tag_count) > 9:
        raise ValueError
    synset_key = _SENSE_KEY_POS[lexical_sense[0]] + offset
    return (_replace_underscores(lemma), synset_key), _SenseRecord(sense_key, int(tag_count))


def _parse_synset(line: str) -> tuple[str, Synset]:
    entry, _, gloss = line.partition("|")
    fields = entry.split()
    words_end = 4 + 2 * int(fields[3], 16)
    words = [_replace_underscores(ADJECTIVE_MARKER.sub("", word)) for word in fields[4:words_end:2]]
    pos = fields[2].replace("s", "a")
    if pos not in _POS_FILE_NAMES or not words:
        raise ValueError
    pointers = []
    for start in range(words_end + 1, words_end + 1 + 4 * int(fields[words_end]), 4):
        symbol, offset, target_pos, members = fields[start : start + 4]
        if symbol in _POINTER_TYPES:
            source, target = divmod(int(members, 16), 256)
            key = target_pos.replace("s", "a") + offset
            word = words[source - 1] if source else None
            member_index = target - 1 if target else None
            pointers.append(Pointer(_POINTER_TYPES[symbol], key, word, member_index))
    return pos + fields[0], Synset(words, pos, gloss.strip() or None, pointers)
