"""Gives a lemma the inflection that another word has."""

# ruff: noqa: SIM905  (word lists are more readable as strings)

import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

from retrofit.linguistics.normalization import fold_word
from retrofit.linguistics.stems import count_common_prefix

# WordNet's exception lists omit a form that equals its lemma, and give no form a part of speech.
_UNCHANGED_PASTS = frozenset(
    "beat bet bid broadcast burst cast cost cut forecast hit hurt let put quit read reset rid set "
    "shed shut slit split spread thrust upset".split()
)
_UNCHANGED_PARTICIPLES = ("come", "run")
_PARTICIPLE_MARKERS = frozenset(
    "have has had having 've be been being am is are was were 're get gets got".split()
)
_IRREGULAR_FORMS = {
    "plural": {
        "child": "children",
        "foot": "feet",
        "goose": "geese",
        "man": "men",
        "mouse": "mice",
        "person": "people",
        "tooth": "teeth",
    },
    "third_person": {"be": "is", "have": "has", "do": "does", "go": "goes"},
    "past": {"be": "was"},
    "comparative": {"bad": "worse", "good": "better", "well": "better"},
    "superlative": {"bad": "worst", "good": "best", "well": "best"},
}
# Inflection: (regular suffix, pattern of the lexicon's irregular forms that have it).
_RULES = {
    "plural": ("s", r".*(ves|oes|[^s]ses|ices|a)"),
    "third_person": ("s", r".*(zz|o)es"),
    "gerund": ("ing", r".*ing"),
    "past": ("ed", r"(?!.*(ing|[^a]s|er|iest)$).*"),
    "participle": ("ed", r"(?!.*(ing|[^a]s|er|iest)$).*"),
    "comparative": ("er", r".*er"),
    "superlative": ("est", r".*est"),
}
_PARTICIPLE = re.compile(r".*([^aou]n|[aeo]wn|ne|u[nm][gk]?)")


class Inflector:
    """`irregular_forms` maps a form to its lemmas. `vocabulary` has the attested words."""

    def __init__(
        self, irregular_forms: Mapping[str, list[str]], vocabulary: Container[Any], is_english: bool
    ) -> None:
        self._vocabulary, self._is_english = vocabulary, is_english
        self._forms_by_lemma: dict[str, list[str]] = {}
        for form, lemmas in irregular_forms.items():
            for lemma in lemmas:
                if form != lemma and form in vocabulary:
                    self._forms_by_lemma.setdefault(lemma, []).append(form)

    def inflect_like(
        self,
        word: str,
        lemma: str,
        form: str,
        pos: str | None,
        previous_tokens: Sequence[str] = (),
    ) -> str:
        """Return `word` with the inflection and initial capital that turn `lemma` into `form`."""
        folded_lemma, folded_form = fold_word(lemma), fold_word(form)
        if folded_lemma != folded_form:
            if self._is_english:
                inflection = _identify_inflection(folded_lemma, folded_form, pos, previous_tokens)
                word = self._inflect_phrase(word, inflection)
            else:
                word = self._replace_suffix(word, folded_lemma, folded_form)
        is_capitalized = form[:1].isupper() and lemma[:1].islower()
        return word[:1].upper() + word[1:] if is_capitalized else word

    def _replace_suffix(self, word: str, lemma: str, form: str) -> str:
        """Apply the suffix change from `lemma` to `form`, if that gives an attested word."""
        stem_length = count_common_prefix(lemma, form)
        inflected = word.removesuffix(lemma[stem_length:]) + form[stem_length:]
        return inflected if inflected in self._vocabulary else word

    def _inflect_phrase(self, phrase: str, inflection: str) -> str:
        words = phrase.split(" ")
        index = -1 if inflection == "plural" else 0
        inflected = self._inflect_word(words[index], inflection)
        if inflection in ("comparative", "superlative") and (
            len(words) > 1 or inflected not in self._vocabulary
        ):
            return f"{'more' if inflection == 'comparative' else 'most'} {phrase}"
        if inflection == "plural" and inflected not in self._vocabulary:
            return phrase  # A mass noun, or a plural already.
        words[index] = inflected
        return " ".join(words)

    def _inflect_word(self, lemma: str, inflection: str) -> str:
        if form := _IRREGULAR_FORMS.get(inflection, {}).get(lemma):
            return form
        suffix, pattern = _RULES[inflection]
        forms = [
            form for form in self._forms_by_lemma.get(lemma, ()) if re.fullmatch(pattern, form)
        ]
        if suffix == "ed":
            is_participle = inflection == "participle"
            if is_participle and lemma.endswith(_UNCHANGED_PARTICIPLES) and forms:
                return lemma
            matching = [
                form for form in forms if bool(_PARTICIPLE.fullmatch(form)) == is_participle
            ]
            if lemma in _UNCHANGED_PASTS and not (is_participle and matching):
                return lemma
            regular = _add_suffix(lemma, suffix)
            forms = matching or (forms if is_participle or regular not in self._vocabulary else [])
        if inflection == "plural" and lemma.endswith("man") and lemma + "s" not in self._vocabulary:
            return lemma.removesuffix("man") + "men"
        return forms[0] if forms else _add_suffix(lemma, suffix)


def _identify_inflection(
    lemma: str, form: str, pos: str | None, previous_tokens: Sequence[str]
) -> str:
    """The key of `_RULES` for an English `form` that differs from its `lemma`."""
    word_pairs = zip(lemma.split(), form.split(), strict=False)
    form = next((inflected for base, inflected in word_pairs if base != inflected), form)
    if pos in ("a", "r"):
        return "superlative" if form.endswith("st") else "comparative"
    if pos == "n" or (pos is None and not form.endswith(("ing", "ed"))):
        return "plural"
    if form.endswith("ing"):
        return "gerund"
    if form.endswith("s") and form != "was":
        return "third_person"
    has_auxiliary = any(token.lower() in _PARTICIPLE_MARKERS for token in previous_tokens[-2:])
    return "participle" if has_auxiliary or _PARTICIPLE.fullmatch(form) else "past"


def _add_suffix(lemma: str, suffix: str) -> str:
    if suffix != "ing" and re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if suffix == "s" else "i" + suffix)
    if suffix == "s":
        return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if suffix == "ing" and lemma.endswith("ie"):
        return lemma[:-2] + "ying"
    if suffix == "ing" and (lemma == "be" or lemma.endswith(("ee", "oe", "ye"))):
        return lemma + suffix
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", lemma):
        return lemma + lemma[-1] + suffix
    return lemma.removesuffix("e") + suffix
