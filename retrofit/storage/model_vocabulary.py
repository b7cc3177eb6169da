"""The words that a user asks a Hugging Face model for, through `words=` or a lexicon."""

from collections.abc import Collection, Iterable

import numpy as np

from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.bundled import mark_user_senses
from retrofit.storage.options import ReadOptions
from retrofit.storage.word_tokenizer import WordTokenizer
from retrofit.utils.validation import validate_words


def list_requested_words(tokenizer: WordTokenizer, options: ReadOptions) -> list[str]:
    """Return the keys of `options.words`, then those of the user's layers of `options.lexicon`."""
    words = [] if options.words is None else validate_words("words", options.words)
    terms = [] if options.lexicon is None else _list_user_terms(options.lexicon)
    # A lexicon's terms keep their accents, without which the fit would not match them to keys.
    term_keys = map(str.lower, terms) if tokenizer.is_uncased else terms
    return [*map(tokenizer.create_key, words), *term_keys]


def count_skipped_words(words: Iterable[str], encoded_words: Collection[str]) -> dict[str, int]:
    """Return the table's note on the `words` that are not among `encoded_words`."""
    skipped_count = len({word for word in words if word not in encoded_words})
    return {"words that the tokenizer cannot spell": skipped_count} if skipped_count else {}


def _list_user_terms(lexicon: BaseLexicon) -> list[str]:
    is_user_sense = mark_user_senses(lexicon)
    heads = lexicon.senses.head[is_user_sense]
    terms = lexicon.links.term[is_user_sense[lexicon.links.sense]]
    return [lexicon.words[index] for index in np.union1d(heads, terms).tolist()]
