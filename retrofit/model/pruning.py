"""Removes the parts of a user's lexicon that no query returns, so that no file discloses them."""

from dataclasses import replace

import numpy as np

from retrofit.lexicon.bundled import mark_user_senses
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Relation
from retrofit.model.fit_result import FitResult
from retrofit.model.sense import MAX_LABEL_CANDIDATES
from retrofit.numeric.arrays import (
    Mask,
    build_index_map,
    build_membership_mask,
    enumerate_runs,
    look_up_indices,
)


def prune_lexicon(fit: FitResult) -> FitResult:
    """Return `fit` without the user's unreachable senses, terms, details and irregular forms."""
    lexicon = fit.lexicon
    is_user_sense = mark_user_senses(lexicon)
    if not is_user_sense.any():
        return fit
    has_vector = build_membership_mask(fit.senses, len(lexicon.senses))
    shows_details = has_vector | ~is_user_sense
    senses = replace(
        lexicon.senses,
        id=np.where(shows_details, lexicon.senses.id, None),  # type: ignore[call-overload]
        definition=np.where(shows_details, lexicon.senses.definition, None),  # type: ignore[call-overload]
    )
    is_retained = _mark_reachable_links(fit, has_vector) | ~is_user_sense[lexicon.links.sense]
    has_row = fit.rows[senses.head] >= 0
    pruned = replace(lexicon, senses=senses, links=lexicon.links[is_retained])
    pruned = pruned.select_senses(np.flatnonzero(has_row)).drop_unused_words()
    rows = fit.rows[look_up_indices(lexicon.word_index, pruned.words)]
    lemmas = {word for word, row in zip(pruned.words, rows.tolist(), strict=True) if row >= 0}
    forms = {
        form: retained_lemmas
        for form, form_lemmas in lexicon.forms.items()
        if (retained_lemmas := [lemma for lemma in form_lemmas if lemma in lemmas])
    }
    return replace(
        fit,
        lexicon=replace(pruned, forms=forms),
        rows=rows,
        senses=build_index_map(has_row, len(has_row))[fit.senses],
    )


def _mark_reachable_links(fit: FitResult, has_vector: Mask) -> Mask:
    """Mask (links,) of those whose term has a row, or appears in a `Sense` or an explanation."""
    links = fit.lexicon.links
    is_attracting = ~links.has_relation(ANTONYM_RELATIONS)
    order = np.lexsort((links.relation, -links.weight, ~is_attracting, links.sense))
    ranks = np.empty_like(order)
    ranks[order] = enumerate_runs(links.sense[order])
    is_in_sense = links.has_relation([Relation.SYNONYM, Relation.ANTONYM])
    is_in_sense |= is_attracting & (ranks < MAX_LABEL_CANDIDATES)

    # `explain` lists the terms that two words share.
    head_rows = fit.rows[fit.lexicon.senses.head[links.sense]]
    is_counted = is_attracting & (head_rows >= 0)
    pairs = np.unique(links.term[is_counted].astype(np.int64) << 32 | head_rows[is_counted])
    is_shared = np.bincount(pairs >> 32, minlength=len(fit.rows))[links.term] > 1
    return (
        (fit.rows[links.term] >= 0)
        | (is_in_sense & has_vector[links.sense])
        | (is_shared & is_counted)
    )
