import threading
from typing import NamedTuple

import numpy as np
import pytest
import reference_implementations
from numpy.testing import assert_allclose, assert_array_equal

from retrofit import RetrofitError, _inner
from retrofit.methods.sampling_schedule import TrainingOptions, partition_senses, train_vectors
from retrofit.numeric import parallel
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import normalize_rows

LEARNING_RATE = 0.2


class TrainingProblem(NamedTuple):
    rows: np.ndarray
    theta: np.ndarray
    synonyms: CsrMatrix
    targets: CsrMatrix
    partitions: list


class TrainingResult(NamedTuple):
    rows: np.ndarray
    theta: np.ndarray
    active_count: int


def generate_problem(seed, dimension, sense_count=30, word_count=12, max_antonyms=3, scale=0.3):
    """With the default `word_count`, rows repeat within a sense and across senses."""
    rng = np.random.default_rng(seed)

    def generate_matrix(min_degree, max_degree):
        degrees = rng.integers(min_degree, max_degree + 1, sense_count)
        senses = np.arange(sense_count).repeat(degrees)
        return CsrMatrix.from_coo(
            senses, rng.integers(word_count, size=len(senses)), 1, sense_count
        )

    rows, theta = scale * rng.standard_normal((2, word_count, dimension), np.float32)
    synonyms, targets = generate_matrix(0, 5), generate_matrix(1, 1 + max_antonyms)
    return TrainingProblem(rows, theta, synonyms, targets, partition_senses(synonyms, targets, rng))


def train_copy(problem, sum_synonyms, epochs, exact=True, workers=1):
    problem = problem._replace(rows=problem.rows.copy(), theta=problem.theta.copy())
    options = TrainingOptions(sum_synonyms, epochs, LEARNING_RATE, exact)
    with parallel.limit_threads(workers):
        active_count = train_vectors(*problem, options)
    return TrainingResult(problem.rows, problem.theta, active_count)


@pytest.mark.parametrize("sum_synonyms", [False, True])
@pytest.mark.parametrize("dimension", [1, 7, 33, 300])
@pytest.mark.parametrize(
    "options", [{}, {"max_antonyms": 0}, {"word_count": 2}, {"scale": 300, "word_count": 400}]
)
def test_training_matches_reference(sum_synonyms, dimension, options):
    problem = generate_problem(dimension, dimension, **options)
    actual = train_copy(problem, sum_synonyms, epochs=3)
    expected_rows, expected_theta = problem.rows.copy(), problem.theta.copy()
    sense_order = np.concatenate(problem.partitions)
    reference_implementations.train_negative_sampling(
        expected_rows,
        expected_theta,
        problem.synonyms,
        problem.targets,
        sense_order,
        sum_synonyms,
        3,
        LEARNING_RATE,
    )
    assert not np.array_equal(problem.rows, expected_rows)
    assert_allclose(actual.rows, expected_rows, atol=1e-3 * np.abs(expected_rows).max())
    assert_allclose(actual.theta, expected_theta, atol=1e-3 * np.abs(expected_theta).max())


@pytest.mark.parametrize("sum_synonyms", [False, True])
def test_result_is_independent_of_thread_count(sum_synonyms):
    problem = generate_problem(0, 16, sense_count=6000, word_count=20000)
    assert len(problem.partitions) > 2
    sequential = train_copy(problem, sum_synonyms, 5, exact=False, workers=1)
    concurrent = train_copy(problem, sum_synonyms, 5, exact=False, workers=2)
    assert_array_equal(sequential.rows, concurrent.rows)
    assert_array_equal(sequential.theta, concurrent.theta)


def test_skipping_inactive_pairs_approximates_exact_result():
    problem = generate_problem(0, 64, sense_count=300, word_count=600, scale=0.6)
    exact = train_copy(problem, False, 100, exact=True)
    approximate = train_copy(problem, False, 100, exact=False)
    assert approximate.active_count < exact.active_count / 3
    assert np.vecdot(normalize_rows(exact.rows), normalize_rows(approximate.rows)).min() > 0.99


@pytest.mark.parametrize("fails_on_caller", [True, False])
@pytest.mark.parametrize("failing_epoch", [0, 2])
def test_exception_in_either_thread_propagates(fails_on_caller, failing_epoch, monkeypatch):
    caller = threading.current_thread()

    class FailingSampler(_inner.NegativeSampler):
        def train_pairs(self, start, stop, epoch, *arguments):
            if (threading.current_thread() is caller) == fails_on_caller and epoch == failing_epoch:
                raise MemoryError("injected")
            return super().train_pairs(start, stop, epoch, *arguments)

    monkeypatch.setattr(_inner, "NegativeSampler", FailingSampler)
    problem = generate_problem(0, 16, sense_count=6000, word_count=20000)
    initial_threads = set(threading.enumerate())
    with pytest.raises(MemoryError, match="injected"):
        train_copy(problem, False, 3, workers=2)
    assert set(threading.enumerate()) <= initial_threads


def test_divergence_on_worker_thread_raises():
    problem = generate_problem(0, 16, sense_count=6000, word_count=20000)
    problem.rows[problem.synonyms.indices[problem.synonyms.indptr[problem.partitions[1][-1]]]] = (
        np.inf
    )
    with pytest.raises(RetrofitError, match="diverged"):
        train_copy(problem, False, 1, workers=2)
