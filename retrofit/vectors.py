"""SenseVectors: a table whose words also have senses, and a gensim KeyedVectors if possible."""

import os
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit import (
    fitted,  # noqa: F401  (registers the pickle reducer of fits)
    storage,
)
from retrofit.errors import RetrofitError
from retrofit.gensim_adapter.base import KeyedVectorsBase
from retrofit.gensim_adapter.io import HAS_GENSIM, create_keyed_vectors
from retrofit.model.fit_result import FitResult
from retrofit.model.keys import Key, encode_keys
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Ints
from retrofit.numeric.row_operations import normalize_rows
from retrofit.queries.relations import RelationQueries
from retrofit.queries.synonyms import SynonymQueries
from retrofit.storage import word2vec_binary, word2vec_text
from retrofit.storage.options import WriteOptions
from retrofit.storage.writing import join_user_phrases, reject_sense_only_fit
from retrofit.utils.files import FilePath, as_path
from retrofit.utils.lazy_attributes import LazyAttribute, get_pending_loader, load_attribute

_CACHED_ATTRIBUTES = (  # Rebuilt from `fit` on demand.
    "sense_vectors",
    "_disambiguator",
    "_synonym_finder",
    "_term_index",
    "_relation_classifier",
    "_sentence_comparer",
)


class SenseVectors(SynonymQueries, RelationQueries, KeyedVectorsBase):
    """The rows are words. Senses are stored separately, in `sense_vectors`.

    A sense key such as "bank#1" works wherever a query takes a key, unless the table has that
    literal word. Results are always words. Replacing a word's vector drops its senses.
    """

    vectors: Any = LazyAttribute()  # A native file's rows are verified on first access.

    @cached_property
    def sense_vectors(self) -> Any:
        """A table with one row for each sense."""
        if self.fit is None:
            return wrap_table(EmbeddingTable([], self.vectors[:0]))
        table = EmbeddingTable(list(self.fit.sense_keys), self.fit.sense_vectors)
        return wrap_table(table.copy_with(lowercase_keys=self.lowercase_keys))

    def export(self, path: FilePath, **options: Any) -> None:
        """Write the format that the suffix or `format` names. See `retrofit.export`."""
        storage.write(storage.read(self), path, **options)

    def unit_normalize_all(self) -> None:
        self.vectors = normalize_rows(self.vectors).astype(self.vectors.dtype, copy=False)
        self.norms = None
        self._set_fit(self.fit and self.fit.normalize_senses())

    def save(self, fname_or_handle: Any, *args: Any, **kwargs: Any) -> None:
        if _is_native(fname_or_handle):
            return self.export(fname_or_handle)
        load_attribute(self, "vectors")
        self._set_fit(self.fit)  # Otherwise gensim would also save the cached sense table.
        return super().save(fname_or_handle, *args, **kwargs)

    @classmethod
    def load(cls, fname: Any, mmap: str | None = None) -> Any:
        return wrap_table(storage.read(fname)) if _is_native(fname) else super().load(fname, mmap)

    def save_word2vec_format(  # type: ignore[override]
        self,
        fname: Any,
        fvocab: Any = None,
        binary: bool = False,
        total_vec: int | None = None,
        write_header: bool = True,
        prefix: str = "",
        append: bool = False,
        sort_attr: str = "count",
    ) -> None:
        """Write the words in descending order of the attribute `sort_attr`, if they have it.

        `fvocab`, `total_vec`, `prefix`, `append` and a headerless binary file need gensim.
        """
        reject_sense_only_fit(self.fit, fname)
        options = {"fvocab": fvocab, "total_vec": total_vec, "prefix": prefix, "append": append}
        is_path = isinstance(fname, str | os.PathLike) and "://" not in os.fspath(fname)
        if any(options.values()) or not is_path or (binary and not write_header) or not len(self):
            encode_keys(self.index_to_key, None)  # gensim writes keys that it cannot read back.
            options |= {"binary": binary, "write_header": write_header, "sort_attr": sort_attr}
            return super().save_word2vec_format(fname, **options)  # type: ignore[arg-type]
        table = join_user_phrases(storage.read(self).copy_with(fit=None), self.fit)
        if sort_attr in table.attributes:
            table = table.take(np.argsort(-table.attributes[sort_attr], kind="stable"))
        return _WORD2VEC_WRITERS[binary](table, as_path(fname), WriteOptions(header=write_header))

    def intersect_word2vec_format(
        self,
        fname: FilePath,
        lockf: float = 0.0,
        binary: bool = False,
        encoding: str | None = None,
        unicode_errors: str = "strict",
    ) -> None:
        """Replace the vector, and drop the senses, of each word that the file `fname` also has.

        The file is read as by `retrofit.load`, so `unicode_errors` has no effect.
        """
        source = storage.read(fname, format="binary" if binary else "text", encoding=encoding)
        if (dimension := source.vectors.shape[1]) != self.vector_size:
            raise RetrofitError(f"{fname} has dimension {dimension}; expected {self.vector_size}.")
        keys = [key for key in source.keys if key in self.key_to_index]
        self.add_vectors(keys, source.vectors[[source.index[key] for key in keys]], replace=True)
        if len(getattr(self, "vectors_lockf", ())) == len(self):  # gensim's training multipliers.
            vars(self)["vectors_lockf"][[self.key_to_index[key] for key in keys]] = lockf

    def __getstate__(self) -> dict[str, Any]:
        load_attribute(self, "vectors")
        return {name: value for name, value in vars(self).items() if name not in _CACHED_ATTRIBUTES}

    def _get_word_vector(self, row: int) -> NDArray[Any]:
        unverified_matrix = get_pending_loader(self, "vectors")
        return unverified_matrix.get_row(row) if unverified_matrix else self.vectors[row]

    def _get_stored_vector(self, key: Key) -> NDArray[Any]:
        row = self._find_word_row(key)
        return super()._get_stored_vector(key) if row is None else self._get_word_vector(row)

    def _set_fit(self, fit: FitResult | None) -> None:
        self.fit = fit
        for name in _CACHED_ATTRIBUTES:
            self.__dict__.pop(name, None)

    def _remap_rows(self, old_rows: Ints) -> None:
        super()._remap_rows(old_rows)
        self._set_fit(self.fit and self.fit.remap_rows(old_rows))


_WORD2VEC_WRITERS = {False: word2vec_text.write, True: word2vec_binary.write}


def _is_native(path: object) -> bool:
    return str(path).lower().endswith(".safetensors")


def wrap_table(table: EmbeddingTable) -> Any:
    """A SenseVectors, or gensim's plain KeyedVectors if that has every look-up of `table`."""
    if table.fit is None and not table.lowercase_keys and HAS_GENSIM:
        vectors = create_keyed_vectors(table)
        if table.name != EmbeddingTable.name:
            # As in gensim's reader, a file without counts gets counts from its row order.
            vectors.expandos.setdefault("count", np.arange(len(table.keys), 0, -1))
        return vectors
    model = create_keyed_vectors(table, SenseVectors)
    model.fit = table.fit
    return model
