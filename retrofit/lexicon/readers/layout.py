"""Validates the formats that have no header or signature: their fields must be terms.

Real lexicons contain some noise, so the checks apply to proportions of a sample of lines.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from retrofit.errors import RetrofitError
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.linguistics.parts_of_speech import parse_pos_tag

COMMAS = ",，、،"  # ASCII, full-width, ideographic and Arabic
ARROWS = r"<=>|<->|=>|＝＞|[⇒⟹→⟶⇔↔]|(?<=\s)(?:-{1,2}>|={1,2}|＝)(?=\s)"
RELATION_LABEL = re.compile(r"\b(s[iy]n|ant)[oôó]n[iy]m\w{0,2}\b", re.IGNORECASE)

_MAX_TERM_WORDS = 12
# Frequent in English sentences and, unlike "above" or "before", rare in lists of synonyms.
_SYNTAX_WORDS = re.compile(
    r"the|an|of|and|or|to|in|on|for|by|with|from|is|are|was|were|be|has|have|this|that|it|we|you"
)
_LETTER = r"[^\W\d_]"
_NON_TERM = re.compile(
    rf"""[<>{{}}|=`;；。！？]|^["“\[]|^[-*•+/&]( |$)|^\d+[.)] |{_LETTER}[:(\[@]\S|{_LETTER}:$"""
)
_SENTENCE_END = re.compile(rf"{_LETTER}{{2}}[.!?][\"”)]?$")
_IDENTIFIER = re.compile(r"\d{4}|^0x|^[-+(]?\d[-\d.,:)eE%]*$|^\w+://")
_RELATION_TAG = re.compile(
    r"syn|ant|(syn|ant|hyper|hyp|mer|hol)o?nyms?|opposites?|is_?a|true|false", re.IGNORECASE
)
# A field name of package, document or mail metadata, with one value.
_METADATA_LINE = re.compile(
    r"""["']?([\w-]{1,40}[-_ ])?(name|version|author|maintainer|licen[cs]e|copyright|title"""
    r"|subject|summary|description|date|language|url|homepage|e?mail|package|generator|tag|type)"
    r"""["']?\s*[:=][^,\[{]+,?""",
    re.IGNORECASE,
)
_HEADER_ADVICE = "A spreadsheet needs a header row such as: word,synonyms,antonyms."
_ADVICE_BY_SIGNATURE = {
    r"skos:|skos/core|@prefix": "It is SKOS or other RDF: export its labels as a spreadsheet.",
    r"\d{8}-[nvars]\t": "It is an Open Multilingual Wordnet table: load it through 'wn:ID'.",
    r" \|\|\| ": "It is PPDB: extract the pairs of the relations that you need.",
    r"(?i)\A\s*<(!doctype html|html)": "It is HTML. If a download failed, repeat it.",
    r"\A\s*<": "It is HTML or XML.",
    r"[ \t]-?\d*\.\d+\s": "It has columns of numbers: is it a table of vectors or a benchmark?",
}


class LayoutError(RetrofitError):
    """A file is in no supported format. The registry appends the list of formats."""


class Row(NamedTuple):
    line_number: int
    fields: Sequence[str]  # the headword, then the terms


def create_layout_error(
    source_file: SourceFile, line_number: int, value: str, problem: str
) -> LayoutError:
    prefix = source_file.text[:2000]
    matches = (text for pattern, text in _ADVICE_BY_SIGNATURE.items() if re.search(pattern, prefix))
    advice = next(matches, _HEADER_ADVICE)
    location = source_file.format_location(line_number)
    return LayoutError(f"{location}: {value[:60]!r} {problem}. {advice}")


def validate_rows(
    source_file: SourceFile, rows: Sequence[Row], allows_phrases: bool = True
) -> None:
    """Raise LayoutError unless the sampled `rows` consist of terms, or `format` is explicit."""
    if source_file.format:
        return
    _reject_relation_labels(source_file, rows)
    _reject_metadata_lines(source_file)
    problems = [
        (row, result) for row in rows if (result := _find_non_term(row.fields, allows_phrases))
    ]
    # A tenth of the rows may be noise or, in a short file, two rows but at most a quarter.
    if len(problems) > max(len(rows) / 10, min(2, len(rows) / 4)):
        row, (value, problem) = problems[0]
        raise create_layout_error(source_file, row.line_number, value, problem)
    for column in 0, 1, 2, -1:
        _reject_metadata_column(source_file, rows, column)


def _reject_relation_labels(source_file: SourceFile, rows: Sequence[Row]) -> None:
    """A format with one relation would misread a column of antonyms as synonyms."""
    labelled_rows = [row for row in rows if RELATION_LABEL.search(" ".join(row.fields), 1)]
    if labelled_rows and (labelled_rows[0] is rows[0] or 2 * len(labelled_rows) > len(rows)):
        line_number, fields = labelled_rows[0]
        problem = "names its relations, but the file is not a spreadsheet"
        raise create_layout_error(source_file, line_number, " ".join(fields), problem)


def _reject_metadata_lines(source_file: SourceFile) -> None:
    """`Key: value` lines have the syntax of `head: term`, so only the keys distinguish them."""
    sample = source_file.numbered_sample
    matches = [(number, line) for number, line in sample if _METADATA_LINE.fullmatch(line)]
    if len(matches) > 1 and 2 * len(matches) >= len(sample):
        line_number, line = matches[0]
        location = source_file.format_location(line_number)
        raise LayoutError(f"{location}: {line[:60]!r} is a metadata field, not a list of terms.")


def _find_non_term(fields: Sequence[str], allows_phrases: bool) -> tuple[str, str] | None:
    """Return (value, problem) if `fields` contain markup or form a sentence."""
    for field in fields:
        if _NON_TERM.search(field):
            return field, "is not a word or a phrase"
        if " " in field and not allows_phrases:
            return field, "is a phrase or prose, but spaces separate the terms of other lines"
    if _is_prose(fields):
        return " ".join(fields), "is prose, not a list of terms"
    return None


def _is_prose(fields: Sequence[str]) -> bool:
    word_counts = [len(field.split()) for field in fields]
    if max(word_counts, default=0) > 1:  # The delimiter is not the space.
        return any(
            count > _MAX_TERM_WORDS or (count > 2 and _SENTENCE_END.search(field))
            for field, count in zip(fields, word_counts, strict=True)
        )
    if len(fields) > 2 and any(map(_SENTENCE_END.search, fields[2:])):
        return True
    syntax_word_count = sum(bool(_SYNTAX_WORDS.fullmatch(word.lower())) for word in fields)
    return 1 < syntax_word_count < len(fields)


def _reject_metadata_column(source_file: SourceFile, rows: Sequence[Row], column: int) -> None:
    """Raise if `column` holds ids, scores or tags, as in a table of records."""
    cells = [(number, fields[column]) for number, fields in rows if len(fields) > abs(column)]
    metadata_cells = [
        (line_number, value)
        for line_number, value in cells
        if _IDENTIFIER.search(value) or (column != 0 and len(rows) > 1 and _is_tag(value))
    ]
    # A column with few distinct values holds categories. Pairs can share one normal form.
    is_wide = all(len(row.fields) > 2 for row in rows)
    if is_wide and column != 0 and 5 * len({value for _, value in cells}) <= len(cells):
        metadata_cells = cells
    if 2 * len(metadata_cells) > len(rows):
        problem = "is in a column of ids, numbers or tags, not of terms"
        raise create_layout_error(source_file, *metadata_cells[0], problem)


def _is_tag(value: str) -> bool:
    return bool(parse_pos_tag(value.strip("()")) or _RELATION_TAG.fullmatch(value))
