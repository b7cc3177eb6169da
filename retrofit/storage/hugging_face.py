"""Reads the token embeddings of a Hugging Face or model2vec model as word vectors."""

from itertools import chain
from pathlib import Path

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Floats
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.storage.model_repository import (
    MODULES_FILENAME,
    TOKENIZER_FILENAME,
    LocalRepository,
    ModelRepository,
    find_tokenizer,
    open_repository,
)
from retrofit.storage.model_vocabulary import count_skipped_words, list_requested_words
from retrofit.storage.options import ReadOptions
from retrofit.storage.token_embeddings import load_token_embeddings
from retrofit.storage.word_tokenizer import WordTokenizer

PREFIX = "hf:"


def matches_format(path: Path, prefix: bytes) -> bool:
    return any((path / name).is_file() for name in (TOKENIZER_FILENAME, MODULES_FILENAME))


def read(path: Path, options: ReadOptions) -> EmbeddingTable:
    return _read_model(LocalRepository(str(path)), options)


def read_hub_model(source: str, options: ReadOptions) -> EmbeddingTable:
    """Read "hf:NAME", "hf:NAME@REVISION" or "hf:DIRECTORY"."""
    return _read_model(open_repository(source, PREFIX), options)


def _read_model(repository: ModelRepository, options: ReadOptions) -> EmbeddingTable:
    directory, tokenizer_path = find_tokenizer(repository)
    tokenizer = WordTokenizer(tokenizer_path)
    embeddings = load_token_embeddings(repository, directory, tokenizer.required_row_count)

    # No other words are added by default: a mean of word pieces is nearest to its spelling matches.
    extra_words = list_requested_words(tokenizer, options)
    encoded_words = {word: [token_id] for word, token_id in tokenizer.single_token_words.items()}
    encoded_words |= tokenizer.encode_words([w for w in extra_words if w not in encoded_words])
    token_ids_by_word = {w: ids for w, ids in encoded_words.items() if max(ids) < len(embeddings)}
    if not token_ids_by_word:
        raise RetrofitError(f"No token of {repository.name} is a whole word. Set words=.")

    return EmbeddingTable(
        list(token_ids_by_word),
        _average_rows(embeddings, list(token_ids_by_word.values())),
        notes=count_skipped_words(extra_words, token_ids_by_word),
        lowercase_keys=tokenizer.is_uncased,
    )


def _average_rows(embeddings: Floats, row_lists: list[list[int]]) -> Floats:
    """Return the float32 means (len(row_lists), d) of the listed rows of `embeddings` (n, d)."""
    row_counts = np.fromiter(map(len, row_lists), np.int64)
    mean_matrix = CsrMatrix.from_coo(
        np.arange(len(row_counts)).repeat(row_counts),
        np.fromiter(chain.from_iterable(row_lists), np.int32),
        (1 / row_counts).repeat(row_counts),
        len(row_counts),
    )
    return mean_matrix.multiply(embeddings)
