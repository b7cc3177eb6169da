"""Tags lines of text for `retrofit disambiguate`, and formats the result."""

from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Any

from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.tokenization import tokenize
from retrofit.queries.senses import SenseQueries
from retrofit.utils.formatting import escape_control_characters

type TaggedLine = list[tuple[str, str | None, float | None]]  # (token, sense key, probability)


def tag_lines(
    model: SenseQueries, lines: Iterable[str], is_document: bool, batch_size: int
) -> Iterator[TaggedLine]:
    """One result for each line. With `is_document`, a batch ends at a blank line."""
    sentences = map(tokenize, lines)
    batches: Iterable[Any] = batched(sentences, batch_size, strict=False)
    if is_document:
        batches = _split_documents(sentences)
    for batch in batches:
        tag_lists = model.tag(batch, document=is_document, probabilities=True)
        for tokens, tags in zip(batch, tag_lists, strict=True):
            yield [(token, *(tag or (None, None))) for token, tag in zip(tokens, tags, strict=True)]


def format_tagged_line(line: TaggedLine) -> str:
    """The sense keys and the tokens without one. A multiword's key replaces all of its tokens."""
    texts: list[str] = []
    remaining_count = 0  # The words of the last key that no token has covered yet.
    for token, key, _ in line:
        if remaining_count <= 0 or key != texts[-1]:
            texts.append(key or token)
            remaining_count = _count_words(key) if key else 0
        remaining_count -= _count_words(token)
    return escape_control_characters(" ".join(texts))


def _split_documents(sentences: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    """Each run of non-blank lines, and each blank line on its own."""
    document = []
    for tokens in sentences:
        if tokens:
            document.append(tokens)
        else:
            yield from (document, [tokens])
            document = []
    yield document


def _count_words(text: str) -> int:
    return len(fold_word(text).split())
