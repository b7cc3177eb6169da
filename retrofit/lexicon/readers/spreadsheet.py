"""A spreadsheet, as CSV or TSV: a header row, then one row per sense."""

import csv
import difflib
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.readers import mapping
from retrofit.lexicon.readers.cells import (
    NULL_SYMBOLS,
    NULL_WORDS,
    PYTHON_LIST,
    normalize_frequency,
    parse_targets,
    parse_terms,
    remove_formula_escape,
)
from retrofit.lexicon.readers.layout import RELATION_LABEL
from retrofit.lexicon.readers.source_file import CODE_FENCE, SourceFile
from retrofit.lexicon.schema import RELATION_NAMES

_COLUMNS = {
    **{name: relation.field for name, relation in RELATION_NAMES.items()},
    **{name: name for name in mapping.METADATA_FIELDS},
    **dict.fromkeys(("word", "words", "headword", "head", "lemma", "term", "entry"), "word"),
    **dict.fromkeys(("opposite", "opposites"), "antonyms"),
    "part_of_speech": "pos",
}
_LIST_COLUMNS = {*RELATION_NAMES, "forms"}
_TEXT_COLUMNS = ("word", "id", "definition")
_NULL_MARKERS = {"", *NULL_SYMBOLS, *NULL_WORDS}
_HEADER_SEARCH_LENGTH = 50_000
_TOTAL_LABEL = re.compile(r"((grand |sub-?)?totals?|sum):?", re.IGNORECASE)


class _Header(NamedTuple):
    delimiter: str
    line_number: int
    titles: list[str]


def matches_format(source_file: SourceFile) -> bool:
    return _find_header(source_file) is not None


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    if (header := _find_header(source_file)) is None:
        raise RetrofitError(f"{source_file.path} has no header row such as word,synonyms,antonyms.")
    # The limit is process-wide, so it is only ever raised. Its default is 128 KiB.
    csv.field_size_limit(max(csv.field_size_limit(), len(source_file.text)))
    builder.check_link_limit(_count_term_delimiters(source_file.text, header))
    _SpreadsheetParser(source_file, header, builder).add_senses()


def _count_term_delimiters(text: str, header: _Header) -> int:
    cell_delimiter_count = text.count("\n") * (len(header.titles) - 1)
    return sum(map(text.count, ",;|\t")) - cell_delimiter_count


def _create_csv_reader(text: str, delimiter: str, strict: bool) -> Any:
    lines = io.StringIO(re.sub(r'" ++(?=\n|\Z)', '"', text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _parse_title(title: str) -> str | None:
    """Return the field for a title such as "Synonym 2" or "Antonym(s)"."""
    return _COLUMNS.get("_".join(re.findall(r"[a-z]+", title.lower().replace("(s)", ""))))


def _find_header(source_file: SourceFile) -> _Header | None:
    for delimiter in ",;\t|":
        prefix = source_file.text[:_HEADER_SEARCH_LENGTH]
        reader = _create_csv_reader(prefix, delimiter, strict=False)
        for titles in islice(reader, 30):
            columns = set(map(_parse_title, titles))
            if "word" in columns and columns & RELATION_NAMES.keys():
                return _Header(delimiter, reader.line_num, [title.strip() for title in titles])
    return None


def _is_total_row(cells: list[str]) -> bool:
    """Return whether `cells` are a capitalised label such as "Total", followed only by numbers."""
    label, *values = filter(None, cells)
    if not values or label.islower() or not _TOTAL_LABEL.fullmatch(label):
        return False
    return all(re.fullmatch(r"\d[\d\s.,]*", value) for value in values)


class _SpreadsheetParser:
    def __init__(self, source_file: SourceFile, header: _Header, builder: LexiconBuilder) -> None:
        self._source_file, self._header, self._builder = source_file, header, builder
        self._columns = [_parse_title(title) for title in header.titles]

    def add_senses(self) -> None:
        self._validate_titles()
        for line_number, cells in self._iter_rows():
            if _is_total_row(cells):
                self._builder.notes["rows of column totals"] += 1
            else:
                self._add_row(cells, self._source_file.format_location(line_number))

    def _validate_titles(self) -> None:
        location = self._source_file.format_location(self._header.line_number)
        valid_titles = [*RELATION_NAMES, "opposites"]
        for index, title in enumerate(self._header.titles):
            column = self._columns[index]
            if column and column not in _LIST_COLUMNS and column in self._columns[:index]:
                raise RetrofitError(
                    f"{location}: {title!r} is a second {column} column. Remove or rename one."
                )
            if title and not column:
                for word in title.lower(), *title.lower().split():
                    for match in difflib.get_close_matches(word, valid_titles, 1, 0.75):
                        raise RetrofitError(
                            f"{location}: unknown column {title!r}. Did you mean {match}?"
                        )
                self._builder.notes[f"column with the unknown header {title!r}"] += 1

    def _iter_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield (first line number, stripped cells) for each data row."""
        reader = _create_csv_reader(self._source_file.text, self._header.delimiter, strict=True)
        line_number = 1
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                is_data = line_number > self._header.line_number and cells != self._header.titles
                if is_data and any(cells) and cells != [CODE_FENCE]:
                    yield line_number, cells
                line_number = reader.line_num + 1
        except csv.Error as error:
            location = self._source_file.format_location(line_number)
            raise RetrofitError(f"{location} is not valid CSV ({error}). Check quotes.") from None

    @cached_property
    def _placeholders(self) -> set[tuple[int, str]]:
        """The (column index, spelling) of each word of NULL_WORDS that stands for an empty cell.

        It fills the cell for several headwords that have other terms, and more often than the
        column is empty. Beside a Python list, it is pandas' missing value.
        """
        indices = [index for index, name in enumerate(self._columns) if name in _LIST_COLUMNS]
        head_index = self._columns.index("word")
        heads: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
        empty_counts: Counter[int] = Counter()
        placeholders = set()
        for _, cells in self._iter_rows():
            cells += [""] * (len(self._columns) - len(cells))
            values = {cells[index] for index in indices}.difference(NULL_SYMBOLS, [""])
            for index in indices:
                empty_counts[index] += not cells[index]
                if len(values) > 1 and cells[index].lower() in NULL_WORDS:
                    heads[index, cells[index]].add(cells[head_index])
                    if any(map(PYTHON_LIST.fullmatch, values)):
                        placeholders.add((index, cells[index]))
        return placeholders | {
            (index, spelling)
            for (index, spelling), words in heads.items()
            if len(words) > max(1, empty_counts[index])
        }

    def _is_null(self, index: int, cell: str) -> bool:
        column = self._columns[index]
        if column in _TEXT_COLUMNS or cell.lower() not in _NULL_MARKERS:
            return False
        if column in _LIST_COLUMNS and cell.lower() in NULL_WORDS:
            return (index, cell) in self._placeholders
        return True

    def _add_row(self, cells: list[str], location: str) -> None:
        # pandas writes its row numbers first, under no title.
        for title, cell in zip_longest(self._header.titles[1:], cells[1:]):
            if cell and not title:
                raise RetrofitError(
                    f"{location} has more cells than the header has titles: {cell[:60]!r}. "
                    "Put quotes around a cell of several terms."
                )
        fields: dict[str, Any] = {}
        for index, (column, cell) in enumerate(zip(self._columns, cells, strict=False)):
            text = remove_formula_escape(cell)
            if not column:
                if RELATION_LABEL.fullmatch(cell):
                    raise RetrofitError(
                        f"{location} names a relation, {cell!r}. Use one column per relation."
                    )
            elif self._is_null(index, cell):
                self._builder.notes[f"cells that say only {cell!r}"] += cell.isalpha()
            elif column in _LIST_COLUMNS:
                fields.setdefault(column, {}).update(parse_terms(text, location))
            elif column == "frequency":
                fields[column] = normalize_frequency(text, location)
            else:
                fields[column] = parse_targets(text, location) if column == "targets" else text
        fields["forms"] = list(fields.get("forms", ()))
        if not (head := fields.pop("word", "")):
            raise RetrofitError(f"{location} has no word. Repeat the word on each of its rows.")
        mapping.add_sense(head, fields, self._builder, location)
