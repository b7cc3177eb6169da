"""Reads word-pair benchmarks in the layouts that their authors published."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.evaluation.benchmark_layout import (
    Layout,
    LayoutError,
    Row,
    infer_layout,
    is_record,
    parse_number,
)
from retrofit.gensim_adapter.io import get_test_data_directory, require_gensim
from retrofit.linguistics.parts_of_speech import parse_pos_tag
from retrofit.linguistics.tokenization import WordOccurrence
from retrofit.utils.files import FilePath, as_path, read_text

type WordPair = tuple[WordOccurrence, WordOccurrence]

BUILT_IN_BENCHMARKS = {"simlex999": "simlex999.txt", "wordsim353": "wordsim353.tsv"}
MAX_LINE_LENGTH = 1 << 16
_SAMPLE_SIZE = 200  # Lines from which the delimiter and the layout are inferred.
_DELIMITERS = "\t;, "  # In order of precedence. A space also splits at tabs, so it is last.
_POS_SUFFIX = re.compile(r"(.+)-([nvjar])")


@dataclass(frozen=True)
class Benchmark:
    name: str
    pairs: list[WordPair]
    gold: NDArray[np.float64]  # (pair_count,)

    @staticmethod
    def load(source: "FilePath | Benchmark") -> "Benchmark":
        if isinstance(source, Benchmark):
            return source
        path = as_path(source)
        name = re.sub(r"[-_]", "", str(source).lower())
        if name in BUILT_IN_BENCHMARKS and not path.exists():
            # SimLex-999 states no licence, so this package cannot include it.
            require_gensim(f"The benchmark {name}", "(or pass a benchmark file's path, with -b)")
            return _read_benchmark(get_test_data_directory() / BUILT_IN_BENCHMARKS[name], name)
        if not path.suffix and not path.exists():
            raise RetrofitError(
                f"{path} does not exist. Pass a file, or {' or '.join(BUILT_IN_BENCHMARKS)}."
            )
        return _read_benchmark(path, path.name)


def _read_benchmark(path: Path, name: str) -> Benchmark:
    lines = _iterate_lines(read_text(path))
    try:
        first_lines = list(islice(lines, _SAMPLE_SIZE))
        delimiter = _detect_delimiter([line for _, line in first_lines])
        sample = list(_split_lines(first_lines, delimiter))
        records = []
        if sample:
            rows = chain(sample, _split_lines(lines, delimiter))
            records = list(_parse_rows(rows, infer_layout(sample), delimiter))
    except LayoutError as error:
        raise RetrofitError(f"{path}, {error}") from None
    if not records:
        raise RetrofitError(f"{path} has no word pairs. Each line needs two words and a score.")
    pairs, gold = zip(*records, strict=True)
    return Benchmark(name, _parse_pos_suffixes(list(pairs)), np.array(gold))


def _iterate_lines(text: str) -> Iterator[tuple[int, str]]:
    """The non-blank lines with their numbers. Lazy, so that a large invalid file fails early."""
    for line_number, match in enumerate(re.finditer(r"(?m)^.*", text), 1):
        if match.end() - match.start() > MAX_LINE_LENGTH:
            reason = f"the line has over {MAX_LINE_LENGTH:,} characters, the limit for a benchmark."
            raise LayoutError(Row(line_number, []), reason)
        if match[0].strip():
            yield line_number, match[0]


def _detect_delimiter(lines: list[str]) -> str:
    """The first delimiter that yields at least half as many records as the best one."""
    counts = {
        delimiter: sum(is_record(_split_cells(line, delimiter)) for line in lines)
        for delimiter in _DELIMITERS
    }
    best_count = max(counts.values())
    return next(delimiter for delimiter, count in counts.items() if 2 * count >= best_count)


def _split_lines(lines: Iterable[tuple[int, str]], delimiter: str) -> Iterator[Row]:
    for line_number, line in lines:
        if re.fullmatch(r'"[^"]*', line) and delimiter not in line:
            reason = f"{line!r:.60} has an unclosed quote. A cell cannot span several lines."
            raise LayoutError(Row(line_number, [line]), reason)
        if any(cells := _split_cells(line, delimiter)):
            yield Row(line_number, cells)


def _split_cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = re.sub(r"[ \t]+", " ", line.strip())
        line = re.sub(r"^# ", "##", line)  # So that a commented header aligns with the rows.
    cells = line.split(delimiter)
    is_scws = delimiter == "\t" and "<b>" in line  # Its contexts have unescaped quotes.
    if '"' in line and not is_scws:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _parse_rows(
    rows: Iterable[Row], layout: Layout, delimiter: str
) -> Iterator[tuple[WordPair, float]]:
    """Each pair with its gold score. Skips the header, titles, comments and empty records."""
    header, has_started = layout.header, False
    for row in rows:
        if header and (row.line_number < header.line_number or row.cells == header.cells):
            continue
        words = [row.get_cell(column) for column in layout.word_columns]
        score_cell = row.get_cell(layout.score_column)
        score = parse_number(score_cell)
        is_complete = all(words) and score is not None
        if row.cells[0].startswith("#") and (not is_complete or re.match(r"#[# ]", row.cells[0])):
            continue
        is_title = not has_started and not header and sum(map(bool, row.cells)) == 1
        if is_title or not any((*words, score_cell)):
            continue
        if score is None or not is_complete:
            remedy = "" if has_started or header else ", or make it the header word1,word2,score"
            raise LayoutError(
                row,
                f"expected two words and a number in column {layout.score_column + 1}, but found "
                f"{[*words, score_cell]!r:.100}. Correct or remove the line{remedy}.",
            )
        _validate_cell_count(row, layout, delimiter)
        has_started = True
        yield (_parse_occurrence(row, layout, 0), _parse_occurrence(row, layout, 1)), score


def _validate_cell_count(row: Row, layout: Layout, delimiter: str) -> None:
    """Reject a row whose columns are shifted by a delimiter inside a word, score or title."""
    if delimiter == ",":
        is_shifted = any(row.cells[layout.column_count :])
    else:
        is_shifted = delimiter == " " and len(row.cells) != layout.column_count
    if is_shifted:
        raise LayoutError(
            row,
            f"expected {layout.column_count} columns, but found {row.cells!r:.100}. "
            f"Quote each cell that contains {delimiter!r}, or separate the columns with tabs.",
        )


def _parse_occurrence(row: Row, layout: Layout, side: int) -> WordOccurrence:
    """The first (`side` 0) or second word of a row, with its part of speech and context."""
    word = row.cells[layout.word_columns[side]]
    pos = parse_pos_tag(row.get_cell(layout.pos_columns[side])) if layout.pos_columns else None
    if not layout.context_columns:
        return WordOccurrence(word, pos)
    left, _, remainder = row.get_cell(layout.context_columns[side]).partition("<b>")
    target, _, right = remainder.partition("</b>")
    tokens = [*left.split(), target.strip() or word, *right.split()]
    return WordOccurrence(word, pos, tokens, len(left.split()))


def _parse_pos_suffixes(pairs: list[WordPair]) -> list[WordPair]:
    """Parse MEN's suffixes, as in berry-n, but only if every word has one."""
    occurrences = []
    for occurrence in chain.from_iterable(pairs):
        if not (match := _POS_SUFFIX.fullmatch(occurrence.word)):
            return pairs
        occurrences.append(replace(occurrence, word=match[1], pos=parse_pos_tag(match[2])))
    return list(zip(occurrences[::2], occurrences[1::2], strict=True))
