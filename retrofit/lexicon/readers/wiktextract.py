"""Wiktionary as wiktextract writes it: JSON Lines, read one line at a time."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import orjson

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.parts_of_speech import parse_pos_tag
from retrofit.utils.files import open_input

MAX_LINE_BYTES = 1 << 26
_LINKAGES = {
    "synonyms": Relation.SYNONYM,
    "antonyms": Relation.ANTONYM,
    "hypernyms": Relation.BROADER,
    "hyponyms": Relation.NARROWER,
    "related": Relation.RELATED,
}
_WORD = re.compile(r"\w+")
# One item of a sense_index list, with an optional range: "2", "2a", "1.2", "1–3", "1.1-3".
_INDEX_ITEM = re.compile(r"(\d[\d.]*[a-z]?)(?:\s*[-–—]\s*(\d[\d.]*[a-z]?))?")
_INDEX_COMPONENT = re.compile(r"\d{1,9}|[a-z]")

type SenseIndex = tuple[int, ...]  # (1, 2) for "1.2" and for "1b"


def matches_format(source_file: SourceFile) -> bool:
    # UTF-16 matches too, so that `read` can ask for UTF-8.
    prefix = source_file.prefix_bytes.translate(None, b"\0\xff\xfe").lstrip()
    if not prefix.startswith(b"{"):
        return False
    # The first entries of a dump can be redirects. `read` validates every line.
    return source_file.suffix == ".jsonl" or any(
        re.match(rb'\{(?=.*"senses":\s*\[)(?=.*"word":\s*")', line) for line in prefix.splitlines()
    )


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    languages: dict[str, None] = {}
    for line_number, line in _iter_lines(source_file):
        try:
            entry = orjson.loads(line)
            if "word" not in entry and "redirect" in entry:
                continue
            if source_file.language in (None, entry.get("lang_code"), entry.get("lang")):
                languages[entry.get("lang_code", "")] = None
                _add_entry(entry, builder)
        except (ValueError, TypeError, AttributeError, KeyError) as error:
            cause = f"no field {error}" if isinstance(error, KeyError) else error
            raise RetrofitError(
                f"{source_file.format_location(line_number)} is not a wiktextract entry ({cause}): "
                f"{line[:60].decode(errors='replace')!r}. Each line must be a UTF-8 JSON object "
                'with "word" and "senses". If the file is truncated, download it again.'
            ) from None
        if len(languages) > 1:
            raise RetrofitError(
                f"{source_file.path} mixes languages ({', '.join(map(str, languages))}, ...). "
                "Select one with language= or --language."
            )
    if source_file.language and not languages:
        raise RetrofitError(
            f"{source_file.path} has no entry in the language {source_file.language!r}."
        )


def _iter_lines(source_file: SourceFile) -> Iterator[tuple[int, bytes]]:
    with open_input(source_file.path) as stream:
        lines = iter(partial(stream.readline, MAX_LINE_BYTES + 1), b"")
        for line_number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE_BYTES:
                raise RetrofitError(
                    f"{source_file.format_location(line_number)} is over "
                    f"{MAX_LINE_BYTES >> 20} MiB, the limit for a wiktextract line. "
                    "Write one entry per line, or remove this entry."
                )
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield line_number, line


def _add_entry(entry: dict[str, Any], builder: LexiconBuilder) -> None:
    word, senses, sense_indices = entry["word"].strip(), [], []
    all_senses = entry.get("senses", ())
    for sense, sense_index in zip(all_senses, _number_senses(all_senses), strict=True):
        if lemmas := [form["word"].strip() for form in sense.get("form_of", ())]:
            for lemma in lemmas:
                builder.add_forms(lemma, [word])
        else:
            senses.append(sense)
            sense_indices.append(sense_index)
    if not senses:
        return
    glosses = [" ".join(" ".join(sense.get("glosses", ())).split()) for sense in senses]
    gloss_tokens = [set(_WORD.findall(gloss.lower())) for gloss in glosses]

    entry_links: dict[tuple[int, str], list[Any]] = defaultdict(list)
    for name in _LINKAGES:
        for link in entry.get(name, ()):
            positions = _find_linked_senses(link, sense_indices, gloss_tokens)
            builder.notes["links to a missing sense_index"] += not positions
            for position in positions:
                entry_links[position, name].append(link)

    for position, sense in enumerate(senses):
        builder.add_sense(
            word,
            pos=parse_pos_tag(entry.get("pos")),
            definition=glosses[position] or None,
            id=str(sense["id"]) if sense.get("id") else None,
            incidental=entry.get("pos") == "name",
        )
        for name, relation in _LINKAGES.items():
            links = [*sense.get(name, ()), *entry_links[position, name]]
            builder.add_links(relation, (link["word"].strip() for link in links if "word" in link))


def _parse_sense_index(text: str) -> SenseIndex:
    components = _INDEX_COMPONENT.findall(text)
    return tuple(int(part) if part.isdecimal() else ord(part) - ord("a") + 1 for part in components)


def _number_senses(senses: list[dict[str, Any]]) -> Iterator[SenseIndex]:
    """Yield each sense's `sense_index` (de, es, pl), or else its definition number from 1."""
    number = 0
    previous_glosses: list[str] = []
    for sense in senses:
        glosses = sense.get("glosses", [])
        # The glosses of a subsense start with its parent's, and it has its parent's number.
        number += len(glosses) < 2 or glosses[:1] != previous_glosses[:1]
        previous_glosses = glosses
        yield _parse_sense_index(str(sense.get("sense_index") or "")) or (number,)


def _parse_index_ranges(text: str) -> list[tuple[SenseIndex, SenseIndex]]:
    """Return the inclusive ranges of a list such as "1, 3–5". "1.1-3" ends at 1.3."""
    ranges = []
    previous: SenseIndex = ()
    for first_text, last_text in _INDEX_ITEM.findall(text):
        bounds = []
        for bound_text in first_text, last_text or first_text:
            index = _parse_sense_index(bound_text)
            if "." in text and len(index) == 1:
                index = previous[:-1] + index
            bounds.append(previous := index)
        ranges.append((bounds[0], bounds[1]))
    return ranges


def _find_linked_senses(
    link: dict[str, Any], sense_indices: list[SenseIndex], gloss_tokens: list[set[str]]
) -> list[int]:
    """Return the positions of the senses that an entry-level link belongs to."""
    if ranges := _parse_index_ranges(str(link.get("sense_index") or "")):
        # Prefix comparison makes "1" include the subsenses "1a" and "1b".
        return [
            position
            for position, index in enumerate(sense_indices)
            if any(first <= index and index[: len(last)] <= last for first, last in ranges)
        ]
    # Otherwise use the gloss that shares most tokens with the `sense` text, or the first.
    hint_tokens = set(_WORD.findall(link.get("sense", "").lower()))
    overlaps = [len(hint_tokens & tokens) for tokens in gloss_tokens]
    return [overlaps.index(max(overlaps))]
