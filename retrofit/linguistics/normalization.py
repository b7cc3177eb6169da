"""Normalisation of case, Unicode composition and multiword separators."""

import operator
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, count

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.linguistics import _stems
from retrofit.numeric.arrays import Ints, build_membership_mask

# Full NFKC would also merge distinct words, such as "m²" and "m2".
_TYPOGRAPHY: dict[int, str | int] = {
    **{
        code: unicodedata.normalize("NFKC", chr(code))
        for code in (*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F))
    },
    **dict.fromkeys(map(ord, "\u00ad\u200e\u200f\u2060\ufeff"), ""),
    **str.maketrans("\u200b\u2010\u2011\u2019", " --'"),
}
_BUCKET_BITS = 24


def normalize_separators(text: str) -> str:
    """Replace underscores and hyphens with spaces: ice_cream and ice-cream become ice cream."""
    return text.replace("_", " ").replace("-", " ")


def normalize_typography(text: str) -> str:
    """Return NFC text without ligatures, full-width forms or invisible formatting characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_TYPOGRAPHY))


def fold_word(text: str) -> str:
    """Return `text` in lowercase NFC, with normalised separators."""
    return normalize_separators(normalize_typography(text).lower())


class FoldedWords:
    """`fold_word` applied to n words as one null-separated string, which avoids n Python calls."""

    def __init__(self, words: Sequence[str]) -> None:
        nfc_words = [*words, ""]
        for index in compress(count(), map(operator.not_, map(str.isascii, words))):
            nfc_words[index] = fold_word(words[index])
        text = "\0".join(nfc_words)
        if text.count("\0") > len(words):
            text = "\0".join(word.replace("\0", "\ufffd") for word in nfc_words)
        self._text = normalize_separators(text.lower())
        self.code_points = np.frombuffer(self._text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.offsets = np.r_[0, np.flatnonzero(self.code_points == 0) + 1]  # int64 (n + 1,)

    def get_words(self, indices: Ints) -> list[str]:
        """Return the folded words at `indices` (k,)."""
        bounds = zip(
            self.offsets[indices].tolist(), self.offsets[indices + 1].tolist(), strict=True
        )
        return [self._text[start : stop - 1] for start, stop in bounds]

    def find_affixed(self, affix: str, is_prefix: bool, min_stem_length: int) -> Ints:
        """Return the indices of the words that have `affix` and a long enough remainder."""
        letters = [ord(letter) for letter in (affix if is_prefix else reversed(affix))]
        indices = np.flatnonzero(self._edge_letters[is_prefix] == letters[0])
        starts, stops = self.offsets[indices], self.offsets[indices + 1] - 1
        is_match = stops - starts >= len(affix) + min_stem_length
        for distance, letter in enumerate(letters[1:], 1):
            positions = starts + distance if is_prefix else stops - 1 - distance
            is_match &= self.code_points.take(positions, mode="clip") == letter
        return indices[is_match]

    @cached_property
    def _edge_letters(self) -> tuple[Ints, Ints]:
        """The last and the first code point (n,) of each word."""
        return self.code_points[self.offsets[1:] - 2], self.code_points[self.offsets[:-1]]

    @cached_property
    def _buckets(self) -> Ints:
        hashes = _stems.hash_words(self.code_points, self.offsets)
        return (hashes >> np.uint64(64 - _BUCKET_BITS)).astype(np.int32)

    def find_shared_indices(self, other: "FoldedWords") -> Ints:
        """Return the ascending indices of the words in `other`, including hash collisions."""
        is_occupied = build_membership_mask(other._buckets, 1 << _BUCKET_BITS)
        return np.flatnonzero(is_occupied[self._buckets])


class KeyPattern:
    """A template for tagged keys: "/c/en/{word}", "en_{word}", or "{word}_*" with a wildcard."""

    def __init__(self, pattern: str) -> None:
        if not isinstance(pattern, str) or pattern.count("{word}") != 1:
            raise RetrofitError(
                f"pattern={pattern!r} must contain {{word}} once, as in 'en_{{word}}'."
            )
        prefix, suffix = (re.escape(part).replace(r"\*", ".*?") for part in pattern.split("{word}"))
        self._regex = re.compile(f"{prefix}(.+){suffix}", re.DOTALL)

    def extract_word(self, key: str) -> str | None:
        match = self._regex.fullmatch(key)
        return match[1] if match else None
