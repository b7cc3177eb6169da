"""gensim's KeyedVectors, with norm invalidation, atomic saves and restricted unpickling."""

import os
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np
from gensim.models.keyedvectors import KeyedVectors
from gensim.utils import PICKLE_PROTOCOL

from retrofit.errors import RetrofitError
from retrofit.gensim_adapter.io import load_pickle
from retrofit.gensim_adapter.mutation import MutableRows
from retrofit.model.keys import Key
from retrofit.utils.files import as_path
from retrofit.utils.output_paths import replace_file_atomically, resolve_sidecar_prefix

_FINGERPRINT_ROW_COUNT = 64


class SafeKeyedVectors(MutableRows, KeyedVectors):
    def add_vector(self, key: Key, vector: Any) -> int:
        if key in self.key_to_index:  # gensim would return the index of a nonexistent row.
            return self.key_to_index[key]
        row: int = super().add_vector(key, vector)
        self.norms = None
        return row

    def resize_vectors(self, seed: int = 0) -> None:
        old_row_count = len(self.vectors)
        super().resize_vectors(seed)
        self._invalidate_rows(range(old_row_count, len(self.vectors)))

    def sort_by_descending_frequency(self) -> None:
        if "count" not in self.expandos:  # Without counts, the row order is the frequency order.
            return
        old_index = self.key_to_index
        super().sort_by_descending_frequency()
        self._remap_rows(np.array([old_index[key] for key in self.index_to_key], np.int64))

    def save(
        self,
        fname_or_handle: Any,
        separately: list[str] | None = None,
        sep_limit: int = 10 * 1024**2,
        ignore: Any = frozenset(),
        pickle_protocol: int = PICKLE_PROTOCOL,
    ) -> None:
        arguments = separately, sep_limit, ignore, pickle_protocol
        if not isinstance(fname_or_handle, str | os.PathLike):
            return super().save(fname_or_handle, *arguments)
        # gensim's `save` would record the temporary path in this event.
        self.add_lifecycle_event(
            "saving",
            fname_or_handle=os.fspath(fname_or_handle),
            separately=str(separately),
            sep_limit=sep_limit,
            ignore=ignore,
        )
        self._sidecar_fingerprint = self._compute_fingerprint()
        try:
            with replace_file_atomically(as_path(fname_or_handle)) as temporary_path:
                return self._smart_save(str(temporary_path), *arguments)
        finally:
            self._clear_sidecar_state()

    @classmethod
    def load(cls, fname: Any, mmap: str | None = None) -> Self:
        return load_pickle(as_path(fname), mmap, cls)

    def save_word2vec_format(self, fname: Any, *, append: bool, **options: Any) -> None:
        with ExitStack() as stack:
            paths = {"fvocab": options.pop("fvocab"), "fname": fname}
            for name, path in paths.items():
                if isinstance(path, str | os.PathLike) and not append:
                    paths[name] = str(stack.enter_context(replace_file_atomically(as_path(path))))
            super().save_word2vec_format(append=append, **paths, **options)

    def _load_specials(self, fname: Any, *arguments: Any) -> None:
        """gensim's hook that loads the sidecar files."""
        super()._load_specials(str(resolve_sidecar_prefix(Path(fname))), *arguments)
        expected_fingerprint = vars(self).get("_sidecar_fingerprint")
        if (
            "vectors" in vars(self).get("__numpys", ())
            and expected_fingerprint is not None
            and expected_fingerprint != self._compute_fingerprint()
        ):
            raise RetrofitError(
                f"{fname} and its .vectors.npy file come from different saves. Save it again."
            )
        self._clear_sidecar_state()

    def _compute_fingerprint(self) -> int:
        """A checksum of evenly spaced rows, which identifies a sidecar without reading it all."""
        step = max(1, len(self.vectors) // _FINGERPRINT_ROW_COUNT)
        return zlib.crc32(self.vectors[::step].tobytes())

    def _clear_sidecar_state(self) -> None:
        """Otherwise a later save to a file object would still refer to the old sidecars."""
        for name in "_sidecar_fingerprint", "__numpys", "__ignoreds":
            self.__dict__.pop(name, None)
