"""The summary of a fit: coverage, skipped input, and mean cosines before and after."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class SourceCoverage(NamedTuple):
    """One of the merged lexicons. Stored files hold these fields in this order."""

    name: str
    words: int
    matched: int  # words that the input has
    added: int  # words that got a new row
    antonym_links: int

    def __str__(self) -> str:
        added = f", added {self.added:,}" if self.added else ""
        antonyms = f"{self.antonym_links:,} antonym links" if self.antonym_links else "no antonyms"
        return f"  {self.name}: matched {self.matched:,} of {self.words:,} words{added}; {antonyms}"


@dataclass(frozen=True)
class Report:
    """`str(report)` formats the fields for a terminal."""

    method: str
    settings: dict[str, Any]
    lexicon: str
    words: int
    dimension: int
    senses: int
    lexicon_words: int
    matched: int  # lexicon words that the input has
    matched_exactly: int
    missing_examples: list[str]
    links_used: int
    left_out: dict[str, int]  # counts, by reason
    before: dict[str, float]  # mean cosine of "synonyms", "antonyms" and "random" pairs
    after: dict[str, float]
    sources: tuple[SourceCoverage, ...] = ()
    added: tuple[str, ...] = ()  # keys of the rows appended for a user's terms
    # Each source's words that the input lacks. Files omit it, as the words may be private.
    unmatched: dict[str, list[str]] | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        missing = ", ".join(map(repr, self.missing_examples))
        missing_count = self.lexicon_words - self.matched - len(self.added)
        lines = [
            f"{self.method} with {self.lexicon}: {self.words:,} words x {self.dimension}, "
            f"{self.senses:,} senses, {self.links_used:,} links used",
            f"Matched {self.matched:,} of {self.lexicon_words:,} lexicon words "
            f"({self.matched - self.matched_exactly:,} by another spelling or case)"
            + (f"; no vector for {missing}" if missing else "")
            + (", ..." if missing and missing_count > len(self.missing_examples) else ""),
            *map(str, self.sources),
            *(f"Left out {count:,} {reason}" for reason, count in self.left_out.items()),
            "Mean cosine  before   after",
            *(f"  {k:<9}{self.before[k]:8.2f}{self.after[k]:8.2f}" for k in self.before),
        ]
        return "\n".join(lines)


SENSE_ONLY_METHODS = ("senseasim", "gensense")  # These change no word vector.
