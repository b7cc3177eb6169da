"""The affine maps of the whole space. Small lexicons scale both down."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit import _inner
from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.interface import MethodInput
from retrofit.numeric.affine_map import AffineMap
from retrofit.numeric.arrays import Floats, Ints, apply_ramp, build_membership_mask
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.parallel import map_blocks, run_blocks
from retrofit.numeric.row_operations import as_float32, set_norms

_SYNONYM_WEIGHT = 0.39
_VARIANCE_FLOOR = 0.62  # added to every variance, in units of their mean
_POWER = 0.78
_RIDGE = 0.051
_LINKED_WORD_RAMP = (64, 12_000)  # From identity maps to full weight, at any dimension.


@dataclass(frozen=True)
class Whitening:
    map: AffineMap
    weight: float  # 0 to 1, by the number of linked words
    input_random_pair_cosine: float  # mean cosine of random pairs
    random_pair_cosine: float  # the same, after the map

    @staticmethod
    def learn(
        method_input: MethodInput, inputs: Floats, graph: ConstraintGraph, weight: float
    ) -> "Whitening":
        """Centre the space, and shrink the directions in which it, and synonyms, vary most."""
        dimension = inputs.shape[1]
        sample = method_input.get_sample()
        affine_map = AffineMap.create_identity(dimension)
        if weight:
            mean = _compute_weighted_mean(inputs, graph)
            covariance = _compute_covariance(inputs, mean, graph)
            affine_map = AffineMap.from_covariance(
                np.float32(weight) * mean, covariance, _POWER * weight
            )
        random_pair_cosine = (1 - weight) * _compute_random_pair_cosine(affine_map.apply(sample))
        return Whitening(
            affine_map, weight, _compute_random_pair_cosine(sample), random_pair_cosine
        )

    def recenter(self, words: Floats, graph: ConstraintGraph) -> None:
        """Subtract the degree-weighted mean in place, to remove the bias to high-degree nodes."""
        if self.weight:
            scales = np.full(len(words), -self.weight, np.float32)
            _inner.add_outer_product(words, scales, _compute_weighted_mean(words, graph))
            set_norms(words)

    def fit_map(self, inputs: Floats, results: Floats, graph: ConstraintGraph) -> AffineMap:
        """Compose the whitening with a ridge regression from `inputs` to `results` (nodes, d)."""
        if self.map.matrix is None:
            return self.map

        def compute_moments(block: slice) -> Floats:
            rows = self.map.apply(inputs[block])
            rows[graph.is_frozen[block]] = 0
            return np.stack([rows.T @ rows, rows.T @ results[block]])

        gram_matrix, cross_products = _sum_blocks(map_blocks(compute_moments, len(inputs)))
        identity = np.eye(len(gram_matrix))
        ridge = _RIDGE * len(inputs) / len(gram_matrix) * identity
        correction = np.linalg.solve(gram_matrix + ridge, cross_products - gram_matrix)
        regression = as_float32(identity + self.weight * correction)
        return AffineMap(self.map.matrix @ regression, self.map.offset @ regression)


def compute_lexicon_weight(method_input: MethodInput, links: Ints) -> float:
    """Return the weight of the maps, from 0 to 1, by the number of words that `links` attract."""
    alignment = method_input.alignment
    links = links[alignment.get_link_signs(links) > 0]
    rows = np.concatenate([alignment.head_rows[links], alignment.term_rows[links]])
    linked_count = build_membership_mask(rows, alignment.row_count).sum()
    weight = float(apply_ramp(np.log1p(linked_count), *np.log(_LINKED_WORD_RAMP)))
    return weight * AffineMap.can_estimate(*method_input.source.shape)


def _sum_blocks(parts: Iterable[Floats]) -> NDArray[Any]:
    return sum(parts, np.zeros(1))  # in float64


def _compute_weighted_mean(words: Floats, graph: ConstraintGraph) -> Floats:
    """Return the mean (d,), weighted by degree: frequent words have the least noise."""
    return graph.degrees @ words / graph.degrees.sum()


def _compute_covariance(inputs: Floats, mean: Floats, graph: ConstraintGraph) -> NDArray[Any]:
    """Return a (d, d) mixture of the covariances of words and of linked words' differences."""
    centred = np.empty_like(inputs)
    adjacency = CsrMatrix.from_scipy(graph.attract)
    run_blocks(
        lambda block: set_norms(np.subtract(inputs[block], mean, centred[block])), len(inputs)
    )

    def compute_moments(block: slice) -> Floats:
        rows = centred[block]
        weighted = rows * np.sqrt(graph.degrees[block, None])
        neighbours = adjacency.add_weighted_rows(np.zeros_like(rows), centred, block)
        return np.stack([weighted.T @ weighted, rows.T @ neighbours])

    word_scatter, link_scatter = _sum_blocks(map_blocks(compute_moments, len(inputs)))
    difference_scatter = word_scatter - (link_scatter + link_scatter.T) / 2
    covariance = _VARIANCE_FLOOR * np.eye(len(mean))
    for fraction, scatter in (
        (_SYNONYM_WEIGHT, difference_scatter),
        (1 - _SYNONYM_WEIGHT, word_scatter),
    ):
        if np.trace(scatter) > 1e-5 * graph.degrees.sum():  # Smaller is rounding error.
            covariance += fraction * len(mean) * scatter / np.trace(scatter)
    return covariance


def _compute_random_pair_cosine(directions: Floats) -> float:
    """Return the mean cosine between distinct rows of the unit vectors `directions` (n, d)."""
    total, count = directions.sum(axis=0, dtype=float), len(directions)
    mean = (total @ total - np.square(directions, dtype=float).sum()) / (count * (count - 1))
    # Shrink toward 0, since the estimate from few rows is unreliable.
    return float(np.clip(mean, 0, 0.99) * count / (count + 100))
