"""Any wordnet of the `wn` library: "wn:oewn:2024", a `wn.Wordnet` or a `wn.Lexicon`."""

from typing import Any

from retrofit.errors import RetrofitError, require_extra
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.readers.synsets import (
    Pointer,
    PointerType,
    Synset,
    add_sense,
    check_synset_sizes,
    is_name_or_function_word,
)
from retrofit.lexicon.readers.wn_lmf import POINTER_TYPES
from retrofit.linguistics.parts_of_speech import parse_pos_tag
from retrofit.utils.progress import track_progress


def matches_source(source: object) -> bool:
    if isinstance(source, str):
        return source.startswith("wn:")
    return type(source).__module__.partition(".")[0] == "wn"


def get_source_name(source: Any) -> str:
    if isinstance(source, str):
        return source
    return "wn:" + " ".join(lexicon.specifier() for lexicon in _get_lexicons(source))


def _get_lexicons(source: Any) -> list[Any]:
    import wn

    if isinstance(source, wn.Lexicon):
        return [source]
    if isinstance(source, wn.Wordnet):
        return source.lexicons() or wn.lexicons()  # A Wordnet without a filter searches them all.
    raise RetrofitError(
        f"Cannot read a lexicon from a wn.{type(source).__name__}. "
        "Pass a wn.Wordnet, a wn.Lexicon or 'wn:ID'."
    )


def _open_wordnet(source: Any) -> Any:
    """Return a `wn.Wordnet` for `source` that includes the base lexicon of each extension."""
    with require_extra("wn"):
        import wn
    if isinstance(source, str):
        specifier = source.removeprefix("wn:")
        try:
            source = wn.Wordnet(specifier)
        except wn.Error as error:
            remedy = f"python -m wn download {specifier}"
            raise RetrofitError(f"Cannot open wn:{specifier}: {error}. Try: {remedy}") from None
    lexicons = _get_lexicons(source)
    specifiers: dict[str, None] = {}
    for lexicon in lexicons:
        while lexicon is not None:
            specifiers[lexicon.specifier()] = None
            lexicon = lexicon.extends()
    if isinstance(source, wn.Wordnet) and len(specifiers) == len(lexicons):
        return source
    return wn.Wordnet(" ".join(specifiers))


def read(source: Any, builder: LexiconBuilder) -> None:
    wordnet = _open_wordnet(source)
    is_english = all(lexicon.language.startswith("en") for lexicon in _get_lexicons(wordnet))

    synsets = {}
    for synset in track_progress(wordnet.synsets(), "Reading synsets"):
        pointers = [
            Pointer(pointer_type, target.id) for pointer_type, target in _get_relations(synset)
        ]
        words, pos = list(map(str, synset.lemmas())), parse_pos_tag(synset.pos)
        synsets[synset.id] = Synset(words, pos, synset.definition(), pointers, synset.id)
    check_synset_sizes(builder, synsets)
    senses = []
    for entry in track_progress(wordnet.words(), "Reading words"):
        word, *forms = map(str, entry.forms())
        builder.add_forms(word, forms)
        for sense in entry.senses():
            key = sense.synset().id
            senses.append((key, word, sum(sense.counts())))
            for pointer_type, target in _get_relations(sense):
                target_key, lemma = target.synset().id, str(target.word().lemma())
                if target_key in synsets and lemma in synsets[target_key].words:
                    member_index = synsets[target_key].words.index(lemma)
                    synsets[key].pointers.append(
                        Pointer(pointer_type, target_key, word, member_index)
                    )
    for key, word, count in senses:
        incidental = is_english and is_name_or_function_word(word)
        add_sense(builder, synsets, key, word, count, incidental)


def _get_relations(node: Any) -> list[tuple[PointerType, Any]]:
    targets_by_name = node.relations(*POINTER_TYPES)
    return [
        (POINTER_TYPES[name], target)
        for name, targets in targets_by_name.items()
        for target in targets
    ]
