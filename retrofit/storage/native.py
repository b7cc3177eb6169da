"""The native format: one safetensors file with words, senses, lexicon and report."""

import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from retrofit.errors import RetrofitError
from retrofit.model.fit_result import FitResult
from retrofit.model.serialization import deserialize_fit, serialize_fit
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Arrays, decode_json, encode_json
from retrofit.numeric.row_operations import as_float32
from retrofit.storage.options import ReadOptions, WriteOptions
from retrofit.storage.row_checksums import (
    LazyEmbeddingTable,
    LazyFitResult,
    LazySubwordVectors,
    UnverifiedMatrix,
    compute_row_checksums,
)
from retrofit.storage.safetensors_file import SafetensorsFile, save_tensors
from retrofit.utils.lazy_attributes import defer_attribute
from retrofit.utils.memory import is_out_of_memory
from retrofit.utils.output_paths import replace_file_atomically

FORMAT = "sense-retrofit"
VERSION = 2
# Opening a file does not read these. They have a checksum for each row, verified on first use.
_LAZY_TENSORS = ("vectors", "sense_vectors", "origin", "subword.vectors")
_ROW_CHECKSUM_PREFIX = "row_checksums."
_ATTRIBUTE_PREFIX = "attribute."
_LOWERCASE_MARKER = "lowercase_keys"  # A tensor, unlike a metadata entry, has a checksum.


def matches_format(path: Path, prefix: bytes) -> bool:
    return prefix[4:10] == b'\0\0\0\0{"' or path.suffix.lower() == ".safetensors"


def read(path: Path, options: ReadOptions) -> EmbeddingTable:
    tensors = SafetensorsFile(path)
    if tensors.metadata.get("format") != FORMAT:
        raise RetrofitError(
            f"{path} is a safetensors file, but not one that retrofit wrote. "
            "For a Hugging Face model, pass its directory."
        )
    if (version := tensors.metadata.get("version")) not in _TENSOR_READERS:
        raise RetrofitError(
            f"{path} is in format version {version}, and this release reads versions 1 to "
            f"{VERSION}. Upgrade sense-retrofit to open a newer file."
        )
    try:
        return _deserialize_table(_TENSOR_READERS[version](tensors), path)
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        if is_out_of_memory(error):
            raise MemoryError from error
        raise _create_damage_error(path, error) from None


def write(table: EmbeddingTable, path: Path, options: WriteOptions) -> None:
    arrays: Arrays = {
        "keys": encode_json([table.keys, table.notes]),
        "vectors": as_float32(table.vectors),
    }
    for name, values in table.attributes.items():
        if values.dtype.kind not in "biuf":
            raise RetrofitError(f"The attribute {name!r} is not numeric. Use .kv, or delete it.")
        arrays[_ATTRIBUTE_PREFIX + name] = values
    if table.lowercase_keys:
        arrays[_LOWERCASE_MARKER] = np.ones(1, np.uint8)
    arrays |= serialize_fit(table.fit) if table.fit else {}
    arrays = {name: np.ascontiguousarray(values) for name, values in arrays.items()}
    for name in arrays.keys() & _LAZY_TENSORS:
        arrays[_ROW_CHECKSUM_PREFIX + name] = compute_row_checksums(arrays[name])
    metadata = {"format": FORMAT, "version": str(VERSION)} | _describe_tensors(arrays)
    with replace_file_atomically(path) as temporary_path:
        # safetensors ignores the umask and uses 0o600.
        save_tensors(arrays, temporary_path, metadata)


def _describe_tensors(arrays: Arrays) -> dict[str, str]:
    """The metadata entry that lists the tensors of a file, each with its checksum."""
    checksums = {name: _compute_checksum(name, arrays[name]) for name in sorted(arrays)}
    return {"checksums": orjson.dumps(checksums).decode()}


def _compute_checksum(name: str, values: NDArray[Any], checksum: int = 0) -> int:
    checksum = zlib.crc32(f"{name} {values.dtype.name} {values.shape}".encode(), checksum)
    if name in _LAZY_TENSORS:
        return checksum
    return zlib.crc32(values.reshape(-1).view(np.uint8).data, checksum)


def _read_version_1_tensors(tensors: SafetensorsFile) -> Arrays:
    """Version 1 has one checksum, over all tensors."""
    arrays = {name: tensors[name] for name in sorted(tensors.names)}
    checksum = 0
    for name, values in arrays.items():
        checksum = _compute_checksum(name, values, checksum)
    if tensors.metadata.get("checksum") != f"{checksum:08x}":
        raise ValueError("checksum mismatch")
    return arrays


def _read_version_2_tensors(tensors: SafetensorsFile) -> Arrays:
    """Version 2 lists its tensors in the metadata. Any other tensor is ignored."""
    checksums = orjson.loads(tensors.metadata["checksums"])
    arrays = {name: tensors[name] for name in checksums}
    for name, values in arrays.items():
        if _compute_checksum(name, values) != checksums[name]:
            raise ValueError(f"checksum mismatch in the tensor {name!r}")
    return arrays


_TENSOR_READERS = {"1": _read_version_1_tensors, "2": _read_version_2_tensors}


def _deserialize_table(arrays: Arrays, path: Path) -> EmbeddingTable:
    keys, notes = decode_json(arrays["keys"])
    vectors = arrays["vectors"]
    if vectors.ndim != 2 or len(vectors) != len(keys):
        raise ValueError("the key count does not match the shape of the vectors")

    def wrap_tensor(name: str) -> UnverifiedMatrix:
        def create_error(row: int) -> RetrofitError:
            key_text = f", the vector of {keys[row]!r}," if name == "vectors" else ""
            return _create_damage_error(path, f"row {row} of {name!r}{key_text} is corrupt")

        return UnverifiedMatrix(arrays[name], arrays.get(_ROW_CHECKSUM_PREFIX + name), create_error)

    attributes = {
        name.removeprefix(_ATTRIBUTE_PREFIX): values
        for name, values in arrays.items()
        if name.startswith(_ATTRIBUTE_PREFIX)
    }
    table = LazyEmbeddingTable(keys, vectors, notes=notes, attributes=attributes)
    table.lowercase_keys = _LOWERCASE_MARKER in arrays
    defer_attribute(table, "vectors", wrap_tensor("vectors"))
    if "senses" in arrays:
        fit = deserialize_fit(arrays)
        fit.validate(*vectors.shape)
        fit_fields = {field.name: getattr(fit, field.name) for field in fields(FitResult)}
        if fit.subwords:
            fit_fields["subwords"] = LazySubwordVectors(**vars(fit.subwords))
            defer_attribute(fit_fields["subwords"], "vectors", wrap_tensor("subword.vectors"))
        table.fit = LazyFitResult(**fit_fields)
        defer_attribute(table.fit, "sense_vectors", wrap_tensor("sense_vectors"))
        defer_attribute(table.fit, "input_codes", wrap_tensor("origin"))
    return table


def _create_damage_error(path: Path, reason: object) -> RetrofitError:
    return RetrofitError(f"{path} is damaged ({reason}). Download or export it again.")
