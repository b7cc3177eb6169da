"""The vectors of a spaCy model: loaded, installed, or in a directory."""

import importlib.util
import re
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from retrofit.errors import RetrofitError, require_extra
from retrofit.model.table import EmbeddingTable
from retrofit.storage.options import ReadOptions
from retrofit.utils.validation import validate_words

_FLORET_BATCH_SIZE = 1000  # spaCy copies a row for every n-gram hash of a batch.


def is_loaded_model(source: object) -> bool:
    return hasattr(getattr(getattr(source, "vocab", source), "vectors", None), "key2row")


def find_installed_model(name: str) -> Path | None:
    """The directory of an installed model such as en_core_web_lg, found without importing it."""
    spec = importlib.util.find_spec(name) if re.fullmatch(r"[a-z]{2,3}(_[a-z\d]+)+", name) else None
    return Path(spec.origin).parent if spec and spec.origin else None


def _find_vocab_directory(directory: Path) -> Path | None:
    candidates = (
        directory,
        directory / "vocab",
        *sorted(directory.glob(f"{directory.name}-*/vocab")),
    )
    return next((candidate for candidate in candidates if (candidate / "key2row").is_file()), None)


def matches_format(path: Path, prefix: bytes) -> bool:
    return path.is_dir() and _find_vocab_directory(path) is not None


def read(path: Path, options: ReadOptions) -> EmbeddingTable:
    with require_extra("spacy"):  # Keys are stored as hashes that only spaCy can match to words.
        from spacy.vocab import Vocab
    try:
        vocab = Vocab().from_disk(_find_vocab_directory(path) or path, exclude=["lookups"])
    except MemoryError:
        raise
    except Exception as error:  # spaCy does not validate these files, so the type varies.
        raise _create_damaged_model_error(str(path), error) from None
    return read_loaded_model(vocab, options, str(path))


def read_loaded_model(
    model: Any, options: ReadOptions, name: str = "The spaCy model"
) -> EmbeddingTable:
    """Read a `Language` or a `Vocab`."""
    vocab = getattr(model, "vocab", model)
    attribute = vocab.strings[vocab.vectors.attr]  # Attribute ids are built-in symbols.
    if attribute not in ("ORTH", "LOWER", "NORM"):
        raise RetrofitError(
            f"{name} indexes its vectors by attr={attribute!r}, so its keys "
            "are not words. Use vectors with attr ORTH, LOWER or NORM."
        )
    if vocab.vectors.data.ndim != 2:
        raise _create_damaged_model_error(name, "its vectors are not a matrix")
    lowercase_keys = attribute != "ORTH"
    if vocab.vectors.mode == "floret":
        return _compute_floret_table(vocab.vectors, name, options, lowercase_keys)
    if options.words is not None:
        raise RetrofitError(f"{name} has a fixed word list and no floret vectors. Omit words=.")
    return _read_keyed_table(vocab, name, options, lowercase_keys)


def _read_keyed_table(
    vocab: Any, name: str, options: ReadOptions, lowercase_keys: bool
) -> EmbeddingTable:
    key2row, strings = vocab.vectors.key2row, vocab.strings
    rows_by_word = {strings[key]: row for key, row in key2row.items() if key in strings}
    notes = {"rows with no key": len(key2row) - len(rows_by_word)}
    if lowercase_keys:  # spaCy never looks up the other keys.
        word_count = len(rows_by_word)
        rows_by_word = {word: row for word, row in rows_by_word.items() if word == word.lower()}
        notes["keys that are not lower case"] = word_count - len(rows_by_word)
    if not rows_by_word:
        raise RetrofitError(f"{name} has no word vectors. Use an _md or _lg model.")
    matrix, rows = np.asarray(vocab.vectors.data), list(rows_by_word.values())[: options.limit]
    if min(rows) < 0 or max(rows) >= len(matrix):
        raise _create_damaged_model_error(name, f"key2row must index {len(matrix):,} rows")
    return EmbeddingTable(
        list(rows_by_word)[: options.limit],
        matrix[rows],
        notes={reason: count for reason, count in notes.items() if count},
        lowercase_keys=lowercase_keys,
    )


def _compute_floret_table(
    vectors: Any, name: str, options: ReadOptions, lowercase_keys: bool
) -> EmbeddingTable:
    words = [] if options.words is None else validate_words("words", options.words)
    if lowercase_keys:
        words = [word.lower() for word in words]
    words = [word for word in dict.fromkeys(words) if word][: options.limit]
    if not words:
        raise RetrofitError(
            f"{name} has floret vectors, which are computed from character n-grams and have no "
            "word list. Call retrofit.load(model, words=[...]), or use floret's .vec file."
        )
    if not vectors.data.size:
        raise _create_damaged_model_error(name, "its floret matrix is empty")
    batches = batched(words, _FLORET_BATCH_SIZE, strict=False)
    matrix = np.concatenate([vectors.get_batch(batch) for batch in batches])
    return EmbeddingTable(list(words), matrix, lowercase_keys=lowercase_keys)


def _create_damaged_model_error(name: str, reason: object) -> RetrofitError:
    return RetrofitError(f"{name} is not a complete spaCy model ({reason}). Install it again.")
