"""The keys of a table, and their encoding in word2vec formats."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from retrofit.errors import RetrofitError

Key = str | int
KEY_TYPES: tuple[type[Any], ...] = (str, int, np.integer)


_WHITESPACE = re.compile(r"[ \t\n\r\v\f]")


def format_sense_key(word: str, sense_number: int) -> str:
    return f"{word}#{sense_number}"


def index_first_occurrences[T](keys: Sequence[T]) -> dict[T, int]:
    """Map each distinct key to the index of its first occurrence."""
    return dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))


def encode_keys(keys: list[Key], spaces: str | None) -> list[bytes]:
    words = list(map(str, keys))
    if spaces is not None:
        words = [_WHITESPACE.sub(lambda _: spaces, word) for word in words]
    if "" in words or _WHITESPACE.search("".join(words)):
        invalid_key = next(word for word in words if not word or _WHITESPACE.search(word))
        raise RetrofitError(
            f"word2vec formats cannot hold the key {invalid_key!r}: "
            "a key must be non-empty and contain no whitespace. "
            "Set spaces='_' (--spaces _), or export to .safetensors or .kv."
        )
    if words != keys and len(set(words)) < len(words):
        raise RetrofitError(
            f"Two keys would both be written as {Counter(words).most_common(1)[0][0]!r}. "
            "Choose another value for spaces, or export to .safetensors or .kv."
        )
    return " ".join(words).encode().split(b" ")
