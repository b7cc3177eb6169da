"""Finds words among a table's keys."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from retrofit.linguistics.normalization import FoldedWords, KeyPattern, normalize_separators
from retrofit.model.keys import index_first_occurrences
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Ints, Mask, look_up_indices


class KeyMatcher:
    """Finds words in a table: exactly, then by multiword spellings, then ignoring case."""

    def __init__(self, table: EmbeddingTable, pattern: str | None = None) -> None:
        self.names: list[Any] = table.keys
        self.index: dict[Any, int] = table.index
        if pattern or set(map(type, table.keys)) != {str}:
            self.names = list(map(str, table.keys))
            if pattern:  # a key of another shape, such as another language's, matches nothing
                untagged = map(KeyPattern(pattern).extract_word, self.names)
                self.names = [name or "" for name in untagged]
            self.index = index_first_occurrences(self.names)

    @cached_property
    def folded(self) -> FoldedWords:
        return FoldedWords(self.names)

    @cached_property
    def is_lowercase(self) -> Mask:
        return np.fromiter(map(str.islower, self.names), bool, len(self.names))

    def match(self, words: Sequence[str]) -> tuple[Ints, Mask]:
        """Return each word's int32 row (n,) or -1, and a mask (n,) of the exact matches."""
        rows = look_up_indices(self.index, words)
        is_exact = rows >= 0
        if len(missing := np.flatnonzero(~is_exact)):
            requested = FoldedWords([words[index] for index in missing.tolist()])
            matching_rows = self.folded.find_shared_indices(requested)[
                ::-1
            ]  # so that the first row wins in a dict
            case_insensitive_rows = dict(
                zip(self.folded.get_words(matching_rows), matching_rows.tolist(), strict=True)
            )
            case_sensitive_rows = {
                normalize_separators(self.names[row]): row for row in matching_rows.tolist()
            }
            candidates = requested.find_shared_indices(self.folded)
            for index, folded in zip(
                missing[candidates].tolist(), requested.get_words(candidates), strict=True
            ):
                rows[index] = case_sensitive_rows.get(
                    normalize_separators(words[index]), case_insensitive_rows.get(folded, -1)
                )
        return rows, is_exact

    @property
    def is_cased(self) -> bool:
        """Whether over 2% of the keys are capitalised, so that keys such as <UNK> are ignored."""
        sample = self.names[:: len(self.names) // 1000 + 1]
        return 50 * sum(name[:1].isupper() for name in sample) > len(sample)
