"""Determines which columns of a benchmark file hold the words and the gold score.

A header decides wherever there is one. A layout with more than one reading is an error.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from retrofit.errors import RetrofitError
from retrofit.linguistics.parts_of_speech import parse_pos_tag

_NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_MEAN_TERMS = {"mean", "average", "avg"}
_SCORE_TERMS = _MEAN_TERMS | {
    *("score", "scores", "similarity", "sim", "simlex", "lex", "relatedness", "rating"),
    *("gold", "human", "judgement", "judgment"),
}
_ID_TITLE = re.compile(r"|(pair|row|item)?(id|index|no|nr|number)|unnamed0")
_PAIRED_TITLE = re.compile(r"(\D*)([12ab])")  # word1, Wort 2, term_a
_HEADER_REMEDY = "Name the columns in a header line, as in: word1,word2,score."


class Row(NamedTuple):
    line_number: int
    cells: list[str]

    def get_cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Layout:
    """Column indices. `pos_columns` and `context_columns` are empty or have one for each word."""

    word_columns: list[int]
    pos_columns: list[int]
    context_columns: list[int]
    score_column: int
    column_count: int
    header: Row | None


class LayoutError(RetrofitError):
    """The message lacks the file's path, which the caller adds."""

    def __init__(self, row: Row, reason: str) -> None:
        super().__init__(f"line {row.line_number}: {reason}")


def parse_number(cell: str) -> float | None:
    """The finite value of a cell with a decimal point or comma, or None."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def is_record(cells: list[str]) -> bool:
    """Whether `cells` could hold two words and a score, in any order."""
    return sum(map(bool, cells)) >= 3 and any(map(_NUMBER.fullmatch, cells))


def infer_layout(sample: list[Row]) -> Layout:
    """The layout of a file whose first non-blank rows are `sample`."""
    records = [row for row in sample if is_record(row.cells) and not _is_comment(row)]
    if not records:
        raise LayoutError(
            sample[0],
            f"found no word pairs; the file starts with {sample[0].cells[:4]!r:.80}. Each line "
            "needs two words and a score, separated by tabs, commas, semicolons or spaces.",
        )
    column_count = sorted(len(row.cells) for row in records)[(len(records) - 1) // 2]
    numeric_columns = _select_columns(records, range(column_count), _NUMBER.fullmatch)
    header = _find_header(sample, numeric_columns)
    titles = _normalize_titles(header) if header else []
    if header:
        records = [row for row in records if row.line_number > header.line_number] or records
    filled_columns = _select_columns(records, range(column_count), bool)
    text_columns = [column for column in filled_columns if column not in numeric_columns]
    context_columns = _select_columns(records, text_columns, lambda cell: "<b>" in cell)
    text_columns = [column for column in text_columns if column not in context_columns]
    pos_columns = _select_columns(records, text_columns, parse_pos_tag)
    if len(text_columns) - len(pos_columns) < 2:  # "a" and "name" are words as well as tags.
        pos_columns = [column for column in pos_columns if column not in text_columns[:2]]
    text_columns = [column for column in text_columns if column not in pos_columns]

    candidates = [
        column for column in numeric_columns if not _is_id_column(records, column, titles)
    ]
    if header:
        score_column = _find_score_by_title(header, candidates)
    else:
        score_column = _find_score_by_values(records, candidates, context_columns)
    word_columns = _find_paired_titles(titles, text_columns)
    if not word_columns:
        # Text after the score is an annotation, such as SimVerb's relation.
        word_columns = [column for column in text_columns if column < score_column] or text_columns
    if len(word_columns) != 2:
        cells = [records[0].get_cell(column) for column in word_columns]
        reason = f"expected two word columns, but found {cells!r:.80}. {_HEADER_REMEDY}"
        raise LayoutError(records[0], reason)
    return Layout(
        word_columns,
        pos_columns=(pos_columns * 2)[:2],  # A single column applies to both words.
        context_columns=context_columns if len(context_columns) == 2 else [],
        score_column=score_column,
        column_count=len(header.cells) if header else column_count,
        header=header,
    )


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#")


def _normalize_titles(row: Row) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row.cells]


def _select_columns(
    records: list[Row], columns: Sequence[int], predicate: Callable[[str], object]
) -> list[int]:
    """The `columns` in which `predicate` holds for most records."""
    return [
        column
        for column in columns
        if 2 * sum(bool(predicate(row.get_cell(column))) for row in records) > len(records)
    ]


def _find_header(sample: list[Row], numeric_columns: list[int]) -> Row | None:
    """The row, before the first record, that has a score title or a pair of word titles."""
    for row in sample:
        cells = [cell for cell in row.cells if cell]
        if len(cells) < 3:
            continue
        if cells == [str(index) for index in range(len(cells))]:
            return row  # pandas writes these titles for unnamed columns.
        numeric_cells = [row.get_cell(column) for column in numeric_columns]
        if all(map(_NUMBER.fullmatch, numeric_cells)):
            if _is_comment(row):
                continue
            return None
        titles = _normalize_titles(row)
        if _find_paired_titles(titles, range(len(titles))) or (
            not _is_comment(row) and any(map(_is_score_title, numeric_cells))
        ):
            return row
    return None


def _find_paired_titles(titles: list[str], columns: Sequence[int]) -> list[int]:
    """The two `columns` with titles such as word1 and word2, in that order; or none."""
    columns_by_stem: dict[str, dict[str, int]] = {}
    for column in columns:
        if column < len(titles) and (match := _PAIRED_TITLE.fullmatch(titles[column])):
            columns_by_stem.setdefault(match[1], {})[match[2]] = column
    pairs = {
        stem: [by_suffix[suffix] for suffix in sorted(by_suffix)]
        for stem, by_suffix in columns_by_stem.items()
        if sorted(by_suffix) in (["1", "2"], ["a", "b"])
    }
    return pairs.get("word") or [column for pair in pairs.values() for column in pair]


def _split_title(title: str) -> set[str]:
    """The lower-case terms of a title such as "Human (mean)", "AVG_SCORE" or "meanRating"."""
    spaced_title = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)
    return set(re.findall(r"[^\W\d_]+", spaced_title.lower()))


def _is_score_title(title: str) -> bool:
    """False for "SD(SimLex)", which has another term, and for "Rating 2", which is one rater's."""
    terms = _split_title(title)
    return bool(terms) and terms <= _SCORE_TERMS and not re.search(r"(?<!\d)\d\d?$", title)


def _is_id_column(records: list[Row], column: int, titles: list[str]) -> bool:
    """Whether a numeric column is titled as an id, or is the first and has ascending integers."""
    if column < len(titles) and _ID_TITLE.fullmatch(titles[column]):
        return column == 0 or bool(titles[column])
    cells = [row.get_cell(column) for row in records]
    if column > 0 or not all(re.fullmatch("[0-9]{1,30}", cell) for cell in cells):
        return False
    return all(previous < current for previous, current in pairwise(map(int, cells)))


def _find_score_by_title(header: Row, candidates: list[int]) -> int:
    columns = [column for column, title in enumerate(header.cells) if _is_score_title(title)]
    mean_columns = [
        column for column in columns if _split_title(header.cells[column]) & _MEAN_TERMS
    ]
    columns = mean_columns or columns or candidates
    if len(columns) != 1:
        titles = [header.get_cell(column) for column in columns] or header.cells
        raise LayoutError(
            header,
            f"cannot tell which of the columns {titles!r:.120} is the score. "
            "Give exactly one column the title 'score'; for several raters, add their mean.",
        )
    return columns[0]


def _find_score_by_values(
    records: list[Row], candidates: list[int], context_columns: list[int]
) -> int:
    if context_columns:  # In SCWS, the mean rating follows the contexts.
        return context_columns[-1] + 1
    if len(candidates) == 1 or (len(candidates) > 2 and _is_mean_column(records, candidates)):
        return candidates[0]
    cells = [records[0].get_cell(column) for column in candidates] or records[0].cells
    raise LayoutError(
        records[0], f"cannot tell which of {cells!r:.80} is the score. {_HEADER_REMEDY}"
    )


def _is_mean_column(records: list[Row], columns: list[int]) -> bool:
    """Whether the first of `columns` averages the integer ratings after it, as in Rare Words.

    That benchmark's means exclude outliers, so only the range can be checked.
    """
    has_fraction = False
    for row in records:
        mean = parse_number(row.get_cell(columns[0]))
        if mean is None:
            continue  # The reader reports this row.
        values = map(parse_number, row.cells[columns[1] :])
        ratings = [value for value in values if value is not None]
        is_in_range = bool(ratings) and min(ratings) <= mean <= max(ratings)
        if not is_in_range or not all(rating.is_integer() for rating in ratings):
            return False
        has_fraction |= not mean.is_integer()
    return has_fraction
