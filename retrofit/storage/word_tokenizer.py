"""Maps whole words to the token ids of a Hugging Face tokenizer."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from retrofit.errors import RetrofitError
from retrofit.storage.model_repository import create_damaged_file_error, read_json
from retrofit.storage.uncased_keys import strip_accents

_SENTENCEPIECE_SPACE = "▁"
_CONTEXT_WORD = "a"
_CASE_SAMPLE_SIZE = 100
# Prefixes of the Unicode character names of scripts that put no space between words.
_UNSPACED_SCRIPTS = (
    "CJK",
    "IDEOGRAPHIC",
    "HIRAGANA",
    "KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
    "TIBETAN",
)


def is_unspaced_word(word: str) -> bool:
    """Whether `word` starts with a letter, and is wholly in scripts that use no spaces."""
    character_names = (unicodedata.name(character, "") for character in word)
    return word[:1].isalpha() and all(n.startswith(_UNSPACED_SCRIPTS) for n in character_names)


class WordTokenizer:
    """Encodes each word as it is encoded in the middle of a sentence."""

    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        self._path = path
        definition = read_json(path)
        try:
            definition |= {"padding": None, "truncation": None}
            self._tokenizer: Any = Tokenizer.from_str(orjson.dumps(definition).decode()).compile()
        except Exception as error:  # The library raises plain Exception.
            raise create_damaged_file_error(path, error) from None
        added_tokens, model = definition.get("added_tokens") or (), definition["model"]
        self._special_ids = {entry["id"] for entry in added_tokens if entry["special"]}
        match model:
            case {"unk_token": str(unknown_token)}:
                self._special_ids.add(self._tokenizer.token_to_id(unknown_token))
            case {"unk_id": int(unknown_id)}:
                self._special_ids.add(unknown_id)

        ordinary_ids = set(self._tokenizer.get_vocab().values()) - self._special_ids
        self._token_texts = {i: self._decode_token(i) for i in sorted(ordinary_ids)}
        self._space_ids = {i for i, text in self._token_texts.items() if not text}
        # Models often have no row for a token that was added after training.
        trained_ids = ordinary_ids - {entry["id"] for entry in added_tokens}
        self.required_row_count: int = max(trained_ids, default=0) + 1

    def _decode_token(self, token_id: int) -> str:
        return self._tokenizer.decode([token_id]).replace(_SENTENCEPIECE_SPACE, " ").strip()

    def _encode_batch(self, texts: Sequence[str], *, add_special_tokens: bool) -> Any:
        try:
            return self._tokenizer.encode_batch(texts, add_special_tokens=add_special_tokens)
        except Exception as error:  # The library raises plain Exception.
            raise RetrofitError(
                f"{self._path} cannot encode the words ({error}). Check that file and words=."
            ) from None

    def _encode_in_context(self, words: Sequence[str]) -> list[list[int]]:
        is_unspaced = list(map(is_unspaced_word, words))
        texts = [
            word if unspaced else f"{_CONTEXT_WORD} {word}"
            for word, unspaced in zip(words, is_unspaced, strict=True)
        ]
        context, *encodings = self._encode_batch([_CONTEXT_WORD, *texts], add_special_tokens=False)
        return [
            encoding.ids if unspaced else encoding.ids[len(context) :]
            for encoding, unspaced in zip(encodings, is_unspaced, strict=True)
        ]

    def encode_words(self, words: Sequence[str]) -> dict[str, list[int]]:
        """Return each word's token ids without space tokens. Omit words with unknown tokens."""
        token_ids_by_word = {}
        for word, token_ids in zip(words, self._encode_in_context(words), strict=True):
            content_ids = [token_id for token_id in token_ids if token_id not in self._space_ids]
            if content_ids and self._special_ids.isdisjoint(content_ids):
                token_ids_by_word[word] = content_ids
        return token_ids_by_word

    def encode_texts(self, texts: Sequence[str]) -> dict[str, list[int]]:
        """Return the model's input ids for each text. Omit texts with unknown tokens."""
        known_texts = list(self.encode_words(texts))
        encodings = self._encode_batch(known_texts, add_special_tokens=True)
        return {text: encoding.ids for text, encoding in zip(known_texts, encodings, strict=True)}

    def create_key(self, word: str) -> str:
        """Return `word` without the case and accents that an uncased tokenizer ignores."""
        if not self.is_uncased:
            return word
        key = word.lower()
        if (unaccented_key := strip_accents(key)) == key:
            return key
        token_ids, unaccented_ids = self._encode_in_context([key, unaccented_key])
        return unaccented_key if token_ids == unaccented_ids else key

    @cached_property
    def single_token_words(self) -> dict[str, int]:
        """The tokens that are whole words, as opposed to word fragments, and their ids."""
        texts = {token_id: text for token_id, text in self._token_texts.items() if text}
        encodings = self._encode_in_context(list(texts.values()))
        words: dict[str, int] = {}
        for (token_id, text), token_ids in zip(texts.items(), encodings, strict=True):
            if token_ids == [token_id]:
                words[text] = token_id
            elif is_unspaced_word(text):  # SentencePiece encodes it as a space and the token.
                words.setdefault(text, token_id)
        return words

    @cached_property
    def is_uncased(self) -> bool:
        """Whether upper-case words have the token ids of their lower-case forms."""
        cased_words = (w for w in self.single_token_words if w.upper().lower() == w != w.upper())
        sample = list(islice(cased_words, _CASE_SAMPLE_SIZE))
        expected_ids = [[self.single_token_words[word]] for word in sample]
        return bool(sample) and self._encode_in_context([w.upper() for w in sample]) == expected_ids
