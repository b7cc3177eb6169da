"""Compares words by their stems."""

from itertools import takewhile
from operator import eq


def has_same_stem(first: str, second: str) -> bool:
    """A language-independent approximation: the words differ only in a short suffix."""
    min_length, max_length = sorted((len(first), len(second)))
    stem_length = max(3, min_length - 1 - (min_length > 6), max_length - 4)
    if stem_length > min_length:
        return first == second
    return first[:stem_length] == second[:stem_length]


def count_common_prefix(first: str, second: str) -> int:
    """Return the number of leading characters that the two words share."""
    return sum(takewhile(bool, map(eq, first, second)))
