"""Opens gensim's pickles without running code that the file chooses.

Even gensim's own classes are not exposed to the pickle: their constructors read files, and their
load hooks unpickle further files. Each is replaced by a class that only records its state, and the
one object that holds the word vectors is then rebuilt from that state.
"""

import collections
import pickle
from collections.abc import Callable
from pathlib import Path, PurePath
from pkgutil import resolve_name
from typing import Any, BinaryIO

import numpy as np
from gensim.models.keyedvectors import KeyedVectors
from gensim.utils import SaveLoad
from numpy._core.multiarray import scalar
from numpy._core.numeric import _frombuffer  # type: ignore[attr-defined]

from retrofit.errors import RetrofitError
from retrofit.utils.files import open_input
from retrofit.utils.output_paths import resolve_sidecar_prefix

_FASTTEXT_CLASS = "gensim.models.fasttext:FastTextKeyedVectors"
# Qualified name in a pickle: the class to rebuild.
_VECTOR_CLASSES = {
    "retrofit.vectors.SenseVectors": "retrofit.vectors:SenseVectors",
    **{
        f"gensim.models.keyedvectors.{prefix}KeyedVectors": "gensim.models:KeyedVectors"
        for prefix in ("", "Word2Vec", "Doc2Vec", "Euclidean")
    },
    **{
        f"gensim.models.{module}.FastTextKeyedVectors": _FASTTEXT_CLASS
        for module in ("fasttext", "keyedvectors")
    },
}
# A model's training state, and the array classes, which a valid pickle names but never calls.
_RECORDED_PACKAGES = ("gensim.", "numpy.random.")
_RECORDED_NAMES = {"builtins.hash", "builtins.object", "numpy.ndarray", "numpy.memmap"}
_DATA_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    **{
        f"builtins.{data_type.__name__}": data_type
        for data_type in (bytearray, bytes, dict, float, frozenset, int, list, set, tuple)
    },
    "builtins.long": int,
    "collections.OrderedDict": collections.OrderedDict,
    "collections.defaultdict": collections.defaultdict,
    "_codecs.encode": lambda text, encoding: text.encode("latin1"),  # Bytes, before protocol 3.
    "copyreg._reconstructor": lambda recorded_class, base, state: recorded_class(),
    "numpy.dtype": np.dtype,
    "numpy._core.multiarray._reconstruct": lambda *arguments: np.empty(0, np.int8),
    "numpy._core.multiarray.scalar": scalar,
    "numpy._core.numeric._frombuffer": _frombuffer,
    **{  # gensim's lifecycle events contain paths.
        f"{module}.{platform}Path": lambda *parts: str(PurePath(*parts))
        for module in ("pathlib", "pathlib._local")
        for platform in ("Posix", "Windows")
    },
}
# Module names from Python 2 and NumPy 1.
_RENAMED_MODULES = {
    "__builtin__": "builtins",
    "copy_reg": "copyreg",
    "numpy.core.multiarray": "numpy._core.multiarray",
    "numpy.core.numeric": "numpy._core.numeric",
}


class _RecordedObject:
    qualified_name: str

    def __init__(self, *arguments: object) -> None:
        """Constructor arguments occur only in training state, which is discarded."""

    def __setstate__(self, state: object) -> None:
        if isinstance(state, dict):
            vars(self).update(state)


class _RestrictedUnpickler(pickle.Unpickler):
    def __init__(self, stream: BinaryIO, path: Path, class_names: set[str]) -> None:
        super().__init__(stream, encoding="latin1")
        self._path, self._class_names = path, class_names

    def find_class(self, module: str, name: str) -> Any:
        qualified_name = f"{_RENAMED_MODULES.get(module, module)}.{name}"
        if qualified_name in _DATA_CONSTRUCTORS:
            return _DATA_CONSTRUCTORS[qualified_name]
        if qualified_name == "retrofit.fitted.restore":
            return lambda arrays: resolve_name("retrofit.fitted:restore")(arrays)
        if qualified_name in self._class_names or qualified_name.startswith(_RECORDED_PACKAGES):
            return type(name, (_RecordedObject,), {"qualified_name": qualified_name})
        raise RetrofitError(
            f"{self._path} is a pickle that refers to {qualified_name!r:.100}, which could run "
            "code. If you trust the file, open it with gensim and pass the resulting object."
        )


def load_keyed_vectors(path: Path, mmap: str | None = None, subclass: type | None = None) -> Any:
    """The vectors of a pickled KeyedVectors or model. `subclass` is one more class to accept."""
    classes: dict[str, Any] = dict(_VECTOR_CLASSES)
    if subclass:
        classes[f"{subclass.__module__}.{subclass.__qualname__}"] = subclass
    with open_input(path) as stream:
        record = _RestrictedUnpickler(stream, path, _RECORDED_NAMES | classes.keys()).load()
    sidecar_prefix = str(resolve_sidecar_prefix(path))
    if isinstance(record, _RecordedObject) and "wv" in vars(record):
        record, sidecar_prefix = vars(record)["wv"], f"{sidecar_prefix}.wv"
    if not isinstance(record, _RecordedObject) or record.qualified_name not in classes:
        raise ValueError(f"it contains a {type(record).__name__}, not word vectors")
    vectors_class = classes[record.qualified_name]
    if isinstance(vectors_class, str):
        vectors_class = resolve_name(vectors_class)
    for name, value in vars(record).items():
        if isinstance(value, _RecordedObject):
            raise ValueError(f"its attribute {name!r} is a {type(value).__name__}, not data")
    vectors = KeyedVectors.__new__(vectors_class)
    # gensim would pass the files in these two lists to an unrestricted unpickler.
    vars(vectors).update(vars(record) | {"__scipys": [], "__recursive_saveloads": []})
    vectors._load_specials(sidecar_prefix, mmap, *SaveLoad._adapt_by_suffix(str(path)))
    if fit := getattr(vectors, "fit", None):
        fit.validate(*vectors.vectors.shape)
    vectors.add_lifecycle_event("loaded", fname=str(path))
    return vectors
