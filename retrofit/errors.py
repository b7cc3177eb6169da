"""The errors that a user can cause."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class RetrofitError(Exception):
    """Base of every error that a user can cause. The message says what to do."""


class UnknownWordError(RetrofitError, KeyError):
    """A query named a missing word or sense. Also a KeyError, which is what gensim raises."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the message in quotes

    @classmethod
    def for_key(cls, key: object) -> "UnknownWordError":
        return cls(f"Key {key!r} not present: the table has no such word or sense.")


class EmptyQueryError(RetrofitError, ValueError, ZeroDivisionError):
    """A query has no operand. gensim raises one or the other of these built-in errors."""


class MissingGensimError(RetrofitError):
    """A feature needs gensim, which is not installed."""

    def __init__(self, feature: str, alternative: str = "") -> None:
        super().__init__(feature, alternative)

    def __str__(self) -> str:
        feature, alternative = self.args
        return (
            f"{feature} needs gensim, which is not installed. On Python 3.13, run: pip install "
            "gensim. On 3.14, run: conda install -c conda-forge gensim. On any version, run: "
            f"pip install git+https://github.com/piskvorky/gensim@4.4.0 {alternative}"
        ).strip()


def create_choice_error(kind: str, value: object, choices: Iterable[str]) -> RetrofitError:
    """Return the error for a `value` that is not among `choices`, suggesting the closest."""
    names = list(choices)
    matches = difflib.get_close_matches(str(value), names, n=1)
    hint = f" Did you mean {matches[0]!r}?" if matches else ""
    return RetrofitError(f"Unknown {kind} {value!r}.{hint} Choose from: {', '.join(names)}.")


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    """Convert a failed import of an optional dependency to an error that names the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise RetrofitError(
            f"This needs {error.name}. Install it with: pip install {error.name} "
            f"(it is the [{extra}] extra of sense-retrofit)."
        ) from None


def create_divergence_error() -> RetrofitError:
    return RetrofitError(
        "The fit diverged: its vectors overflowed. Scale the input down, or lower learning_rate."
    )
