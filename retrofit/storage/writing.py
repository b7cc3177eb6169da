"""Selects the writer for a path, and the rows to write."""

import os
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from retrofit.errors import RetrofitError, create_choice_error
from retrofit.gensim_adapter.io import require_gensim
from retrofit.model.fit_result import FitResult
from retrofit.model.report import SENSE_ONLY_METHODS
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.row_operations import normalize_rows
from retrofit.storage import (
    encoder,
    gensim_formats,
    hugging_face,
    model2vec,
    native,
    neighbour_table,
    word2vec_binary,
    word2vec_text,
)
from retrofit.storage.options import WriteOptions
from retrofit.utils.files import FilePath, as_path, get_format_suffix
from retrofit.utils.output_paths import check_writable
from retrofit.utils.validation import validate_option_names

Writer = Callable[[EmbeddingTable, Path, WriteOptions], None]

WRITERS: dict[str, Writer] = {
    ".safetensors": native.write,
    ".txt": word2vec_text.write,
    ".vec": word2vec_text.write,
    ".bin": word2vec_binary.write,
    ".kv": gensim_formats.write_pickle,
    ".npy": neighbour_table.write,
}


def select_writer(destination: FilePath, **arguments: Any) -> tuple[Writer, WriteOptions]:
    """Validate the path and the options. A command calls this before it computes anything."""
    option_names = [option.name for option in fields(WriteOptions)]
    validate_option_names("export option", arguments, option_names)
    options = WriteOptions(**arguments)
    validate_destination(destination, [], options.format)
    if options.format == "model2vec":
        return model2vec.write, options
    path = as_path(destination)
    suffix = get_format_suffix(path)
    if suffix not in WRITERS:
        raise create_choice_error("output suffix", suffix, WRITERS)
    writer = WRITERS[suffix]
    if path.suffix.lower() != suffix and writer is native.write:
        raise RetrofitError("The native format is memory-mapped, so it cannot be compressed.")
    if path.suffix.lower() == ".zip" and writer is gensim_formats.write_pickle:
        raise RetrofitError("gensim cannot open a zipped .kv file. Use .kv.gz.")
    if writer is gensim_formats.write_pickle:
        require_gensim(f"Writing {path}", "(or export to .safetensors, .bin or .txt)")
    return writer, options


def write(table: EmbeddingTable, destination: FilePath, **arguments: Any) -> None:
    writer, options = select_writer(destination, **arguments)
    validate_destination(destination, [table.name], options.format)  # `name` is the source path.
    table.compute_finite_norms()
    if writer is not native.write and options.rows is None:
        reject_sense_only_fit(table.fit, destination)
    if writer is not native.write or options.rows in ("words", "senses"):
        fit = table.fit
        table = _select_rows(table, options.rows or "words")
        if writer in (word2vec_text.write, word2vec_binary.write) and options.spaces is None:
            table = join_user_phrases(table, fit)
        elif writer is model2vec.write and options.rows in (None, "words"):
            table = table.copy_with(fit=fit)  # The writer reads the user's terms from it.
    if options.unit:
        fit = table.fit and table.fit.normalize_senses()
        table = table.copy_with(vectors=normalize_rows(table.vectors), fit=fit)
    try:
        writer(table, as_path(destination), options)
    except (UnicodeEncodeError, TypeError) as error:
        raise RetrofitError(
            f"Cannot write {destination}: a key is not valid text ({error})."
        ) from None


def join_user_phrases(table: EmbeddingTable, fit: FitResult | None) -> EmbeddingTable:
    """Rename a user's terms such as "single sign-on" to "single_sign-on", for word2vec formats."""
    terms = [*fit.user_word_rows, *fit.report.added] if fit else []
    phrases = {spelling for term in terms if " " in term for spelling in (term, term.lower())}
    if not phrases:
        return table
    keys = [
        key.replace(" ", "_")
        if isinstance(key, str) and (key in phrases or key.rpartition("#")[0] in phrases)
        else key
        for key in table.keys
    ]
    return replace(table, keys=keys)


def reject_sense_only_fit(fit: FitResult | None, destination: object) -> None:
    """Raise if writing only the word vectors to `destination` would drop the whole result."""
    if fit and fit.report.method in SENSE_ONLY_METHODS:
        raise RetrofitError(
            f"method={fit.report.method!r} changes only sense vectors, and {destination} stores "
            "only word vectors by default. Export to a .safetensors path, or with rows= (--rows)."
        )


def validate_destination(
    destination: FilePath, sources: Iterable[FilePath], format: str | None = None
) -> None:
    """Raise if `destination` is not writable, or if writing it would modify one of `sources`."""
    names = (
        os.fspath(source).removeprefix(hugging_face.PREFIX).removeprefix(encoder.PREFIX)
        for source in sources
    )
    validate_path = model2vec.validate_directory if format == "model2vec" else check_writable
    validate_path(as_path(destination), [as_path(name) for name in names if name])


def _select_rows(table: EmbeddingTable, rows: str) -> EmbeddingTable:
    """A plain table of the words, of the senses, or of the words and then the senses."""
    if rows == "words":
        return table.copy_with(fit=None)
    if table.fit is None or not len(table.fit.senses):
        raise RetrofitError(f"{table.name} has no senses to write. Fit it, or export its words.")
    senses = EmbeddingTable(list(table.fit.sense_keys), table.fit.sense_vectors)
    if rows == "senses":
        return senses
    for key in table.index.keys() & senses.keys:
        raise RetrofitError(f"{key!r} is both a word and a sense. Export them to separate files.")
    return EmbeddingTable(
        [*table.keys, *senses.keys], np.concatenate([table.vectors, senses.vectors])
    )
