"""Lines of `head term term ...`, or of `head: term, term`.

This covers Faruqui's lists, files of pairs, Zhang's aligned files (one line per sense), and the
ontologies of GenSense, where each word is written `word%sense#weight`.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder, parse_weight
from retrofit.lexicon.readers.layout import (
    ARROWS,
    COMMAS,
    Row,
    create_layout_error,
    validate_rows,
)
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.schema import Relation

_TAGGED_WORD = re.compile(r"(.+)%([^%#]+)(?:#([^#]*))?")
_COMMA = re.compile(rf"(?<=[^\W\d])[{COMMAS}]|(?<=\S)[{COMMAS}](?=[^\W\d]|\s\w)")
_ARROW = re.compile(ARROWS)
_HEAD_SEPARATOR = re.compile(r":(?=\s|[^\W\d]|$)|：|(?<=\s)(?:[-–—=→]|->)(?=\s)|\t")


@dataclass(slots=True)
class _Entry:
    line_number: int
    head: str
    terms: list[str]
    antonyms: "_Entry | None" = None
    label: tuple[str, str] | None = None
    weights: list[float] | None = None
    targets: list[tuple[str, str]] = field(default_factory=list)


def matches_format(source_file: SourceFile) -> bool:
    """This format has no signature, so `read` validates that the fields are terms."""
    if source_file.suffix in (".csv", ".tsv"):
        # With no header, a third column might hold synonyms or antonyms.
        return all(line.count("\t") == 1 for line in source_file.sample_lines)
    return True


def has_head_separators(source_file: SourceFile) -> bool:
    """Return whether most lines have a colon, dash, arrow or tab after their first term."""
    lines = source_file.sample_lines
    separators = [match[0] for line in lines if (match := _find_head_separator(line))]
    # One line such as "coca - cola, coke" is no evidence that dashes are separators.
    is_single_dash = separators == ["-"] and "," in lines[0]
    return 2 * len(separators) > len(lines) and not is_single_dash


def _find_head_separator(line: str) -> re.Match[str] | None:
    match = _HEAD_SEPARATOR.search(line)
    return match if match and match.start() and "," not in line[: match.start()] else None


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    entries = _merge_pairs(_parse_entries(source_file, builder))
    _add_entries(entries, source_file.resolve_relation(), builder)


def read_with_antonyms(synonyms: SourceFile, antonyms: SourceFile, builder: LexiconBuilder) -> None:
    entries, antonym_entries = _parse_entries(synonyms, builder), _parse_entries(antonyms, builder)
    antonyms.resolve_relation()
    is_aligned = [entry.head for entry in entries] == [entry.head for entry in antonym_entries]
    if is_aligned and not any(entry.label for entry in entries):
        for entry, antonym_entry in zip(entries, antonym_entries, strict=True):
            entry.antonyms = antonym_entry
    else:
        _validate_alignment(synonyms, entries, antonyms, antonym_entries)
        entries = _join_by_head(_merge_pairs(entries), _merge_pairs(antonym_entries))
    _add_entries(entries, Relation.SYNONYM, builder)


def _add_entries(entries: list[_Entry], relation: Relation, builder: LexiconBuilder) -> None:
    for entry in entries:
        source_id = "%".join(entry.label) if entry.label else None
        builder.add_sense(entry.head, label=entry.label, id=source_id)
        for part_relation, part in (relation, entry), (Relation.ANTONYM, entry.antonyms):
            if part:
                builder.add_links(part_relation, part.terms, part.weights, part.targets or None)


def _parse_entries(source_file: SourceFile, builder: LexiconBuilder) -> list[_Entry]:
    if not source_file.numbered_sample:
        return []
    text = source_file.text
    builder.check_link_limit(text.count("\t") or text.count(" ") - text.count("  "))
    splitter = _LineSplitter(source_file)
    sample = source_file.numbered_sample
    rows = [Row(number, splitter.split_at_punctuation(line)) for number, line in sample]
    is_tagged = all(row.fields and _TAGGED_WORD.fullmatch(row.fields[0]) for row in rows[:5])
    if not is_tagged:
        validate_rows(source_file, rows, splitter.allows_phrases)
        splitter.reject_ambiguous_lines()
    entries = [
        _Entry(line_number, fields[0], fields[1:])
        for line_number, line in source_file.iter_lines()
        if (fields := splitter.split(line))
    ]
    if is_tagged:
        for entry in entries:
            _parse_sense_tags(entry, source_file.format_location(entry.line_number))
        entries.sort(key=lambda entry: (len(entry.label[1]), entry.label[1]) if entry.label else ())
    return entries


class _LineSplitter:
    """Splits lines at punctuation and, unless every line has another delimiter, at spaces."""

    def __init__(self, source_file: SourceFile) -> None:
        self._source_file = source_file
        self._has_head_separators = has_head_separators(source_file)
        lines = source_file.sample_lines
        other_lines = [line for line in lines if not self._is_delimited(line)]
        has_delimiter = len(other_lines) < len(lines)
        self.allows_phrases = has_delimiter and not any(" " in line for line in other_lines)

    def _is_delimited(self, line: str) -> bool:
        has_separator = self._has_head_separators and _find_head_separator(line)
        return bool("\t" in line or has_separator or _ARROW.search(line))

    def split(self, line: str) -> list[str]:
        fields = self.split_at_punctuation(line)
        return fields if self.allows_phrases else " ".join(fields).split()

    def split_at_punctuation(self, line: str) -> list[str]:
        """Like `split`, but a line with commas keeps its spaces, which exposes prose."""
        line = _ARROW.sub("\t", self._strip_comment(line))
        if self._has_head_separators and (match := _find_head_separator(line)):
            line = f"{line[: match.start()]}\t{line[match.end() :]}"
        line, comma_count = _COMMA.subn("\t", line)
        fields = line.split("\t" if self.allows_phrases or comma_count else None)
        return list(filter(None, map(str.strip, fields)))

    @staticmethod
    def _strip_comment(line: str) -> str:
        """Remove " # text" from the last tab-separated field."""
        offset = line.find(" # ", line.rfind("\t") + 1)
        return line if offset < 0 else line[:offset]

    def reject_ambiguous_lines(self) -> None:
        source_file, ambiguous_cells = self._source_file, []
        has_phrases = source_file.suffix == ".tsv" or not self.allows_phrases
        for line_number, line in source_file.numbered_sample:
            if line.count("\t") > 1 and _COMMA.search(line) and not source_file.format:
                problem = "has columns of terms, but no header names their relations"
                raise create_layout_error(source_file, line_number, line, problem)
            head, *terms = self.split(line) or [""]
            has_phrases = has_phrases or " " in head or len(terms) > 1
            if len(terms) == 1 and " " in terms[0]:
                ambiguous_cells.append((line_number, terms[0]))
        if not has_phrases and 2 * len(ambiguous_cells) > len(source_file.numbered_sample):
            line_number, cell = ambiguous_cells[0]
            raise RetrofitError(
                f"{source_file.format_location(line_number)}: {cell[:40]!r} may be one phrase or "
                "several words. For phrases, name the file .tsv. For words, use only spaces or "
                "only tabs."
            )


def _parse_sense_tags(entry: _Entry, location: str) -> None:
    parts = []
    for token in (entry.head, *entry.terms):
        if not (match := _TAGGED_WORD.fullmatch(token)):
            raise RetrofitError(f"{location}: {token[:60]!r} is not written as word%sense#weight.")
        parts.append((match[1], match[2], parse_weight(match[3] or 1, location)))
    entry.head, entry.label = parts[0][0], parts[0][:2]
    entry.terms = [word for word, _, _ in parts[1:]]
    entry.targets = [(word, sense) for word, sense, _ in parts[1:]]
    entry.weights = [weight for _, _, weight in parts[1:]]


def _is_pair_list(entries: list[_Entry]) -> bool:
    """Return whether lines have one term each. 1% may be longer: phrases with spaces."""
    if any(entry.label or not entry.terms for entry in entries):
        return False
    return 100 * sum(len(entry.terms) > 1 for entry in entries) <= len(entries)


def _merge_pairs(entries: list[_Entry]) -> list[_Entry]:
    """In a file of pairs, all lines of a headword form one sense."""
    if not _is_pair_list(entries):
        return entries
    merged: dict[str, _Entry] = {}
    for entry in entries:
        merged_entry = merged.setdefault(entry.head, _Entry(entry.line_number, entry.head, []))
        merged_entry.terms += entry.terms
    return list(merged.values())


def _join_by_head(entries: list[_Entry], antonym_entries: list[_Entry]) -> list[_Entry]:
    entries_by_head = {entry.label or entry.head: entry for entry in entries}
    for antonyms in antonym_entries:
        entry = entries_by_head.get(antonyms.label or antonyms.head)
        if entry is None or entry.antonyms:
            entry = _Entry(antonyms.line_number, antonyms.head, [], label=antonyms.label)
            entries.append(entry)
        entry.antonyms = antonyms
    return entries


def _validate_alignment(
    synonyms: SourceFile, entries: list[_Entry], antonyms: SourceFile, antonym_entries: list[_Entry]
) -> None:
    """Reject files whose headwords differ, unless each antonym's sense is unambiguous."""
    if not antonym_entries:
        raise RetrofitError(f"{antonyms.path} is empty. Omit it, or list some antonyms.")
    sense_counts = Counter(entry.label or entry.head for entry in _merge_pairs(entries))
    is_unambiguous = all(sense_counts[entry.label or entry.head] <= 1 for entry in antonym_entries)
    if is_unambiguous and (_is_pair_list(antonym_entries) or antonym_entries[0].label):
        return
    for entry, antonym_entry in zip_longest(entries, antonym_entries):
        if not (entry and antonym_entry and entry.head == antonym_entry.head):
            raise RetrofitError(
                f"The two files disagree: {_describe_entry(synonyms, entry)}, but "
                f"{_describe_entry(antonyms, antonym_entry)}. Both need one line per sense, in "
                "the same order, with a bare headword where there is no term."
            )


def _describe_entry(source_file: SourceFile, entry: _Entry | None) -> str:
    if entry is None:
        return f"{source_file.path} has ended"
    return f"{source_file.format_location(entry.line_number)} has {entry.head!r}"
