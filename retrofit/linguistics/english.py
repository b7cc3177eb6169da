"""English word lists and inflection rules. The other modules are language-independent."""

# ruff: noqa: SIM905  (word lists are more readable as strings)

from collections.abc import Iterator

FUNCTION_WORDS = frozenset(
    """
    a an the this that these those some any each every either neither no all both such another
    i me my mine myself you your yours yourself he him his himself she her hers herself it its
    itself we us our ours ourselves they them their theirs themselves who whom whose which what
    am is are was were be been being has had having does did doing have do
    can could may might must shall should will would
    and or but nor so yet if then than because as while although though whether
    of in on at by for with without about against between among into onto through during before
    after above below to from up down out off over under upon within
    not here there when where why how also too very just only again once
    s t d ll m re ve n't 's
    """.split()
)

ANIMATE_ROOTS = ("person", "animal")  # Their first senses head the taxonomies of living beings.

# The parts of speech that take each inflectional suffix.
_SUFFIX_POS = {"s": "nv", "es": "nv", "ed": "v", "ing": "v", "er": "ar", "est": "ar", "men": "n"}


def generate_lemmas(word: str) -> Iterator[tuple[str, str]]:
    """Yield (candidate lemma, part-of-speech letters) for each regular suffix rule of `word`."""
    for suffix, pos_letters in _SUFFIX_POS.items():
        if word.endswith(suffix) and len(stem := word.removesuffix(suffix)) > 1:
            if suffix == "men":
                yield stem + "man", pos_letters
            elif suffix == "s":
                if stem[-1] != "s":
                    yield stem, pos_letters
            else:
                if suffix != "es" or stem.endswith(("s", "x", "z", "ch", "sh", "o")):
                    yield stem, pos_letters
                yield stem + "e", pos_letters
                if stem[-1] == "i":
                    yield stem[:-1] + "y", pos_letters
                if stem[-1] == stem[-2]:
                    yield stem[:-1], pos_letters
