"""Validates user-supplied arguments."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

from retrofit.errors import RetrofitError, create_choice_error


def validate_integer(name: str, value: object, minimum: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise RetrofitError(f"{name} must be an integer, {minimum} or more, not {value!r}.")
    return int(value)


def validate_number(
    name: str, value: object, minimum: float = 0, maximum: float = math.inf
) -> float:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if math.isfinite(number) and minimum <= number <= maximum:
            return number
    valid_range = (
        f"from {minimum:g} to {maximum:g}" if math.isfinite(maximum) else f"{minimum:g} or more"
    )
    raise RetrofitError(f"{name} must be a number, {valid_range}, not {value!r}.")


def validate_boolean(name: str, value: object) -> bool:
    if value not in (True, False):
        raise RetrofitError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def validate_words(name: str, words: Any) -> list[str]:
    """Convert a word or an iterable of words to a list. A string is one word."""
    word_list = (
        list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    )
    for word in word_list:
        if not isinstance(word, str):
            raise RetrofitError(f"{name} must be a word or a list of words, but has {word!r}.")
    return word_list


def validate_option_names(kind: str, names: Iterable[str], valid_names: Collection[str]) -> None:
    """Raise for the first of `names` that is not in `valid_names`."""
    for name in names:
        if name not in valid_names:
            raise create_choice_error(kind, name, valid_names)
