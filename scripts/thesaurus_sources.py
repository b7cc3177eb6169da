"""Parses Project Gutenberg's texts of Fallows (1898, no. 51155) and Soule (1871, no. 38390)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_REMARK = re.compile(r"\([^)]*\)|\[[^\]]*\]|\{[^}]*\}")
_ARCHAIC_LABEL = r"\[_(?:Rare|Poet|Obs|Antiq|Scot|Local)[^\]]*\]"
_SOULE_POS = {"n": "n", "v": "v", "a": "a", "ad": "r", "": None}


class Entry(NamedTuple):
    headword: str
    pos: str | None
    synonyms: list[str]
    antonyms: list[str]


def parse_fallows(text: str) -> Iterator[Entry]:
    """Cross-references are skipped: "[See X]" names an antonym about as often as a synonym."""
    for record in re.split(r"^KEY: ", text, flags=re.MULTILINE)[1:]:
        key, *parts = re.split(r"^(SYN|ANT):", record.partition("\n=")[0], flags=re.MULTILINE)
        lists = dict(zip(parts[::2], parts[1::2], strict=True))
        pos = re.search(r"\\([nva])", key)
        yield Entry(
            _normalize_term(re.split(r"[\\,.\[]", key)[0]),
            pos[1] if pos else None,
            _split_terms(lists.get("SYN", "")),
            _split_terms(lists.get("ANT", "")),
        )


def parse_soule(text: str) -> Iterator[Entry]:
    """Yield one entry for each numbered meaning, without those labelled rare, poetic or local."""
    headword, tag = "", ""
    for paragraph in re.split(r"\n\s*\n", text):
        body = " ".join(paragraph.split())
        if match := re.match(r"~([^~\d][^~]*)~,?\s*(?:_([^_.]*)[^_]*_)?", body):
            headword, tag, body = _normalize_term(match[1]), match[2] or "", body[match.end() :]
        elif not re.match(r"~\d", body):
            continue
        body = re.sub(r"~\d+\.~", "", body).lstrip(" .")
        if headword and tag in _SOULE_POS and not re.match(_ARCHAIC_LABEL, body):
            terms = _split_terms(re.sub(f"[^,]*{_ARCHAIC_LABEL}", "", body))
            yield Entry(headword, _SOULE_POS[tag], terms, [])


def _split_terms(text: str) -> list[str]:
    return list(filter(None, map(_normalize_term, re.split(r"[,;]|\.\s", _REMARK.sub("", text)))))


def _normalize_term(term: str) -> str:
    return " ".join(term.split()).strip(" .").lower()
