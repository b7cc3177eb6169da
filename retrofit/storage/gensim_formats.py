"""Formats that need gensim: its pickles, fastText models and gensim-data downloads."""

import pickle
import re
import struct
from pathlib import Path

from retrofit.errors import RetrofitError
from retrofit.gensim_adapter import io as gensim_io
from retrofit.model.table import EmbeddingTable
from retrofit.storage import in_memory
from retrofit.storage.limits import MAX_ROWS, validate_shape
from retrofit.storage.options import ReadOptions, WriteOptions
from retrofit.utils.files import get_format_suffix, open_input, open_output

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_DATASET_NAME = re.compile(r"(glove|word2vec|fasttext|conceptnet)(-[a-z\d]+)+-\d+")


def matches_pickle_format(path: Path, prefix: bytes) -> bool:
    """Unpickling requires both a gensim suffix and a pickle opcode; content alone is not enough."""
    return get_format_suffix(path) in (".kv", ".model") and prefix[:1] in (b"\x80", b"c", b"(")


def read_pickle(path: Path, options: ReadOptions) -> EmbeddingTable:
    vectors = gensim_io.load_pickle(path)
    try:
        return in_memory.read(vectors)
    except (AttributeError, TypeError, ValueError) as error:
        raise RetrofitError(f"{path} is damaged ({error}). Download or save it again.") from None


def write_pickle(table: EmbeddingTable, path: Path, options: WriteOptions) -> None:
    with open_output(path) as stream:
        # Protocol 5 writes arrays without a copy.
        pickle.dump(gensim_io.create_keyed_vectors(table), stream, protocol=5)


def matches_fasttext_format(path: Path, prefix: bytes) -> bool:
    if prefix.startswith(_FASTTEXT_MAGIC):
        return True
    # Models from before 2017 have no magic number. They start with dimension, window and epochs.
    hyperparameters = struct.unpack("<3i", prefix[:12]) if len(prefix) > 64 else (0,)
    return get_format_suffix(path) == ".bin" and all(0 < value < 5000 for value in hyperparameters)


def read_fasttext(path: Path, options: ReadOptions) -> EmbeddingTable:
    gensim_io.require_gensim(f"Reading the fastText model {path}", "(or use its .vec file)")
    try:
        with open_input(path) as stream:
            prefix = stream.read(80)
        fields = struct.unpack_from("<12idi", prefix, 8 * prefix.startswith(_FASTTEXT_MAGIC))
        dimension, bucket_count, word_count = fields[0], fields[8], fields[13]
        validate_shape(path, min(word_count + max(bucket_count, 0), MAX_ROWS + 1), dimension)
        return in_memory.read(gensim_io.load_fasttext_vectors(path, options.encoding or "utf-8"))
    except (RetrofitError, MemoryError):
        raise
    except Exception as error:  # gensim's reader asserts, and does not validate sizes
        raise RetrofitError(
            f"{path} is a fastText model that is damaged, quantised or supervised ({error!r}). "
            "Use the .vec file that comes with it."
        ) from None


def is_dataset_name(name: str) -> bool:
    return bool(_DATASET_NAME.fullmatch(name))


def download_dataset(name: str) -> Path:
    gensim_io.require_gensim(f"{name} is not a local file, and downloading it from gensim-data")
    try:
        return gensim_io.download_dataset(name)
    except Exception as error:  # it raises plain Exception for a bad checksum
        raise RetrofitError(
            f"{name} is not a local file, and gensim-data could not download it ({error}). "
            "Check the name and the connection."
        ) from None
