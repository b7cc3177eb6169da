"""Dicts and JSON: {"word": [{"synonyms": [...], "antonyms": [...]}, ...]}."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sized
from itertools import islice
from numbers import Integral
from typing import Any

from retrofit.errors import RetrofitError, create_choice_error
from retrofit.lexicon.builder import LexiconBuilder, parse_weight
from retrofit.lexicon.readers.layout import LayoutError, Row, validate_rows
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.schema import RELATION_NAMES, Relation
from retrofit.linguistics.parts_of_speech import parse_pos_tag

METADATA_FIELDS = (
    "pos", "id", "frequency", "definition", "incidental", "forms", "layer", "targets",
)  # fmt: skip
_SAMPLE_SIZE = 200
_SURROGATE = re.compile("[\ud800-\udfff]")


def matches_format(source_file: SourceFile) -> bool:
    return source_file.suffix == ".json" or bool(re.match(r'\s*(\[\s*)?\{\s*"', source_file.text))


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    builder.check_link_limit(source_file.text.count(","))
    try:
        entries = json.loads(source_file.text, object_pairs_hook=_merge_duplicate_keys)
    except json.JSONDecodeError as error:
        location = f"{source_file.format_location(error.lineno)}, column {error.colno}"
        raise RetrofitError(f"{location}: not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError) as error:
        raise LayoutError(f"{source_file.path} is not a lexicon ({error}).") from None
    if not isinstance(entries, dict):
        raise LayoutError(f'{source_file.path} must hold {{"word": [{{"synonyms": [...]}}]}}.')
    _validate_term_lists(source_file, entries)
    add_entries(entries, builder, source_file.resolve_relation)


def _merge_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Concatenate the values of duplicate keys. `json` would keep only the last value."""
    values: dict[str, list[Any]] = {}
    for key, value in pairs:
        values.setdefault(key, []).append(value)
    return {
        key: group[0] if len(group) == 1 else [item for value in group for item in _as_list(value)]
        for key, group in values.items()
    }


def _validate_term_lists(source_file: SourceFile, entries: dict[str, Any]) -> None:
    """Entries that name no field could be any JSON, such as a vocabulary or a glossary."""
    rows = []
    for head, value in islice(entries.items(), 0, None, len(entries) // _SAMPLE_SIZE + 1):
        terms = _as_list(value)
        if all(isinstance(term, str | int | float) for term in terms):
            offset = source_file.text.find(json.dumps(head, ensure_ascii=False))
            line_number = source_file.text.count("\n", 0, max(offset, 0)) + 1
            rows.append(Row(line_number, [head, *map(str, terms)]))
    if 2 * len(rows) > min(len(entries), _SAMPLE_SIZE // 2) and not _is_record(entries):
        validate_rows(source_file, rows)


def _is_record(entries: Mapping[Any, Any]) -> bool:
    return isinstance(entries.get("word"), str) and bool(entries.keys() & RELATION_NAMES)


def _as_list(value: object) -> list[Any]:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)  # The iteration order of a set varies between runs.
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return [] if value is None else [value]


def _count_terms(value: object) -> int:
    """Estimate the link count of an entry from its lengths, without visiting its terms."""
    if isinstance(value, Mapping):
        lists = [terms for name, terms in value.items() if name in RELATION_NAMES]
    elif isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        return sum(map(_count_terms, value))
    else:
        lists = [value]
    return sum(len(terms) for terms in lists if isinstance(terms, list | tuple | set | dict))


def add_entries(
    entries: Mapping[Any, Any], builder: LexiconBuilder, get_relation: Callable[[], Relation]
) -> None:
    """Add each entry. `get_relation` is called for a list of terms that has no field name."""
    if _is_record(entries):
        raise RetrofitError(
            f'{builder.name} must be keyed by headword: {{"{entries["word"]}": ...}}.'
        )
    builder.check_link_limit(sum(map(_count_terms, entries.values())))
    for head, value in entries.items():
        senses = _as_list(value)
        if all(isinstance(sense, str | Integral) for sense in senses):
            senses = [value if isinstance(value, str) else senses]
        for sense in senses:
            if not isinstance(sense, Mapping):
                is_empty = isinstance(sense, Sized) and not len(sense)
                sense = {} if is_empty else {get_relation().field: sense}
            add_sense(head, sense, builder, f"{builder.name}, entry {head!r}")


def add_sense(
    head: object, fields: Mapping[Any, Any], builder: LexiconBuilder, location: str
) -> None:
    values = {str(name).strip().lower(): value for name, value in fields.items()}
    for name in values:
        if name not in RELATION_NAMES and name not in METADATA_FIELDS:
            valid_fields = [*(relation.field for relation in Relation), *METADATA_FIELDS]
            raise RetrofitError(f"{location}: {create_choice_error('field', name, valid_fields)}")
    tag, source_id, definition = (
        None if values.get(name) in (None, "") else _validate_word(str(values[name]), location)
        for name in ("pos", "id", "definition")
    )
    word, layer = _validate_word(head, location), _parse_layer(values.get("layer") or 0, location)
    builder.notes["unknown parts of speech"] += bool(tag) and not parse_pos_tag(tag)
    builder.add_sense(
        word,
        pos=parse_pos_tag(tag),
        frequency=parse_weight(values.get("frequency") or 0, location),
        definition=definition,
        id=source_id,
        incidental=str(values.get("incidental")).lower() in ("true", "yes", "1"),
        label=source_id and (word, source_id, layer),
        layer=layer,
    )
    builder.add_forms(word, _validate_words(values.get("forms"), location))
    target_ids = values.get("targets") or {}
    if not isinstance(target_ids, Mapping):
        raise RetrofitError(f"{location}: targets is {target_ids!r:.60}. Map terms to sense ids.")
    for name, terms in values.items():
        if name in RELATION_NAMES:
            is_weighted = isinstance(terms, Mapping)
            words = _validate_words(list(terms) if is_weighted else terms, location)
            weights = [parse_weight(terms[key], location) for key in terms] if is_weighted else None
            targets = ((term, str(target_ids.get(term, "")), layer) for term in words)
            builder.add_links(RELATION_NAMES[name], words, weights, targets if target_ids else None)


def _parse_layer(value: object, location: str) -> int:
    # pandas writes 1.0 in a column that has empty cells.
    if not (match := re.fullmatch(r"([0-9]{1,9})(\.0)?", str(value))):
        raise RetrofitError(f"{location}: layer is {value!r:.60}. Use an integer, 0 or more.")
    return int(match[1])


def _validate_words(value: object, location: str) -> list[str]:
    if isinstance(value, str) and re.search("[,，、;]", value):
        raise RetrofitError(f"{location}: write {value[:60]!r} as a list, one string per term.")
    return [_validate_word(word, location) for word in _as_list(value)]


def _validate_word(word: object, location: str) -> str:
    if isinstance(word, Integral) and not isinstance(word, bool):
        return str(word)
    if not isinstance(word, str) or _SURROGATE.search(word):
        raise RetrofitError(
            f"{location}: {word!r:.60} is not a word. Words must be Unicode strings."
        )
    return word
