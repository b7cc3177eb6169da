"""Detects a lexicon that does not belong to a table: another language, or tagged words."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from retrofit.errors import RetrofitError
from retrofit.model.table import EmbeddingTable

_TAG_PATTERNS = (r"^(/c/\w+/|[a-z]{2,3}[_:])", r"([_|][A-Z]{1,5}|-[nvajr])$")


def is_plausible_overlap(names: list[Any], words: list[str], match_count: int) -> bool:
    """Whether `match_count` shared words suffice for a table's `names` and a lexicon's `words`."""
    coverage = match_count / min(len(words), len(names))
    has_same_tags = _detect_key_pattern(names) == _detect_key_pattern(words)
    return coverage >= 0.5 or (coverage >= 0.01 and has_same_tags)


def create_overlap_error(
    table: EmbeddingTable, names: list[Any], lexicon_name: str, words: list[str], match_count: int
) -> RetrofitError:
    remedy = "Check that they are in the same language."
    if table_pattern := _detect_key_pattern(names):
        remedy = f"The keys look tagged: set pattern={table_pattern!r} (--pattern)."
    elif lexicon_pattern := _detect_key_pattern(words):
        remedy = f"Load the lexicon with pattern={lexicon_pattern!r} (--lexicon-pattern)."
    elif match_count:
        remedy += " Both words of a link need a vector."
    return RetrofitError(
        f"The lexicon {lexicon_name} shares {'too few words' if match_count else 'no word'} with "
        f"{table.name} ({match_count:,} of {len(words):,}). "
        f"Table keys: {format_examples(table.keys)}. "
        f"Lexicon words: {format_examples(words)}. {remedy}"
    )


def format_examples(words: Sequence[object]) -> str:
    return ", ".join(f"{word!r:.40}" for word in words[:: len(words) // 5 + 1])


def _detect_key_pattern(words: Sequence[str]) -> str | None:
    """Return the pattern of a prefix or suffix that most of `words` have, if any."""
    sample = words[:: len(words) // 500 + 1]
    prefixes, suffixes = (
        [m[1] for word in sample if (m := re.search(t, word))] for t in _TAG_PATTERNS
    )
    if 2 * len(prefixes) > len(sample) + 1:
        return Counter(prefixes).most_common(1)[0][0] + "{word}"
    if 2 * len(suffixes) > len(sample) + 1:
        return "{word}" + suffixes[0][0] + "*"
    return None
