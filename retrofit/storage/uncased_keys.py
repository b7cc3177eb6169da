"""Spells a word as a table from an uncased tokenizer does."""

import unicodedata
from collections.abc import Container, Sequence
from typing import Any

from retrofit.model.keys import Key

# Rows added later, such as a lexicon's terms, do not show what the tokenizer does.
_ACCENT_SAMPLE_SIZE = 10_000


def strip_accents(word: str) -> str:
    """Remove nonspacing marks, as BERT's normaliser does."""
    if word.isascii():
        return word
    characters = unicodedata.normalize("NFD", word)
    unmarked = "".join(c for c in characters if unicodedata.category(c) != "Mn")
    return unicodedata.normalize("NFC", unmarked)


def find_uncased_key(word: str, index: Container[Key], table_keys: Sequence[Key]) -> str | None:
    """Return the lower-case spelling of `word` that is in `index`, or None.

    Accents are ignored only if `table_keys` has none, as when its tokenizer strips them.
    """
    lowercase_word = unicodedata.normalize("NFC", word.lower())
    if lowercase_word in index:
        return lowercase_word
    if (unaccented_word := strip_accents(lowercase_word)) not in index:
        return None
    sample = map(str, table_keys[:_ACCENT_SAMPLE_SIZE])
    return unaccented_word if all(strip_accents(key) == key for key in sample) else None


class UncasedIndex(dict[Key, int]):
    """The rows of `keys`, with a `get` that falls back on `find_uncased_key`."""

    def __init__(self, keys: Sequence[Key]) -> None:
        super().__init__(zip(keys, range(len(keys)), strict=True))
        self._keys = keys

    def get(self, key: Any, default: Any = None) -> Any:
        if isinstance(key, str) and key not in self:
            key = find_uncased_key(key, self, self._keys)
        return super().get(key, default)
