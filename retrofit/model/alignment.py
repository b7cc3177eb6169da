"""Matches a lexicon's words to a table's rows."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.lexicon.base import BaseLexicon
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.model.key_matcher import KeyMatcher
from retrofit.model.overlap import create_overlap_error, format_examples, is_plausible_overlap
from retrofit.model.table import EmbeddingTable
from retrofit.numeric.arrays import Ints, Mask, build_membership_mask, look_up_indices


class Alignment:
    """The part of a lexicon that a table has headwords for, with each word's row."""

    def __init__(
        self, table: EmbeddingTable, full_lexicon: BaseLexicon, pattern: str | None = None
    ) -> None:
        self.matcher = KeyMatcher(table, pattern)
        self.row_count = len(table.keys)
        rows, is_exact = match_lexicon(self.matcher, full_lexicon)
        self.full_lexicon, self.full_lexicon_rows = full_lexicon, rows
        # In the table's order, which keeps a row's senses together and its neighbours in cache.
        is_used = build_membership_mask(
            full_lexicon.links.term[rows[full_lexicon.senses.head][full_lexicon.links.sense] >= 0],
            len(rows),
        )
        order = np.flatnonzero(is_used | (rows >= 0))
        order = order[
            np.argsort((rows[order].astype(np.uint32) << 1) + ~is_exact[order], kind="stable")
        ]
        self.rows, self.is_exact = rows, is_exact = rows[order], is_exact[order]
        self.lexicon = lexicon = full_lexicon.select_words(order, head_count=int(np.sum(rows >= 0)))
        self.sense_rows = rows[lexicon.senses.head]
        self.head_rows = self.sense_rows[lexicon.links.sense]
        self.term_rows = rows[lexicon.links.term]
        self.joins_two_rows = (self.term_rows >= 0) & (self.term_rows != self.head_rows)
        self._check_overlap(table)
        self._check_each_layer(table)

    @cached_property
    def is_incidental(self) -> Mask:
        """Mask (links,) of attracting links with a rare sense of a name or function word."""
        links = self.lexicon.links
        flags = np.concatenate([self.lexicon.senses.incidental, [False]])
        return (flags[links.sense] | flags[links.target]) & (links.relation != Relation.ANTONYM)

    def select_links(self, relations: Iterable[Relation], *, incidental: bool = False) -> Ints:
        """Return the indices of the links with one of `relations` that join two rows."""
        is_selected = self.joins_two_rows & self.lexicon.links.has_relation(relations)
        return np.flatnonzero(is_selected if incidental else is_selected & ~self.is_incidental)

    def get_link_signs(self, links: Ints) -> Ints:
        """Return 1 for each attracting link and -1 for each repelling one."""
        return np.where(self.lexicon.links.has_relation(ANTONYM_RELATIONS)[links], -1, 1)

    def _check_overlap(self, table: EmbeddingTable) -> None:
        names, lexicon = self.matcher.names, self.full_lexicon
        match_count = int(np.count_nonzero(self.rows >= 0))
        if not (
            self.joins_two_rows.any() and is_plausible_overlap(names, lexicon.words, match_count)
        ):
            raise create_overlap_error(table, names, lexicon.name, lexicon.words, match_count)

    def _check_each_layer(self, table: EmbeddingTable) -> None:
        lexicon, layer_count = self.full_lexicon, len(self.full_lexicon.layer_names)
        if layer_count == 1:
            return
        has_links = build_membership_mask(lexicon.senses.layer[lexicon.links.sense], layer_count)
        used_layers = self.lexicon.senses.layer[self.lexicon.links.sense[self.joins_two_rows]]
        for layer in np.flatnonzero(
            has_links & ~build_membership_mask(used_layers, layer_count)
        ).tolist():
            words = [lexicon.words[word] for word in lexicon.get_layer_words(layer)]
            raise RetrofitError(
                f"The lexicon {lexicon.layer_names[layer]} links no two words of {table.name}. "
                f"Its words: {format_examples(words)}. "
                "Check their spelling and language, or leave it out."
            )


def match_lexicon(matcher: KeyMatcher, lexicon: BaseLexicon) -> tuple[Ints, Mask]:
    """Return each lexicon word's int32 row (words,) or -1, and a mask of the exact matches."""
    rows, is_exact = matcher.match(lexicon.words)
    if matcher.is_cased:  # Then the row of "apple" is not also that of "Apple".
        has_exact_match = build_membership_mask(rows[is_exact], len(matcher.names))
        for word in np.flatnonzero((rows >= 0) & ~is_exact & has_exact_match[rows]):
            if matcher.names[rows[word]].islower() != lexicon.words[word].islower():
                rows[word] = -1

    # If all headwords of a layer are capitalised and few are names, they match in lower case.
    for layer in np.flatnonzero(np.bincount(lexicon.senses.layer)).tolist():
        heads = lexicon.senses.head[lexicon.senses.layer == layer]
        if not all(lexicon.words[head][:1].isupper() for head in heads):
            continue
        words = np.array(
            [n for n in lexicon.get_layer_words(layer) if not lexicon.words[n].islower()]
        )
        lowercase_rows = look_up_indices(matcher.index, [lexicon.words[n].lower() for n in words])
        has_lowercase = lowercase_rows >= 0
        prefers_lowercase = has_lowercase & (~is_exact[words] | (lowercase_rows < rows[words]))
        if prefers_lowercase.mean() >= 0.75 and len(words) > 2:
            rows[words[has_lowercase]] = lowercase_rows[has_lowercase]
            is_exact[words[has_lowercase]] = False
    return rows, is_exact
