"""Rank correlation and F1, and the significance of a difference in either."""

import math
import statistics
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIGNIFICANCE_LEVEL = 0.05
_COSINE_TOLERANCE = 1e-5  # An upper bound on the rounding error of a float32 cosine.


def round_unit_cosines(cosines: NDArray[Any]) -> NDArray[Any]:
    """Round cosines near 1 to exactly 1, so that pairs of equal vectors tie. SCWS has hundreds."""
    return np.where(cosines > 1 - _COSINE_TOLERANCE, 1, cosines)


def compute_spearman(first: NDArray[Any], second: NDArray[Any]) -> float:
    """Spearman's rho of two (n,) arrays. NaN if n < 3 or either array is constant."""
    if len(first) < 3 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return math.nan
    return statistics.correlation(first.tolist(), second.tolist(), method="ranked")


def compute_critical_difference(
    first: NDArray[Any], second: NDArray[Any], gold: NDArray[Any], word_ids: NDArray[Any]
) -> float:
    """The two-sided critical value of rho(first, gold) - rho(second, gold) at SIGNIFICANCE_LEVEL.

    The scores are (pair_count,), and `word_ids` is (pair_count, 2). The variance is the sum of
    the pairs' squared influences (the delta method), which assumes no distribution of the scores.
    """
    from scipy.special import stdtrit  # Imported here because it is slow to load.

    sample_size = min(len(gold), len(np.unique(word_ids)))  # the number of independent units
    if sample_size <= 3 or not all(map(np.ptp, (first, second, gold))):
        return math.inf
    influences = _compute_influences(first, gold) - _compute_influences(second, gold)
    # The clustered estimate is noisy, and sharing a word cannot make two pairs more informative.
    sum_of_products = max(influences @ influences, _sum_clustered_products(influences, word_ids))
    degrees_of_freedom = sample_size - 3
    standard_error = math.sqrt(sum_of_products * sample_size / degrees_of_freedom) / len(gold)
    return float(stdtrit(degrees_of_freedom, 1 - SIGNIFICANCE_LEVEL / 2)) * standard_error


def _compute_influences(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.float64]:
    """n times the derivative of Spearman's rho by the weight of each of n observations."""
    covariance, covariance_influences = _compute_rank_covariance(first, second)
    first_variance, first_influences = _compute_rank_covariance(first, first)
    second_variance, second_influences = _compute_rank_covariance(second, second)
    scale_influences = (first_influences / first_variance + second_influences / second_variance) / 2
    scale = math.sqrt(first_variance * second_variance)
    return (covariance_influences - covariance * scale_influences) / scale


def _compute_rank_covariance(
    first: NDArray[Any], second: NDArray[Any]
) -> tuple[float, NDArray[np.float64]]:
    """The covariance of the ranks of two (n,) arrays, and each observation's influence on it."""
    ones = np.ones(len(first))
    first_ranks, second_ranks = (0.5 - _average_above(values, ones) for values in (first, second))
    products = first_ranks * second_ranks
    # An observation adds its own product, and raises the rank of each observation above it.
    rank_shifts = _average_above(first, second_ranks) + _average_above(second, first_ranks)
    influences = products + rank_shifts
    return float(products.mean()), influences - influences.mean()


def _average_above(values: NDArray[Any], weights: NDArray[Any]) -> NDArray[np.float64]:
    """For each i, the mean over j of weights[j] * (values[j] > values[i]). A tie counts half."""
    group_indices = np.unique(values, return_inverse=True)[1]
    group_sums = np.bincount(group_indices, weights)
    sums_above = group_sums.sum() - group_sums.cumsum() + group_sums / 2
    return sums_above[group_indices] / len(values)


def _sum_clustered_products(influences: NDArray[Any], word_ids: NDArray[Any]) -> float:
    """The sum of influences[i] * influences[j] over all pairs i and j that share a word.

    Such pairs are correlated, because an error in one vector affects both.
    """
    word_ids = np.sort(word_ids, axis=1)
    is_distinct = word_ids[:, 0] != word_ids[:, 1]
    ids, weights = word_ids[is_distinct], influences[is_distinct]
    word_sums = np.bincount(
        np.concatenate([word_ids[:, 0], ids[:, 1]]), np.concatenate([influences, weights])
    )
    # Pairs that share both words are counted twice in `word_sums`.
    pair_sums = np.bincount(np.unique(ids, axis=0, return_inverse=True)[1], weights)
    return float(word_sums @ word_sums - pair_sums @ pair_sums)


def compute_f1(outcomes: NDArray[np.bool_]) -> float:
    """F1 from (n, 2) `outcomes`: whether each instance is correct, and whether it is answered."""
    correct_share, answered_share = outcomes.mean(axis=0).tolist()
    return 2 * correct_share / (1 + answered_share)


def compute_critical_f1_difference(
    first: NDArray[np.bool_], second: NDArray[np.bool_], lemmas: NDArray[Any]
) -> float:
    """The two-sided critical value of F1(first) - F1(second), by the delta method.

    The outcomes are (n, 2). Instances with equal `lemmas` (n,) are treated as correlated.
    """
    from scipy.special import stdtrit

    influences = _compute_f1_influences(first) - _compute_f1_influences(second)
    lemma_sums = np.bincount(np.unique(lemmas, return_inverse=True)[1], influences)
    if (degrees_of_freedom := len(lemma_sums) - 1) == 0:
        return math.inf
    sum_of_products = max(influences @ influences, lemma_sums @ lemma_sums)
    standard_error = math.sqrt(sum_of_products * len(lemma_sums) / degrees_of_freedom) / len(lemmas)
    return float(stdtrit(degrees_of_freedom, 1 - SIGNIFICANCE_LEVEL / 2)) * standard_error


def _compute_f1_influences(outcomes: NDArray[np.bool_]) -> NDArray[np.float64]:
    """n times the derivative of F1 by the weight of each of n instances."""
    means = outcomes.mean(axis=0)
    return (outcomes - means) @ np.array([2, -compute_f1(outcomes)]) / (1 + means[1])


def compute_mrds(pair_count: int, correlation: float = 0.9, p: float = 0.05) -> float:
    """The minimum required difference for significance: equation 15 of Zhang et al. 2020.

    `correlation` is between the two systems' similarities. This is Steiger's one-sided test for
    dependent correlations in its worst case, where both correlations with the gold scores are 0.
    """
    if pair_count <= 3:
        return math.inf
    standard_error = math.sqrt(2 * max(0, 1 - correlation) / (pair_count - 3))  # of Fisher's z
    return math.tanh(statistics.NormalDist().inv_cdf(1 - p) * standard_error)
