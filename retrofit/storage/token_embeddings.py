"""Finds and validates the token embedding matrix among a model's safetensors weights."""

import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.numeric.arrays import Floats
from retrofit.numeric.row_operations import as_float32
from retrofit.storage.limits import validate_shape
from retrofit.storage.model_repository import (
    ModelRepository,
    create_damaged_file_error,
    read_json,
)
from retrofit.storage.safetensors_file import SafetensorsFile

_WEIGHTS_FILENAME = "model.safetensors"
# The names of the embedding module in order of preference. The last two are also used for others.
_MODULE_NAMES = (
    "shared",
    "word_embeddings",
    "word_embedding",
    "token_embeddings",
    "token_embedding",
    "tok_embeddings",
    "embed_tokens",
    "tokens_embed",
    "embed_in",
    "wte",
    "embeddings",
    "embedding",
)
# model2vec's and sentence-transformers' names for the matrix of a static model.
_STATIC_TENSOR_NAMES = ("embeddings", "embedding.weight")


def load_token_embeddings(repository: ModelRepository, directory: str, token_count: int) -> Floats:
    """Return the float32 matrix (rows, dimension), in which rows >= `token_count`.

    `directory` is relative to the root of `repository`.
    """
    filenames = _map_tensors_to_files(repository, directory)
    rejected = []
    for name in _rank_candidates(filenames):
        filename = posixpath.join(directory, filenames[name])
        if (path := repository.find_file(filename)) is None:
            raise repository.create_missing_file_error(filename, "Download the model again.")
        tensors = SafetensorsFile(path)
        if name not in tensors.names:
            raise create_damaged_file_error(path, f"it lacks {name}, which the index lists")
        matrix, is_static = tensors[name], name in _STATIC_TENSOR_NAMES
        if is_static and matrix.ndim == 2:
            _validate_matrix(matrix, name, path, allow_int8=True)
            matrix = _expand_static_matrix(matrix, tensors, path)
        if matrix.ndim == 2 and len(matrix) >= token_count:
            _validate_matrix(matrix, name, path)
            return as_float32(matrix)
        rejected.append(f"{name} has shape {matrix.shape}")
    reason = "; ".join(rejected) or "no tensor has a known name, such as word_embeddings.weight"
    raise RetrofitError(
        f"{repository.name} has no embedding matrix for the {token_count:,} tokens of its "
        f"tokenizer: {reason}. Use a text model together with its own tokenizer.json."
    )


def _map_tensors_to_files(repository: ModelRepository, directory: str) -> dict[str, str]:
    filename = posixpath.join(directory, _WEIGHTS_FILENAME)
    if path := repository.find_file(filename):
        return dict.fromkeys(SafetensorsFile(path).names, _WEIGHTS_FILENAME)
    if (index_path := repository.find_file(f"{filename}.index.json")) is None:
        remedy = "Pickled weights are never opened, so convert them to safetensors."
        raise repository.create_missing_file_error(filename, remedy)
    match read_json(index_path):
        case {"weight_map": dict(shards)} if all(isinstance(s, str) for s in shards.values()):
            return shards
    raise create_damaged_file_error(index_path, "weight_map must map tensor names to file names")


def _rank_candidates(tensor_names: Iterable[str]) -> list[str]:
    """Return the names that can be token embeddings, the most likely first."""
    ranks = {}
    for name in tensor_names:
        module_name = name.removesuffix(".weight").rpartition(".")[2]
        # A position table, such as Reformer's, can have more rows than the vocabulary.
        if module_name in _MODULE_NAMES and "position" not in name:
            # tokenizer.json describes the input, so an encoder precedes its decoder.
            ranks[name] = "decoder" in name, _MODULE_NAMES.index(module_name), len(name), name
    return sorted(ranks, key=ranks.__getitem__)


def _validate_matrix(matrix: NDArray[Any], name: str, path: Path, allow_int8: bool = False) -> None:
    """Reject a `matrix` (rows, dimension) that is quantised or exceeds the input limits."""
    validate_shape(path, *matrix.shape)
    # model2vec's int8 matrix has one global scale, which does not affect cosines.
    if matrix.dtype.kind != "f" and not (allow_int8 and matrix.dtype == np.int8):
        raise RetrofitError(
            f"{path} stores {name} as {matrix.dtype}, so it is quantised. "
            "Use the original model, with floating-point weights."
        )


def _expand_static_matrix(matrix: NDArray[Any], tensors: SafetensorsFile, path: Path) -> Floats:
    """Apply model2vec's optional `mapping` and `weights`, each (tokens,), to `matrix` (rows, d)."""
    embeddings = as_float32(matrix)
    if "mapping" in tensors.names:
        rows = tensors["mapping"]
        is_index_array = rows.ndim == 1 and rows.dtype.kind in "iu"
        if not is_index_array or np.any((rows < 0) | (rows >= len(matrix))):
            raise create_damaged_file_error(path, f"mapping must index {len(matrix):,} rows")
        embeddings = embeddings[rows]
    if "weights" in tensors.names:
        weights = tensors["weights"]
        if weights.shape != (len(embeddings),):
            reason = f"weights has shape {weights.shape} for {len(embeddings):,} tokens"
            raise create_damaged_file_error(path, reason)
        with np.errstate(over="ignore", invalid="ignore"):  # The caller rejects non-finite rows.
            embeddings = as_float32(embeddings * weights[:, None])
    return embeddings
