"""The options passed to every reader or writer."""

from collections.abc import Iterable
from dataclasses import dataclass

from retrofit.errors import create_choice_error
from retrofit.lexicon.base import BaseLexicon
from retrofit.utils import validation

ROW_CHOICES = ("words", "senses", "both")
OUTPUT_FORMATS = ("model2vec",)  # the formats that no suffix selects


@dataclass(frozen=True)
class ReadOptions:
    limit: int | None = None
    encoding: str | None = None
    words: Iterable[str] | None = None
    lexicon: BaseLexicon | None = None  # A Hugging Face model adds rows for the user's terms in it.

    def __post_init__(self) -> None:
        if self.limit is not None:
            validation.validate_integer("limit", self.limit)


@dataclass(frozen=True)
class WriteOptions:
    rows: str | None = None
    header: bool = True
    unit: bool = False
    spaces: str | None = None
    neighbours: int = 100
    format: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *OUTPUT_FORMATS):
            raise create_choice_error("output format", self.format, OUTPUT_FORMATS)
        if self.rows not in (None, *ROW_CHOICES):
            raise create_choice_error("rows", self.rows, ROW_CHOICES)
        validation.validate_boolean("header", self.header)
        validation.validate_boolean("unit", self.unit)
        validation.validate_integer("neighbours", self.neighbours)
