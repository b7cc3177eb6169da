"""Tokens with the lemma and the part of speech that a caller supplies."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from retrofit.errors import RetrofitError
from retrofit.linguistics.parts_of_speech import validate_pos_tag

NO_SENSE_TAG = "x"  # The part of speech of a token that gets no sense, such as a determiner.


class TaggedToken(NamedTuple):
    text: str
    lemma: str | None
    pos: str | None
    is_query: bool = False  # `lemma` is the word of a query, which may be inflected.


type Token = str | TaggedToken
type Annotations = Iterable[Sequence[str | None]] | None


def annotate_tokens(
    sentences: list[list[str]], lemmas: Annotations, pos: Annotations
) -> Sequence[Sequence[Token]]:
    """Validate the arguments of `tag`, and combine them."""
    _validate_types("A context", sentences, (str,))
    if lemmas is None and pos is None:
        return sentences
    annotations = _align_values("lemmas", lemmas, sentences), _align_values("pos", pos, sentences)
    parse_tag = cache(lambda tag: (validate_pos_tag(tag) or NO_SENSE_TAG) if tag else None)
    return [
        list(
            map(TaggedToken, tokens, [lemma or None for lemma in lemma_list], map(parse_tag, tags))
        )
        for tokens, lemma_list, tags in zip(sentences, *annotations, strict=True)
    ]


def _align_values(
    name: str, values: Annotations, sentences: list[list[str]]
) -> list[list[str | None]]:
    if values is None:
        return [[None] * len(tokens) for tokens in sentences]
    value_lists: list[list[str | None]] = [
        [item] if isinstance(item, str) else list(item) for item in values
    ]
    if len(value_lists) != len(sentences):
        raise RetrofitError(f"{name} has {len(value_lists)} lists for {len(sentences)} sentences.")
    for index, (value_list, tokens) in enumerate(zip(value_lists, sentences, strict=True)):
        if len(value_list) != len(tokens):
            raise RetrofitError(
                f"{name}[{index}] has {len(value_list)} values for {len(tokens)} tokens. "
                "Pass each sentence as a list of tokens, with one value for each."
            )
    _validate_types(name, value_lists, (str, type(None)))
    return value_lists


def _validate_types(name: str, lists: Iterable[Iterable[object]], types: tuple[type, ...]) -> None:
    for value_type in set(map(type, chain.from_iterable(lists))):
        if not issubclass(value_type, types):
            raise RetrofitError(f"{name} must hold strings, not {value_type.__name__} values.")
