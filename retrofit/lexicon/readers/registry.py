"""Selects the reader for a lexicon. To add a format, write a module and list it in FORMATS."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from retrofit.errors import RetrofitError, create_choice_error
from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.readers import (
    inventory,
    mapping,
    mythes,
    solr,
    spreadsheet,
    wiktextract,
    wn_library,
    wn_lmf,
    word_lists,
    wordnet,
    wordnet_prolog,
)
from retrofit.lexicon.readers.layout import LayoutError, create_layout_error
from retrofit.lexicon.readers.source_file import LexiconFormat, SourceFile
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.linguistics.normalization import KeyPattern
from retrofit.utils.files import FilePath, as_path
from retrofit.utils.validation import validate_option_names

# Tried in this order, from the most distinctive to the least.
FORMATS: dict[str, LexiconFormat] = {
    "wiktextract": wiktextract,
    "mythes": mythes,
    "wn-lmf": wn_lmf,
    "wordnet-prolog": wordnet_prolog,
    "json": mapping,
    "inventory": inventory,
    "csv": spreadsheet,
    "solr": solr,
    "lists": word_lists,
}
_OPTIONS = ("encoding", "language", "pattern", "relation")


@contextmanager
def _disable_gc() -> Iterator[None]:
    """Readers allocate millions of acyclic objects, and collection can double their run time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_disable_gc()
def read_lexicon(
    source: Any, antonyms: FilePath | None, format: str | None, **options: str
) -> BaseLexicon:
    validate_option_names("option", options, _OPTIONS)
    if format is not None and format not in FORMATS:
        raise create_choice_error("lexicon format", format, FORMATS)
    pattern, relation_name = options.pop("pattern", None), options.pop("relation", None)
    relation = None if relation_name is None else Relation.parse_names([relation_name])[0]
    open_file = partial(
        SourceFile, encoding=options.get("encoding"), language=options.get("language")
    )
    antonym_file = None
    if antonyms is not None:
        antonym_file = open_file(as_path(antonyms), relation=Relation.ANTONYM)
    try:
        if isinstance(source, BaseLexicon):
            lexicon = _apply_pattern(source, pattern)
        elif isinstance(source, Mapping):
            builder = LexiconBuilder("dict", pattern)
            mapping.add_entries(source, builder, lambda: relation or Relation.SYNONYM)
            lexicon = builder.build()
        elif wn_library.matches_source(source):
            builder = LexiconBuilder(wn_library.get_source_name(source), pattern)
            wn_library.read(source, builder)
            lexicon = builder.build()
        elif (path := as_path(source)).is_dir():
            builder = LexiconBuilder(path.name, pattern)
            wordnet.read(path, builder)
            lexicon = builder.build()
        else:
            source_file = open_file(path, relation=relation, format=format)
            return _read_files(source_file, antonym_file, pattern)
        return lexicon | _read_antonyms(antonym_file, pattern) if antonym_file else lexicon
    except LayoutError as error:
        raise RetrofitError(
            f"{error} Supported formats: {', '.join(FORMATS)}, and WordNet directories. "
            "format= (--lexicon-format) overrides detection."
        ) from None


def _apply_pattern(lexicon: BaseLexicon, pattern: str | None) -> BaseLexicon:
    if not pattern or not any(map(KeyPattern(pattern).extract_word, lexicon.words)):
        return lexicon
    builder = LexiconBuilder(lexicon.name, pattern)
    builder.notes.update(lexicon.notes)
    mapping.add_entries(dict(lexicon.iter_complete_entries()), builder, lambda: Relation.SYNONYM)
    for form, lemmas in lexicon.forms.items():
        for lemma in lemmas:
            builder.add_forms(lemma, [form])
    return replace(builder.build(), name=lexicon.name)


def _read_files(
    source_file: SourceFile, antonym_file: SourceFile | None, pattern: str | None
) -> BaseLexicon:
    if antonym_file is None:
        return _read_file(source_file, pattern)
    files = source_file, antonym_file
    are_lists = all(_detect_format(file) == "lists" for file in files)
    if not are_lists or source_file.resolve_relation() is not Relation.SYNONYM:
        return _read_file(source_file, pattern) | _read_antonyms(antonym_file, pattern)
    antonym_file.format = source_file.format
    builder = LexiconBuilder(source_file.path.name, pattern)
    word_lists.read_with_antonyms(source_file, antonym_file, builder)
    builder.name = " + ".join(file.describe("lists") for file in files)
    return builder.build()


def _read_file(source_file: SourceFile, pattern: str | None) -> BaseLexicon:
    format_name = _detect_format(source_file)
    builder = LexiconBuilder(source_file.path.name, pattern)
    FORMATS[format_name].read(source_file, builder)
    builder.name = source_file.describe(format_name)
    return builder.build()


def _read_antonyms(source_file: SourceFile, pattern: str | None) -> BaseLexicon:
    lexicon = _read_file(source_file, pattern)
    if not lexicon.links.has_relation(ANTONYM_RELATIONS).any():
        raise RetrofitError(
            f"{source_file.path} was passed as antonyms=, but it lists only synonyms."
        )
    return lexicon


def _detect_format(source_file: SourceFile) -> str:
    if source_file.format:
        return source_file.format
    for format_name, reader in FORMATS.items():
        if reader.matches_format(source_file):
            return format_name
    line_number, line = next(source_file.iter_lines())
    raise create_layout_error(source_file, line_number, line, "is not a header row")
