"""MyThes, LibreOffice's thesauri: an encoding, then `word|n` and n lines of `label|term|...`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.parts_of_speech import parse_pos_tag
from retrofit.utils.files import read_text

_HEADER = re.compile(
    rb"""\s* (?:microsoft-)? ((?:utf|iso|cp|windows|koi8|tis|iscii|latin)[\w-]{1,16}) [ \t]* [\r\n]
    \s* [^\r\n|]* \| [ \t]* \d+ [ \t]* [\r\n]""",
    re.IGNORECASE | re.VERBOSE,
)
_ENTRY_LINE = re.compile(r"[^-(|][^|]*\|\d+")
_PARENTHESES = re.compile(r"\([^()]*\)")
# Each thesaurus names relations in its own language. The Spanish one has a mis-encoded accent.
_LABELS = {
    Relation.ANTONYM: r"ant.{1,3}n(i|y|í|ie)m\w*|ant\.|антон[иі]м\w*|αντ(ώνυμο|ίθετο)|opposite"
    r"|gegen(teil|satz|wort)|contra(ire|rio|ri)|contrário|ellentét\w*|opak|opozit\w*|protipomenka"
    r"|mot(sats|satt|setning)\w*|mods(at|ætning)|tegen(stelling|gestelde)|andheiti|vastand\w*",
    Relation.BROADER: r"generic term|oberbegriff|pojęcie nadrzędne|nadpomenka|h[iy]per.n[iy]m\w*"
    r"|terme générique|(término|termo) genérico|гипероним",
    Relation.NARROWER: r"unterbegriff|pojęcie podrzędne|podpomenka|h[iy]p.n[iy]m\w*|гипоним",
    Relation.SIMILAR: r"similar term|сходный термин",
    Relation.RELATED: r"related term|связанный термин",
}
_PATTERNS = {
    relation: re.compile(rf"\(\s*({names})\s*\)", re.I) for relation, names in _LABELS.items()
}
# French, Czech, Italian and Spanish. Italian labels can continue with a gloss: "(v. Alterare)".
# A French label with several parts of speech, such as "(Nom Verbe)", matches none.
_POS_LABELS = {
    "n": re.compile(r"nom|podst\. jm\.|(s\.)?[mf]\..*"),
    "v": re.compile(r"verbe|slov\.|(v|tr|intr|prnl)\..*"),
    "a": re.compile(r"adjectif|příd\. jm\.|agg\..*"),
    "r": re.compile(r"adverbe|přísl\.|avv\..*"),
}


def _match_header(source_file: SourceFile) -> re.Match[bytes] | None:
    return _HEADER.match(source_file.prefix_bytes[:2000].replace(b"\0", b"").lstrip(b"\xff\xfe"))


def matches_format(source_file: SourceFile) -> bool:
    return _match_header(source_file) is not None


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    if (header := _match_header(source_file)) is None:
        raise RetrofitError(
            f"{source_file.path} is not a MyThes .dat file. Line 1 must be an encoding, such as "
            "UTF-8, and line 2 must be word|N."
        )
    declared_encoding = header[1].decode()
    is_unicode = declared_encoding.upper().startswith("UTF")
    fallback_encoding = "cp1252" if is_unicode else declared_encoding
    lines = _iter_lines(read_text(source_file.path, source_file.encoding, fallback_encoding))
    for line_number, line in lines:
        head, separator, count = map(str.strip, line.rpartition("|"))
        expected_count = int(count) if separator and count.isdecimal() and len(count) < 9 else -1
        meanings = [meaning for _, meaning in islice(lines, max(expected_count, 0))]
        if len(meanings) != expected_count or any(map(_ENTRY_LINE.fullmatch, meanings)):
            raise RetrofitError(
                f"{source_file.format_location(line_number)}: expected word|N and then N meanings, "
                f"but found {line[:60]!r}. Correct this count or the previous one, or replace the "
                "file if it is truncated."
            )
        for meaning in meanings:
            _add_meaning(_parse_term(head)[0], meaning, builder)


def _iter_lines(text: str) -> Iterator[tuple[int, str]]:
    numbered_lines = enumerate(map(str.strip, text.split("\n")), 1)
    return islice(filter(itemgetter(1), numbered_lines), 1, None)


@lru_cache(1 << 18)
def _parse_term(text: str) -> tuple[str, Relation | None]:
    """Return the term without parenthesised text, and the relation that this text names."""
    if "(" not in text:
        return text.strip(), None
    relation = next((relation for relation, label in _PATTERNS.items() if label.search(text)), None)
    return _PARENTHESES.sub("", text).strip(), relation


@lru_cache(1024)
def _parse_pos_label(label: str) -> str | None:
    name = label.strip("() ").lower()
    matches = (pos for pos, pattern in _POS_LABELS.items() if pattern.fullmatch(name))
    return next(matches, None) or parse_pos_tag(name)


def _add_meaning(head: str, meaning: str, builder: LexiconBuilder) -> None:
    label, *cells = meaning.split("|")
    default_relation = _parse_term(label)[1] or Relation.SYNONYM
    terms = [(word, relation or default_relation) for word, relation in map(_parse_term, cells)]
    # Headwords are stored in lower case; the word's own entry among the terms has its spelling.
    head = next((word for word, _ in terms if word.lower() == head), head)
    builder.add_sense(head, pos=_parse_pos_label(label))
    for relation, group in groupby(terms, itemgetter(1)):
        builder.add_links(relation, (word for word, _ in group if word != head))
