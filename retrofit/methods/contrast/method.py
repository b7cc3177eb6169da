"""The default method. docs/methods.md has its steps, and docs/evaluation.md its tuning."""

from collections.abc import Iterable

import numpy as np

from retrofit.errors import RetrofitError
from retrofit.lexicon.schema import Relation
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.methods.contrast import relaxation
from retrofit.methods.contrast.affix_antonyms import find_affix_antonyms
from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.contrast.counterparts import find_counterparts, restore_counterparts
from retrofit.methods.contrast.inflection_propagation import InflectionPropagator
from retrofit.methods.contrast.neighbour_propagation import (
    compute_neighbour_updates,
    select_unlisted_rows,
)
from retrofit.methods.contrast.sense_vectors import assemble_senses
from retrofit.methods.contrast.usage_links import adapt_to_usage
from retrofit.methods.contrast.whitening import Whitening, compute_lexicon_weight
from retrofit.methods.interface import MethodInput, MethodResult, require_links
from retrofit.model.alignment import Alignment
from retrofit.numeric.affine_map import AffineMap
from retrofit.numeric.arrays import Floats, Mask, build_membership_mask
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.parallel import run_blocks
from retrofit.numeric.row_operations import as_float32, blend_rows, normalize_rows, set_norms
from retrofit.utils import validation

_MIN_GENERAL_WEIGHT = 0.7  # About 2,500 linked words. A smaller lexicon changes only its own words.
# The map preserves relatedness. Its weight is relative to 1 for the relaxed vector.
_MAP_WEIGHT = 0.74
_MAP_NOUN_BONUS = 0.5
_MAP_ANTONYM_POWER = 0.24
_MAP_RANK_POWER = 0.42


def fit_contrast(
    method_input: MethodInput,
    *,
    strength: float = 1.0,
    relations: Iterable[str] | None = None,
    freeze: Iterable[str] = (),
    epochs: int = 3,
    add_unknown: bool = True,
) -> MethodResult:
    """Whiten, relax the linked words, and propagate their displacement to all other words.

    The pipeline applies `add_unknown` beforehand, since it changes the table that is aligned.
    """
    strength = validation.validate_number("strength", strength, 0, 2)
    epochs = validation.validate_integer("epochs", epochs)
    selected_relations = list(Relation) if relations is None else Relation.parse_names(relations)
    links = method_input.alignment.select_links(selected_relations)
    links = require_links(links[method_input.alignment.lexicon.links.weight[links] > 0], "links")
    is_frozen, notes = _mark_frozen_rows(method_input, validation.validate_words("freeze", freeze))
    weight = compute_lexicon_weight(method_input, links)
    is_general = weight > _MIN_GENERAL_WEIGHT and strength > 0
    affix_antonyms = np.empty((2, 0), np.int32)
    if is_general and Relation.ANTONYM in selected_relations:
        affix_antonyms = find_affix_antonyms(method_input)
    graph = ConstraintGraph.build(
        method_input.alignment, links, is_frozen, affix_antonyms, find_counterparts(method_input)
    )

    inputs = method_input.get_unit_rows(graph.rows)
    whitening = Whitening.learn(method_input, inputs, graph, weight)
    propagator = InflectionPropagator(method_input, graph, whitening, is_frozen)
    unlisted_rows = select_unlisted_rows(method_input, graph, is_frozen | propagator.is_inflection)
    adapted_graph = (
        adapt_to_usage(
            method_input, graph, inputs, unlisted_rows, propagator.is_inflection[graph.rows]
        )
        if is_general
        else graph
    )
    words = relaxation.relax(
        propagator.pool_forms(inputs), adapted_graph, whitening, strength, epochs
    )
    whitening.recenter(words, graph)
    affine_map = whitening.fit_map(inputs, words, graph)

    mapped = affine_map.apply_in_place(inputs)
    if is_general:
        queries = affine_map.apply(method_input.get_unit_rows(unlisted_rows))
        updates = min(strength, 1) * compute_neighbour_updates(graph, queries, mapped, words)
    set_norms(
        blend_rows(words, strength, mapped, _compute_map_weights(method_input.alignment, graph))
    )
    words[graph.is_frozen] = mapped[graph.is_frozen]
    if strength:
        restore_counterparts(method_input, graph, words, mapped)
    relaxation.separate_antonyms(words, graph, whitening, strength)
    propagator.move_listed_forms(words, mapped)
    relaxation.separate_antonyms(words, graph, whitening, strength)

    offsets = blend_rows(mapped, -propagator.lemma_weight, words, 1)
    vectors = _transform_table(method_input, affine_map, propagator.unlisted_lemma_weights, offsets)
    vectors[graph.rows] = set_norms(words, method_input.norms[graph.rows])
    if is_general:
        updates += normalize_rows(vectors[unlisted_rows])
        vectors[unlisted_rows] = set_norms(updates, method_input.norms[unlisted_rows])
    del inputs, mapped, offsets, words, propagator, graph, adapted_graph  # Lowers the peak memory.
    senses, sense_vectors = assemble_senses(method_input, vectors, selected_relations)
    return MethodResult(vectors, links, senses, sense_vectors, affine_map=affine_map, notes=notes)


def _compute_map_weights(alignment: Alignment, graph: ConstraintGraph) -> Floats:
    """Return weights (nodes,) that are higher for rare words, whose few links say too little,
    and for nouns without antonyms, whose topic is much of their meaning."""
    senses = alignment.lexicon.senses
    counts = senses.frequency + 1
    is_other = senses.pos > PARTS_OF_SPEECH.index("n")
    other_counts, total_counts = (
        np.bincount(alignment.sense_rows, weights, alignment.row_count)[graph.rows]
        for weights in (counts * is_other, counts)
    )
    log_weights = _MAP_RANK_POWER * graph.rarities
    log_weights -= _MAP_NOUN_BONUS * other_counts / np.maximum(total_counts, 1)
    log_weights -= _MAP_ANTONYM_POWER * np.log1p(np.diff(graph.repel.indptr))
    return as_float32(_MAP_WEIGHT * np.exp(log_weights))


def _mark_frozen_rows(method_input: MethodInput, words: list[str]) -> tuple[Mask, dict[str, int]]:
    rows, _ = method_input.alignment.matcher.match(words)
    if words and rows.max() < 0:
        raise RetrofitError(f"freeze names no word of the table. Its first word is {words[0]!r}.")
    return build_membership_mask(rows, method_input.alignment.row_count), {
        "frozen words with no vector": int(np.sum(rows < 0))
    }


def _transform_table(
    method_input: MethodInput,
    affine_map: AffineMap,
    lemma_weights: CsrMatrix,
    offsets: Floats,
) -> Floats:
    """Return every row (rows, d) mapped, plus its lemmas' `offsets`, at its input norm."""
    vectors = method_input.output

    def process_block(block: slice) -> None:
        rows = affine_map.apply(
            method_input.source[block], method_input.norms[block], vectors[block]
        )
        set_norms(lemma_weights.add_weighted_rows(rows, offsets, block), method_input.norms[block])

    run_blocks(process_block, len(vectors), 1024, "Moving every word")
    return vectors
