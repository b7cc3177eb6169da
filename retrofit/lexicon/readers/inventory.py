"""Sense inventories of JoBimText and SenseGram: `word TAB sense TAB term:weight, ...`."""

import re
import unicodedata

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder, parse_weight
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.parts_of_speech import parse_pos_tag

_COLUMNS = {"cluster": Relation.SYNONYM, "isas": Relation.BROADER}
_WEIGHTED = re.compile(r"(?<=:)([\d.]+(?:[eE][-+]?\d+)?)\s*(?:,\s*|$)")
_TAGS = re.compile(r"(.+?)(?:#([A-Z]{2,4}))?(?:#(\d+))?")  # word#NN#2


def matches_format(source_file: SourceFile) -> bool:
    rows = list(map(_split_cells, source_file.sample_lines))
    numbered_count = sum(map(_is_sense_row, rows))
    has_header = any(len(row) > 2 and "cluster" in map(str.lower, row) for row in rows[:1])
    is_spreadsheet = any("synonym" in line.lower() for line in source_file.sample_lines[:1])
    return has_header or (2 * numbered_count > len(rows) and not is_spreadsheet)


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    builder.check_link_limit(source_file.text.count(","))
    columns = {2: Relation.SYNONYM, 3: Relation.BROADER}
    for index, (line_number, line) in enumerate(source_file.iter_lines()):
        cells, location = _split_cells(line), source_file.format_location(line_number)
        if index == 0 and "cluster" in (names := [cell.lower() for cell in cells]):
            columns = {
                names.index(name): relation for name, relation in _COLUMNS.items() if name in names
            }
            if min(columns) > 1:
                continue
        if len(cells) < 2 or not cells[1].isdecimal() or not cells[0]:
            raise RetrofitError(
                f"{location}: expected a word, a tab, a sense number, a tab and terms, "
                f"but got {line[:60]!r}."
            )
        head, tag, _ = _parse_tags(cells[0])
        label = f"{head}%{cells[1]}"
        builder.add_sense(head, pos=parse_pos_tag(tag), id=label, label=label)
        for column, relation in columns.items():
            if column < len(cells):
                _add_links(builder, relation, cells[column], location)


def _is_sense_row(cells: list[str]) -> bool:
    """Return whether `cells` are a word, a sense number and terms, and not a row of numbers."""
    has_number = len(cells) > 2 and cells[1].isdecimal()
    return has_number and any(map(str.isalpha, cells[0])) and any(map(str.isalpha, cells[2]))


def _split_cells(line: str) -> list[str]:
    """Real inventories hold stray quotes, so only those around a whole cell count as quoting."""
    cells = map(str.strip, line.split("\t"))
    return [
        cell[1:-1].replace('""', '"') if cell[:1] == cell[1:][-1:] == '"' else cell
        for cell in cells
    ]


def _parse_tags(token: str) -> tuple[str, str | None, str | None]:
    token = unicodedata.normalize("NFC", token)  # The word is also part of a sense's id.
    match = _TAGS.fullmatch(token)
    return (match[1], match[2], match[3]) if match else (token, None, None)


def _add_links(builder: LexiconBuilder, relation: Relation, cell: str, location: str) -> None:
    # Split at the weights, since terms may hold commas and colons: "10,000:3, 9:30:2".
    *pieces, remainder = _WEIGHTED.split(cell)
    if pieces and remainder.strip():
        raise RetrofitError(f"{location}: {remainder[:40]!r} has no weight. Write term:weight.")
    tokens = [piece[:-1] for piece in pieces[::2]] or list(filter(str.strip, remainder.split(",")))
    terms = [_parse_tags(token.strip()) for token in tokens]
    builder.add_links(
        relation,
        (word for word, _, _ in terms),
        [parse_weight(weight, location) for weight in pieces[1::2]] or None,
        (sense and f"{word}%{sense}" for word, _, sense in terms),
    )
