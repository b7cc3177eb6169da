"""Builds a Hugging Face tokenizer whose tokens are the keys of a table, phrases included.

The normaliser splits text into segments: a word, or any other single character. It puts two
spaces between adjacent segments, three for whitespace, and four at each end of the text. A token
is a normalised key with one space at each end, so it matches whole segments only. A Unigram model
with equal scores covers as much text as it can with the fewest tokens; the rest is unknown.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from retrofit.storage.uncased_keys import strip_accents
from retrofit.storage.word_tokenizer import is_unspaced_word

_UNKNOWN_TOKEN = "[UNK]"  # Never matches, because the normaliser separates the brackets.
_WHITESPACE = "[\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+"
_SEGMENT_SEPARATOR, _WORD_SEPARATOR, _TEXT_PADDING = " " * 2, " " * 3, " " * 4
_SENTENCE_PUNCTUATION = ".,;:!?"
_FIRST_IDEOGRAPHIC_PLANE = 0x20000


class PhraseTokenizer(NamedTuple):
    definition: dict[str, Any]  # the content of tokenizer.json
    token_rows: list[int]  # The row of each token id. The unknown token has row len(keys).


def build_tokenizer(
    keys: Sequence[str], *, is_uncased: bool, capitalized_rows: Iterable[int]
) -> PhraseTokenizer:
    """If two keys differ only by case, just `capitalized_rows` also match with capitals."""
    key_set = set(keys)
    ignores_case = is_uncased or len(set(map(_fold_case, keys))) == len(key_set)
    ignores_accents = is_uncased and all(strip_accents(key) == key for key in keys)
    rows_by_token: dict[str, int] = {}

    def normalize_spelling(spelling: str) -> str:
        spelling = unicodedata.normalize("NFC", spelling)
        return _fold_case(spelling) if ignores_case else spelling

    def add_token(spelling: str, row: int) -> None:
        if segments := _separate_segments(normalize_spelling(spelling)):
            # In a sentence, "dog." is "dog" and a full stop, even if it is also a key.
            stem = keys[row].rstrip(_SENTENCE_PUNCTUATION)
            padding = _TEXT_PADDING if stem != keys[row] and stem in key_set else " "
            rows_by_token.setdefault(padding + segments + padding, row)

    # Of keys with the same token, one that is already normalised has priority.
    is_variant = [" ".join(normalize_spelling(key).split()) != key for key in keys]
    for row in sorted(range(len(keys)), key=is_variant.__getitem__):
        add_token(keys[row], row)
    for row, key in enumerate(keys):
        for spelling in _list_spellings(key)[1:]:
            add_token(spelling, row)
    for row in () if ignores_case else capitalized_rows:
        for spelling in _list_spellings(keys[row]):
            for variant in (
                spelling[:1].upper() + spelling[1:],
                spelling.title(),
                spelling.upper(),
            ):
                add_token(variant, row)

    rows_by_token[_UNKNOWN_TOKEN] = len(keys)
    tokens = sorted(rows_by_token, key=rows_by_token.__getitem__)
    definition = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": _define_normalizer(ignores_case, ignores_accents),
        "model": {
            "type": "Unigram",
            "unk_id": len(tokens) - 1,
            "vocab": [(token, -1.0) for token in tokens],
        },
    }
    return PhraseTokenizer(definition, [rows_by_token[token] for token in tokens])


def _list_spellings(key: str) -> list[str]:
    """Return `key`, then its spellings with spaces for underscores and with curly apostrophes."""
    spaced_key = key.replace("_", " ") if key == key.strip("_") else key
    return list(dict.fromkeys([key, spaced_key, spaced_key.replace("'", "\u2019")]))


def _fold_case(text: str) -> str:
    # The library lowercases each character alone, so it cannot produce a final sigma.
    return text.lower().replace("\u03c2", "\u03c3")


def _is_word_character(code_point: int) -> bool:
    character = chr(code_point)
    return unicodedata.category(character)[0] in "LMN" and not is_unspaced_word(character)


@cache
def _compile_boundary_pattern() -> re.Pattern[str]:
    """Match between adjacent segments. Explicit ranges mean the same in every regex engine."""
    groups = groupby(range(_FIRST_IDEOGRAPHIC_PLANE), _is_word_character)
    runs = [list(code_points) for is_word, code_points in groups if is_word]
    word_class = "".join(f"{chr(run[0])}-{chr(run[-1])}" for run in runs)
    return re.compile(f"(?<=[^ ])(?=[^ ])(?!(?<=[{word_class}])[{word_class}])")


def _separate_segments(text: str) -> str:
    """Apply the whitespace and boundary rules of `_define_normalizer`."""
    if text.isascii() and text.isalnum():
        return text
    spaced_text = re.sub(_WHITESPACE, _WORD_SEPARATOR, text).strip(" ")
    return _compile_boundary_pattern().sub(_SEGMENT_SEPARATOR, spaced_text)


def _define_normalizer(ignores_case: bool, ignores_accents: bool) -> dict[str, Any]:
    def define_replacement(pattern: str, content: str) -> dict[str, Any]:
        return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}

    steps: list[dict[str, Any]] = [{"type": "NFC"}]
    if ignores_case:
        steps += [{"type": "Lowercase"}, define_replacement("\u03c2", "\u03c3")]
    if ignores_accents:
        steps += [{"type": "NFD"}, define_replacement(r"\p{Mn}", ""), {"type": "NFC"}]
    steps += [
        define_replacement(_WHITESPACE, _WORD_SEPARATOR),
        {"type": "Strip", "strip_left": True, "strip_right": True},
        define_replacement(_compile_boundary_pattern().pattern, _SEGMENT_SEPARATOR),
        {"type": "Prepend", "prepend": _TEXT_PADDING},
        define_replacement("(?<=[^ ])$", _TEXT_PADDING),
    ]
    return {"type": "Sequence", "normalizers": steps}
