"""Reads a Hugging Face encoder's pooled output for each word or phrase as word vectors."""

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.lexicon import bundled
from retrofit.model.table import EmbeddingTable
from retrofit.storage.model_repository import find_tokenizer, open_repository
from retrofit.storage.model_vocabulary import count_skipped_words, list_requested_words
from retrofit.storage.onnx_encoder import OnnxEncoder
from retrofit.storage.options import ReadOptions
from retrofit.storage.spelling_filter import mark_spelling_matches
from retrofit.storage.word_tokenizer import WordTokenizer

PREFIX = "encoder:"


def read(source: str, options: ReadOptions) -> EmbeddingTable:
    """Read "encoder:NAME", "encoder:NAME@REVISION" or "encoder:DIRECTORY"."""
    repository = open_repository(source, PREFIX)
    tokenizer = WordTokenizer(find_tokenizer(repository)[1])
    encoder = OnnxEncoder(repository)
    default_words = _list_default_words(tokenizer) if options.words is None else []
    requested_words = list_requested_words(tokenizer, options)
    words = list(dict.fromkeys(default_words + requested_words))
    sequences = tokenizer.encode_texts(words)
    if not sequences:
        raise RetrofitError(
            f"words={words!r:.60} has no word that {repository.name} can encode. Pass at least one."
        )
    keys = list(sequences)[: options.limit]
    table = EmbeddingTable(
        list(keys),
        encoder.encode_sequences([sequences[key] for key in keys]),
        notes=count_skipped_words(words, sequences),
        lowercase_keys=tokenizer.is_uncased,
    )
    return _drop_spelling_matches(table, tokenizer, set(default_words) - set(requested_words))


def _list_default_words(tokenizer: WordTokenizer) -> list[str]:
    wordnet_words = (word for word in bundled.load_wordnet() if " " not in word)
    return [*tokenizer.single_token_words, *map(tokenizer.create_key, wordnet_words)]


def _drop_spelling_matches(
    table: EmbeddingTable, tokenizer: WordTokenizer, optional_words: set[str]
) -> EmbeddingTable:
    """Return `table` without those of `optional_words` that `mark_spelling_matches` marks."""
    if not optional_words:
        return table
    tokens = tokenizer.single_token_words
    token_rows = {tokens[word]: table.index[word] for word in tokens if word in table.index}
    prefix_rows = np.full(len(table.keys), -1)
    candidates = [word for word in optional_words if word in table.index and word not in tokens]
    for word, token_ids in tokenizer.encode_words(candidates).items():
        prefix_rows[table.index[word]] = token_rows.get(token_ids[0], -1)
    is_match = mark_spelling_matches(table, prefix_rows, len(token_rows))
    if match_count := int(is_match.sum()):
        table.notes["rare words that the encoder represents by their spelling"] = match_count
    return table.take(np.flatnonzero(~is_match))
