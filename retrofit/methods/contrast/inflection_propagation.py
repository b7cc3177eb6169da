"""Propagates each lemma's displacement to its inflections and case variants."""

import numpy as np

from retrofit.methods.contrast import inflection_detection
from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.contrast.inflection_detection import InflectionPairs
from retrofit.methods.contrast.whitening import Whitening
from retrofit.methods.interface import MethodInput
from retrofit.numeric.arrays import Floats, Ints, Mask, apply_ramp, build_membership_mask
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import as_float32, set_norms

_MIN_SIMILARITY, _SIMILARITY_RAMP_WIDTH = 0.2, 0.15  # From no propagation to full propagation.
_PRECISION_RAMP = (0.0, 0.05)
_POOLED_PRECISION_RAMP = (0.2, 0.4)
_SOFTMAX_SCALE = 10  # For a form with several candidate lemmas.
_POOLING_WEIGHT = 0.45
_LEMMA_WEIGHT = 0.45


class InflectionPropagator:
    def __init__(
        self,
        method_input: MethodInput,
        graph: ConstraintGraph,
        whitening: Whitening,
        is_frozen: Mask,
    ) -> None:
        self._input, self._graph, self._whitening = method_input, graph, whitening
        # A form is unit(map(form) + lemma - lemma_weight * map(lemma)).
        self.lemma_weight = 1 - whitening.weight * (1 - _LEMMA_WEIGHT)
        forms = inflection_detection.find_inflections(
            method_input, graph.rows, whitening.input_random_pair_cosine, _MIN_SIMILARITY
        )
        strengths = apply_ramp(forms.similarity - _MIN_SIMILARITY, 0, _SIMILARITY_RAMP_WIDTH)
        strengths *= apply_ramp(forms.rule_precision, *_PRECISION_RAMP)
        is_variant = (strengths > 0.5) & ((forms.inflection_score > 0.5) | ~forms.is_same_case)
        self.is_inflection = build_membership_mask(forms.form[is_variant], len(is_frozen))
        is_selected = (strengths > 0) & ~is_frozen[forms.form] & ~is_frozen[forms.lemma]
        self._forms = forms = forms[is_selected]
        self._strengths = strengths[is_selected]
        self._is_listed = graph.node_indices[forms.form] >= 0
        unlisted_forms = forms[~self._is_listed]
        self.unlisted_lemma_weights = self._build_lemma_weights(
            unlisted_forms, unlisted_forms.form, self._strengths[~self._is_listed], len(is_frozen)
        )

    def pool_forms(self, inputs: Floats) -> Floats:
        """Average `inputs` (nodes, d) with their inflections, to reduce noise, and whiten them."""
        forms = self._forms
        strengths = (
            self._strengths
            * forms.is_longer
            * apply_ramp(forms.rule_precision, *_POOLED_PRECISION_RAMP)
            * self._whitening.weight
        )
        selected = np.flatnonzero((strengths > 0) & forms.is_same_case)
        lemmas, strengths = self._graph.node_indices[forms.lemma[selected]], strengths[selected]
        weights = _POOLING_WEIGHT * strengths / (1 + np.bincount(lemmas, strengths)[lemmas])
        rows = forms.form[selected]
        pool = CsrMatrix.from_coo(
            lemmas, rows, weights * self._input.inverse_norms[rows], len(inputs)
        )
        totals = as_float32(1 + np.bincount(lemmas, weights, len(inputs)))
        return self._whitening.map.apply_in_place(
            pool.multiply(self._input.source, inputs.copy()), totals
        )

    def move_listed_forms(self, words: Floats, mapped: Floats) -> None:
        """Move linked forms such as "walking" in place, by the lemma's fraction of their degree."""
        graph, forms = self._graph, self._forms[self._is_listed]
        form, lemma = graph.node_indices[forms.form], graph.node_indices[forms.lemma]
        lemma_dominance = (graph.degrees[lemma] + 1e-6) / (
            graph.degrees[lemma] + graph.degrees[form] + 2e-6
        )
        strengths = (
            self._strengths[self._is_listed]
            * forms.inflection_score
            * lemma_dominance
            * ~graph.is_user_word[form]
        )
        moved, group_indices = np.unique(form[strengths > 0], return_inverse=True)
        lemma_weights = self._build_lemma_weights(
            forms[strengths > 0], group_indices, strengths[strengths > 0], len(moved)
        )
        total_weights = np.add.reduceat(lemma_weights.data, lemma_weights.indptr[:-1])[:, None]
        propagated = total_weights * mapped[moved] + lemma_weights.multiply(words)
        propagated -= self.lemma_weight * lemma_weights.multiply(mapped)
        words[moved] = set_norms(
            total_weights * set_norms(propagated) + (1 - total_weights) * words[moved]
        )

    def _build_lemma_weights(
        self, forms: InflectionPairs, group_indices: Ints, strengths: Floats, form_count: int
    ) -> CsrMatrix:
        """Return softmax weights (form_count, nodes) over lemmas. A row sums to at most 1."""
        scores = strengths * np.exp(_SOFTMAX_SCALE * (forms.similarity)) + 1e-30
        weights = strengths * scores / np.bincount(group_indices, scores)[group_indices]
        return CsrMatrix.from_coo(
            group_indices, self._graph.node_indices[forms.lemma], weights, form_count
        )
