"""The public Lexicon class, which adds reading and writing to BaseLexicon."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Any, Self

from retrofit.lexicon import bundled, writers
from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.readers import registry
from retrofit.utils.files import FilePath


class Lexicon(BaseLexicon):
    """An immutable thesaurus: `|` and `without` return new ones.

    It maps each headword to its senses, in the layout that `from_dict` takes.
    """

    @staticmethod
    def load(
        source: "FilePath | Lexicon | Mapping[str, Any]",
        *,
        antonyms: FilePath | None = None,
        format: str | None = None,
        **options: str,
    ) -> "Lexicon":
        """Read "english", "wordnet", "wn:ID", a WordNet directory or a file; see docs/lexicons.md.

        `antonyms` is a second list or pair file, whose links are antonyms. `format` overrides
        detection, and `relation=` sets the relation of a file that names none.
        `encoding=` names a text file's encoding, `language=` selects
        one language of a wiktextract file, and `pattern=`, such as "en_{word}", strips tags.
        """
        if isinstance(source, str) and source in bundled.LOADERS:
            source = _load_bundled(source)
        return _as_lexicon(registry.read_lexicon(source, antonyms, format, **options))

    @staticmethod
    def from_dict(entries: Mapping[str, Any]) -> "Lexicon":
        """Build from `{"bank": [{"synonyms": [...], "antonyms": [...]}]}`, one dict per sense."""
        return Lexicon.load(entries)

    def __or__(self, other: Mapping[str, Any]) -> Self:
        """Merge with a lexicon or a dict. Its senses come last, and override conflicts."""
        if not isinstance(other, Mapping):
            return NotImplemented
        return super().__or__(Lexicon.load(other))

    def __ror__(self, other: Mapping[str, Any]) -> "Lexicon":
        return Lexicon.load(other) | self if isinstance(other, Mapping) else NotImplemented

    def save(self, path: FilePath) -> None:
        """Write an editable .json, .csv or .tsv file that `load` reads back."""
        writers.write_lexicon(self, path)


def _as_lexicon(lexicon: BaseLexicon) -> Lexicon:
    if isinstance(lexicon, Lexicon):
        return lexicon
    return Lexicon(**{field.name: getattr(lexicon, field.name) for field in fields(lexicon)})


@cache
def _load_bundled(name: str) -> Lexicon:
    """Cached, so that the lexicon's own cached indexes are built once."""
    return _as_lexicon(bundled.LOADERS[name]())
