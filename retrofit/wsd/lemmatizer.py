"""Maps a token to its table row and to its candidate senses."""

from collections.abc import Iterator
from typing import Any

from retrofit.linguistics import english
from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.wsd.inventory import SenseInventory

_INFLECTED_FORM_SHARE = 0.25  # The assumed fraction of a lemma's occurrences in one inflected form.
_MIN_STEM_COSINE = 0.5


class Lemmatizer:
    """Candidates are dicts from a sense of the inventory to its form share: the fraction of the
    sense's occurrences that are spelled like the token."""

    def __init__(self, inventory: SenseInventory, key_to_row: dict[Any, int]) -> None:
        self._inventory, self._fit, self.key_to_row = inventory, inventory.fit, key_to_row
        self._pos_codes = inventory.senses.pos.tobytes()
        function_words = english.FUNCTION_WORDS.intersection(self._fit.lexicon.words)
        has_function_words = 5 * len(function_words) > len(english.FUNCTION_WORDS)
        self.is_english = has_function_words or inventory.wordnet is not None
        self._forms = {
            **(inventory.wordnet.forms if inventory.wordnet else {}),
            **self._fit.lexicon.forms,
        }

    def find_row(self, token: str) -> int:
        """The row of the token's best spelling, or -1."""
        return next(self._find_rows(token), -1)

    def find_exact_senses(self, token: str) -> dict[int, float]:
        """The candidates for `token` as a headword, without lemmatisation."""
        rows = self._find_rows(token)
        senses = [sense for row in rows for sense in self._inventory.get_row_senses(row)]
        if not senses and " " in fold_word(token):
            senses = self._inventory.get_phrase_senses(token)
            if not senses and "-" in token:  # As in "re-election".
                return self.find_exact_senses(token.replace("-", ""))
        return dict.fromkeys(senses, 1.0)

    def find_senses(self, token: str) -> dict[int, float]:
        """The candidates for `token` as a headword and as an inflected form."""
        candidates = self.find_exact_senses(token)
        for lemma, pos_tags in self.generate_lemmas(token):
            senses = self.find_exact_senses(lemma)
            for sense in senses or self.find_exact_senses(token[0] + lemma[1:]):
                if (PARTS_OF_SPEECH[self._pos_codes[sense]] or pos_tags[0]) in pos_tags:
                    candidates.setdefault(sense, _INFLECTED_FORM_SHARE)
        return candidates or ({} if self.is_english else self._find_senses_by_stem(token))

    def select_pos(self, candidates: dict[int, float], pos: str | None) -> dict[int, float]:
        """The candidates that have `pos`, or whose part of speech is unknown."""
        codes = range(len(PARTS_OF_SPEECH)) if pos is None else (0, PARTS_OF_SPEECH.index(pos))
        return {
            sense: share for sense, share in candidates.items() if self._pos_codes[sense] in codes
        }

    def generate_lemmas(self, token: str) -> Iterator[tuple[str, str]]:
        """(lemma, its possible parts of speech). A phrase inflects its first or its last word."""
        first, separator, rest = fold_word(token).partition(" ")
        if not separator:
            yield from self._generate_word_lemmas(token.lower())
            return
        for lemma, pos_tags in self._generate_word_lemmas(first):
            yield f"{lemma} {rest}", pos_tags
        start, _, last = f"{first} {rest}".rpartition(" ")
        for lemma, pos_tags in self._generate_word_lemmas(last):
            yield f"{start} {lemma}", pos_tags

    def list_word_lemmas(self, word: str) -> list[str]:
        return [lemma for lemma, _ in self._generate_word_lemmas(word)]

    def _generate_word_lemmas(self, word: str) -> Iterator[tuple[str, str]]:
        for lemma in self._forms.get(word, ()):
            yield lemma, next((pos_tags for _, pos_tags in english.generate_lemmas(word)), "vnar")
        if self.is_english:
            yield from english.generate_lemmas(word)

    def _find_rows(self, token: str) -> Iterator[int]:
        is_plain = token.isascii() and token.isalpha() and token.islower()
        spellings = [token] if is_plain else _list_spellings(token)
        return (row for word in spellings if (row := self.key_to_row.get(word)) is not None)

    def _find_senses_by_stem(self, token: str) -> dict[int, float]:
        """The candidates of the longest headword that is a prefix of `token` and similar to it."""
        for prefix_length in range(len(token) - 1, max(len(token) - 5, 2), -1):
            if candidates := self.find_exact_senses(token[:prefix_length]):
                row, head_row = self.find_row(token), self.find_row(token[:prefix_length])
                if row < 0 or self._fit.compute_input_cosine(row, head_row) > _MIN_STEM_COSINE:
                    return candidates
        return {}


def _list_spellings(token: str) -> list[str]:
    """The distinct keys that a table may use for `token`, best first."""
    words = fold_word(token).split()
    phrases = [separator.join(words) for separator in "_- "]
    return list(dict.fromkeys([token, token.lower(), *phrases]))
