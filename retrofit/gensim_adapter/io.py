"""Calls gensim's readers and constructors. Importing gensim takes a second, so each function
imports it on use."""

import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from retrofit.errors import MissingGensimError, RetrofitError
from retrofit.model.table import EmbeddingTable
from retrofit.utils.lazy_attributes import defer_attribute, get_pending_loader

_GENSIM_SPEC = find_spec("gensim")
HAS_GENSIM = _GENSIM_SPEC is not None


def require_gensim(feature: str, alternative: str = "") -> None:
    if not HAS_GENSIM:
        raise MissingGensimError(feature, alternative)


def get_test_data_directory() -> Path:
    return Path(str(_GENSIM_SPEC and _GENSIM_SPEC.origin)).parent / "test" / "test_data"


def create_keyed_vectors(table: EmbeddingTable, vectors_class: type | None = None) -> Any:
    """An instance of `vectors_class`, by default gensim's KeyedVectors, that shares the data."""
    loader = get_pending_loader(table, "vectors")
    if vectors_class is None:
        from gensim.models.keyedvectors import KeyedVectors

        from retrofit.gensim_adapter.lazy_vectors import LazyKeyedVectors

        vectors_class = LazyKeyedVectors if loader else KeyedVectors
    if loader:
        vectors = vectors_class(loader.shape[1])
        defer_attribute(vectors, "vectors", loader)
    else:
        vectors = vectors_class(table.vectors.shape[1])
        vectors.vectors = table.vectors
    vectors.index_to_key, vectors.key_to_index = table.keys, table.index
    vectors.expandos = table.attributes
    vectors.next_index = len(table.keys)
    if table.lowercase_keys:
        vectors.lowercase_keys = True
    if table.notes:
        vectors.load_notes = table.notes
    return vectors


def load_pickle(path: Path, mmap: str | None = None, subclass: type | None = None) -> Any:
    """The KeyedVectors in a file that gensim saved. See `unpickling.load_keyed_vectors`."""
    require_gensim(f"Reading {path}")
    from retrofit.gensim_adapter.unpickling import load_keyed_vectors

    try:
        return load_keyed_vectors(path, mmap, subclass)
    except (RetrofitError, MemoryError):
        raise
    except Exception as error:  # A damaged pickle can raise anything.
        raise RetrofitError(
            f"{path} is not a gensim file that can be loaded ({type(error).__name__}: {error}). "
            "Keep any .npy files saved with it in the same directory."
        ) from None


def load_fasttext_vectors(path: Path, encoding: str) -> Any:
    from gensim.models.fasttext import load_facebook_vectors

    return load_facebook_vectors(str(path), encoding)


def download_dataset(name: str) -> Path:
    from gensim import downloader

    with redirect_stdout(sys.stderr):  # gensim prints its progress bar to stdout.
        return Path(downloader.load(name, return_path=True))
