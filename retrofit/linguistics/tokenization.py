"""Tokenisation, and the occurrence of a word in a tokenised context."""

import re
from dataclasses import dataclass
from typing import Any

from retrofit.errors import RetrofitError
from retrofit.linguistics.normalization import normalize_typography
from retrofit.linguistics.parts_of_speech import validate_pos_tag
from retrofit.utils import validation

# \w excludes combining marks, which many scripts need, so their Unicode blocks are added.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u1fff]"
_TOKEN = re.compile(
    r"\d+(?:[.,:]\d+)+|(?:[^\W\d]\.){2,}|"  # 3.50 and U.S.
    rf"{_LETTER}+(?=n't\b)|n't\b|(?<=\w)'(?:s|d|m|ll|re|ve)\b|{_LETTER}+(?:-{_LETTER}+)*|\S"
)


def tokenize(text: Any) -> list[str]:
    """Split a string into words and punctuation. A list of tokens is only validated."""
    if isinstance(text, str):
        return _TOKEN.findall(normalize_typography(text))
    return [] if text is None else validation.validate_words("context", text)


@dataclass(frozen=True)
class WordOccurrence:
    word: str
    pos: str | None = None
    context: list[str] | None = None
    position: int | None = None  # The index of the word in `context`.

    @staticmethod
    def from_arguments(
        word: Any, context: Any, pos: str | None = None, position: int | None = None
    ) -> "WordOccurrence":
        """Validate the arguments of a query and tokenise `context`."""
        tokens = tokenize(context)
        if not isinstance(word, str):
            raise RetrofitError(f"word must be a string, not {word!r:.60}.")
        if position is not None:
            validation.validate_integer("position", position, 0)
            if position >= len(tokens):
                raise RetrofitError(
                    f"position={position} is out of range: the context has {len(tokens)} tokens."
                )
        return WordOccurrence(word, validate_pos_tag(pos), tokens, position)
