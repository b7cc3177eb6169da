"""Writes a lexicon as JSON, CSV or TSV, in the layouts that the readers parse."""

import csv
import io

import orjson

from retrofit.errors import create_choice_error
from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.readers.cells import format_cell
from retrofit.lexicon.readers.mapping import METADATA_FIELDS
from retrofit.lexicon.schema import Relation
from retrofit.utils.files import FilePath, as_path, get_format_suffix, open_output
from retrofit.utils.output_paths import check_writable

_SUFFIXES = (".json", ".csv", ".tsv")


def validate_output_path(destination: FilePath) -> str:
    path = as_path(destination)
    if get_format_suffix(path) not in _SUFFIXES:
        raise create_choice_error("lexicon suffix", get_format_suffix(path), _SUFFIXES)
    check_writable(path)
    return get_format_suffix(path)


def write_lexicon(lexicon: BaseLexicon, destination: FilePath) -> None:
    suffix = validate_output_path(destination)
    with open_output(as_path(destination)) as stream:
        if suffix == ".json":
            entries = lexicon.iter_complete_entries()
            lines = (orjson.dumps(word) + b": " + orjson.dumps(senses) for word, senses in entries)
            stream.write(b"{\n" + b",\n".join(lines) + b"\n}\n")
        else:
            text = _format_spreadsheet(lexicon, "," if suffix == ".csv" else "\t")
            # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
            stream.write(text.encode("utf-8-sig"))


def _format_spreadsheet(lexicon: BaseLexicon, delimiter: str) -> str:
    entries = lexicon.iter_complete_entries()
    rows = [{"word": word, **sense} for word, senses in entries for sense in senses]
    used_fields = {"synonyms", "antonyms"}.union(*rows)
    fields = ("word", *(relation.field for relation in Relation), *METADATA_FIELDS)
    columns = [name for name in fields if name in used_fields]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(columns)
    writer.writerows([format_cell(name, row.get(name, "")) for name in columns] for row in rows)
    return text.getvalue()
