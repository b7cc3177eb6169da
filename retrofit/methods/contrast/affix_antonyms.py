"""Finds opposites that the lexicon does not list, such as install and uninstall."""

import numpy as np

from retrofit.lexicon.schema import Relation
from retrofit.linguistics import antonym_affixes
from retrofit.linguistics.antonym_affixes import MIN_STEM_LENGTH, AffixRule
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.methods.interface import MethodInput
from retrofit.numeric.arrays import Floats, Ints, Mask, decode_pairs, encode_pairs, look_up_indices
from retrofit.numeric.parallel import map_in_threads
from retrofit.numeric.row_operations import normalize_rows, set_norms

_MAX_WORDS_PER_RULE = 5000  # In table order. It bounds the quadratic comparison of offsets.
_MIN_COSINE = 0.15  # Of centred vectors. Unrelated words such as "fine" and "define" are below it.
_MIN_SUBSTITUTION_COSINE = 0.4
_MIN_ALIGNMENT = 0.1
_MIN_SUPPORT = 0.55
_ANALOGY_COUNT = 5


def find_affix_antonyms(method_input: MethodInput) -> Ints:
    """Return the rows (2, n) of pairs that follow a rule, and that neither source contradicts."""
    alignment = method_input.alignment
    matcher = alignment.matcher
    links = alignment.select_links([Relation.ANTONYM])
    links = links[alignment.lexicon.links.weight[links] >= 1]
    listed = np.unique(encode_pairs(alignment.head_rows[links], alignment.term_rows[links]))
    names = matcher.names
    rules = antonym_affixes.get_builtin_rules(matcher.index) + antonym_affixes.learn_rules(
        (names[first], names[second]) for first, second in decode_pairs(listed).T.tolist()
    )
    links = alignment.select_links([Relation.SYNONYM, Relation.SIMILAR])
    synonyms = encode_pairs(alignment.head_rows[links], alignment.term_rows[links])

    _ = matcher.is_lowercase, matcher.folded  # Computed once, before the threads start.
    mean = method_input.get_sample().mean(axis=0)

    def apply_rule(rule: AffixRule) -> Ints:
        pairs = _find_pairs(method_input, rule)
        bases, opposites = (set_norms(method_input.get_unit_rows(rows) - mean) for rows in pairs)
        return pairs[:, _mark_supported(bases, opposites, bool(rule.base))]

    pairs = np.hstack(
        [np.empty((2, 0), np.int32), *map_in_threads(apply_rule, dict.fromkeys(rules))]
    )
    return pairs[:, ~np.isin(encode_pairs(*pairs), np.concatenate([synonyms, listed]))]


def _find_pairs(method_input: MethodInput, rule: AffixRule) -> Ints:
    """Return the rows (2, n) of each base word and of the lower-case word that `rule` derives."""
    matcher = method_input.alignment.matcher
    rows = matcher.folded.find_affixed(rule.opposite, rule.is_prefix, MIN_STEM_LENGTH)
    rows = rows[matcher.is_lowercase[rows]][:_MAX_WORDS_PER_RULE]
    base_words = [rule.get_base_word(matcher.names[row]) for row in rows.tolist()]
    pairs = np.array([look_up_indices(matcher.index, base_words), rows], np.int32)
    is_function_word = np.isin(pairs, look_up_indices(matcher.index, list(FUNCTION_WORDS)))
    return pairs[:, ((pairs >= 0) & ~is_function_word).all(axis=0)]


def _mark_supported(bases: Floats, opposites: Floats, is_substitution: bool) -> Mask:
    """Mask (n,) the pairs of unit vectors (n, d) that share a topic and differ as the others do.

    "invaluable" fails: its offset from "valuable" is parallel to no other offset of "in-".
    """
    cosines = np.vecdot(bases, opposites)
    is_supported = cosines > (_MIN_SUBSTITUTION_COSINE if is_substitution else _MIN_COSINE)
    offsets = normalize_rows(opposites[is_supported] - bases[is_supported])
    if is_substitution:  # Both words carry a marker, so the shared stem is no coincidence.
        is_supported[is_supported] = (
            offsets @ normalize_rows(offsets.sum(axis=0)) > _MIN_ALIGNMENT / 2
        )
        return is_supported
    if len(offsets) <= _ANALOGY_COUNT:
        return np.zeros_like(is_supported)
    alignments = np.vecdot(offsets, normalize_rows(offsets.sum(axis=0) - offsets))
    parallelism = offsets @ offsets.T
    np.fill_diagonal(parallelism, 0)
    parallelism.partition(-_ANALOGY_COUNT)
    support = alignments + parallelism[:, -_ANALOGY_COUNT:].mean(axis=1)
    is_supported[is_supported] = (alignments > _MIN_ALIGNMENT) & (support > _MIN_SUPPORT)
    return is_supported
