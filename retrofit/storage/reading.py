"""Selects the reader for a source of vectors."""

import codecs
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from retrofit.errors import RetrofitError, create_choice_error
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.row_operations import as_float32
from retrofit.storage import (
    encoder,
    gensim_formats,
    hugging_face,
    in_memory,
    model2vec,
    native,
    spacy_model,
    word2vec_binary,
    word2vec_text,
)
from retrofit.storage.options import ReadOptions
from retrofit.utils.files import as_path, open_input


class FormatReader(NamedTuple):
    matches_format: Callable[[Path, bytes], bool]  # Takes the path and the file's first bytes.
    read: Callable[[Path, ReadOptions], EmbeddingTable]


# Tried in this order.
READERS = {
    "model2vec": FormatReader(model2vec.matches_format, model2vec.read),
    "hf": FormatReader(hugging_face.matches_format, hugging_face.read),
    "spacy": FormatReader(spacy_model.matches_format, spacy_model.read),
    "native": FormatReader(native.matches_format, native.read),
    "gensim": FormatReader(gensim_formats.matches_pickle_format, gensim_formats.read_pickle),
    "fasttext": FormatReader(gensim_formats.matches_fasttext_format, gensim_formats.read_fasttext),
    "binary": FormatReader(word2vec_binary.matches_format, word2vec_binary.read),
    "text": FormatReader(word2vec_text.matches_format, word2vec_text.read),
}
_UNSUPPORTED_SIGNATURES = {
    rb"\x80[\x02-\x05]": "a pickle, which can run code when opened. If you trust it, name it .kv "
    "or set format='gensim' (--format gensim)",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html[ >][^-\d]|\?xml|head>|body>)": "an HTML or XML page, "
    "most likely from a failed download. Download it again",
    rb"version https://git-lfs": "a Git LFS pointer. Run: git lfs pull",
    rb"\x93NUMPY": "a NumPy array, which has no words. Pass a mapping from words to vectors",
    rb"(?s).{257}ustar[\0 ]": "a tar archive. Extract it first",
    rb"\xff\xfe|\xfe\xff": "in UTF-16. Set encoding='utf-16' (--encoding utf-16)",
}


def read(source: Any, *, format: str | None = None, **arguments: Any) -> EmbeddingTable:
    """A table from a path, a name or an object. An object's data is shared, not copied."""
    options = ReadOptions(**arguments)
    if format is not None and format not in READERS:
        raise create_choice_error("format", format, READERS)
    if isinstance(source, EmbeddingTable):
        table = source
    elif isinstance(source, str | os.PathLike):
        try:
            table = _read_path_or_name(source, format, options)
        except UnicodeError as error:
            raise RetrofitError(
                f"{source} cannot be decoded with encoding={options.encoding!r} ({error})."
            ) from None
    elif spacy_model.is_loaded_model(source):
        table = spacy_model.read_loaded_model(source, options)
    else:
        table = in_memory.read(source)
    if options.limit and options.limit < len(table.keys):
        table = table.take(np.arange(options.limit))
    return table


def _read_path_or_name(source: Any, format: str | None, options: ReadOptions) -> EmbeddingTable:
    path, name = as_path(source), os.fspath(source)
    try:
        "".encode(options.encoding or "utf-8")  # Unlike codecs.lookup, rejects "hex" and "zip".
    except LookupError:
        raise RetrofitError(f"Unknown encoding {options.encoding!r}. Try 'cp1252'.") from None
    if name.startswith(hugging_face.PREFIX):
        table = hugging_face.read_hub_model(name, options)
    elif name.startswith(encoder.PREFIX):
        table = encoder.read(name, options)
    else:
        if not os.path.lexists(path):
            if gensim_formats.is_dataset_name(name):
                path = gensim_formats.download_dataset(name)
            path = spacy_model.find_installed_model(name) or path
        reader = READERS[format] if format else _detect_format(path, options)
        if options.words is not None and reader not in (READERS["hf"], READERS["spacy"]):
            raise RetrofitError(
                f"words= applies to Hugging Face and floret models, and {path} is not one."
            )
        table = reader.read(path, options)
        if reader is READERS["native"]:  # Validation would read the whole memory map.
            return table.copy_with(name=name)
    table = table.copy_with(name=name, vectors=as_float32(table.vectors)).drop_duplicate_keys()
    table.compute_finite_norms()
    return table


def _detect_format(path: Path, options: ReadOptions) -> FormatReader:
    prefix = b""
    if not os.path.isdir(path):  # noqa: PTH112  (Path's raises for a name that is too long)
        if os.path.exists(path) and not path.is_file():  # noqa: PTH110
            raise RetrofitError(f"{path} is a pipe or a device. Set format= (--format) to read it.")
        with open_input(path) as stream:
            prefix = stream.read(1 << 18)
        if not prefix.strip():
            raise RetrofitError(f"{path} is empty. Download or export it again.")
        if options.encoding and prefix.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return READERS["text"]
    for name, reader in READERS.items():
        if name == "binary":  # The last two formats have no signature, so exclude others first.
            _reject_unsupported_formats(path, prefix)
        if reader.matches_format(path, prefix):
            return reader
    raise RetrofitError(f"{path} is not in a known vector format. Check the path.")


def _reject_unsupported_formats(path: Path, prefix: bytes) -> None:
    if path.is_dir():
        raise RetrofitError(
            f"{path} is a directory, but not a spaCy model or a Hugging Face model with a "
            "tokenizer.json. Pass the file that contains the vectors."
        )
    for signature, description in _UNSUPPORTED_SIGNATURES.items():
        if re.match(signature, prefix):
            raise RetrofitError(f"{path} is {description}.")
