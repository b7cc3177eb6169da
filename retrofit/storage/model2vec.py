"""Writes a directory that model2vec's StaticModel loads, and reads such an export back."""

from itertools import chain
from pathlib import Path

import numpy as np
import orjson

from retrofit.errors import RetrofitError
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import decode_json, encode_json
from retrofit.storage.model_repository import TOKENIZER_FILENAME, create_damaged_file_error
from retrofit.storage.options import ReadOptions, WriteOptions
from retrofit.storage.phrase_tokenizer import build_tokenizer
from retrofit.storage.safetensors_file import SafetensorsFile, save_tensors
from retrofit.utils.output_paths import check_directory_writable, replace_files_atomically

_CONFIG_FILENAME = "config.json"
_TENSORS_FILENAME = "model.safetensors"
_FILENAMES = (_CONFIG_FILENAME, TOKENIZER_FILENAME, _TENSORS_FILENAME)
# model2vec ignores this tensor. It identifies an export, and holds the keys before normalisation.
_KEYS_TENSOR = "retrofit.keys"
# Each capitalised spelling is a token, which costs the consumer memory and loading time.
_CAPITALIZED_ROW_COUNT = 50_000


def matches_format(path: Path, prefix: bytes = b"") -> bool:
    tensors_path = path / _TENSORS_FILENAME
    return tensors_path.is_file() and _KEYS_TENSOR in SafetensorsFile(tensors_path).names


def read(path: Path, options: ReadOptions) -> EmbeddingTable:
    if not matches_format(path):
        raise RetrofitError(f"{path} is not a model2vec export of this package. Omit format=.")
    tensors = SafetensorsFile(path / _TENSORS_FILENAME)
    try:
        keys, lowercase_keys = decode_json(tensors[_KEYS_TENSOR])
        vectors = tensors["embeddings"][:-1]
        if vectors.ndim != 2 or len(vectors) != len(keys):
            raise ValueError("the key count does not match the shape of the embeddings")
    except (KeyError, TypeError, ValueError) as error:
        raise create_damaged_file_error(path / _TENSORS_FILENAME, error) from None
    return EmbeddingTable(keys, vectors, lowercase_keys=lowercase_keys)


def validate_directory(path: Path, input_paths: list[Path]) -> None:
    """Raise if an export to `path` would replace anything but an earlier export."""
    check_directory_writable(path, _FILENAMES, input_paths)
    existing_names = [name for name in _FILENAMES if (path / name).exists()]
    if existing_names and not matches_format(path):
        raise RetrofitError(
            f"Cannot write {path}: its {existing_names[0]} is not from an earlier export. "
            "Choose another output directory."
        )


def write(table: EmbeddingTable, path: Path, options: WriteOptions) -> None:
    encoded_keys = encode_json([table.keys, table.lowercase_keys])
    tokenizer = build_tokenizer(
        list(map(str, table.keys)),
        is_uncased=table.lowercase_keys,
        capitalized_rows=_list_capitalized_rows(table),
    )
    unknown_row = np.zeros((1, table.vectors.shape[1]), np.float32)
    embeddings = np.concatenate([table.vectors, unknown_row], dtype=np.float32)
    tensors = {"embeddings": np.ascontiguousarray(embeddings), _KEYS_TENSOR: encoded_keys}
    if tokenizer.token_rows != list(range(len(embeddings))):
        tensors["mapping"] = np.array(tokenizer.token_rows, np.int64)
    config = {
        "model_type": "model2vec",
        "hidden_dim": embeddings.shape[1],
        "normalize": options.unit,
        "max_length": None,  # The default truncates at 512 tokens, unknown tokens included.
    }
    with replace_files_atomically(path) as directory:
        (directory / _CONFIG_FILENAME).write_bytes(orjson.dumps(config))
        (directory / TOKENIZER_FILENAME).write_bytes(orjson.dumps(tokenizer.definition))
        save_tensors(tensors, directory / _TENSORS_FILENAME)


def _list_capitalized_rows(table: EmbeddingTable) -> list[int]:
    """Return the first rows, which are the most frequent words, and the rows of a user's terms."""
    fit = table.fit
    terms = chain(fit.user_word_rows, fit.report.added) if fit else ()
    term_rows = [table.index[term] for term in terms if term in table.index]
    return [*range(min(len(table.keys), _CAPITALIZED_ROW_COUNT)), *term_rows]
