"""Runs negative sampling on one or two threads, with identical results.

An epoch is a sequence of rounds. A round has two partitions that access disjoint rows, so
concurrent and sequential execution are equivalent.
"""

from dataclasses import dataclass
from itertools import pairwise
from queue import SimpleQueue

import numpy as np

from retrofit import _inner
from retrofit.errors import create_divergence_error
from retrofit.numeric.arrays import Floats, Ints, concatenate_ranges
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.parallel import create_executor, get_worker_count
from retrofit.numeric.row_operations import compute_norms
from retrofit.utils import validation
from retrofit.utils.progress import track_progress

_TOLERANCE = 0.1  # A pair with a smaller residual is not updated in every epoch.
_MAX_DRIFT_FACTOR = 1.4  # At 2.8, scores differ from exact=True by 0.01.
_MIN_PAIRS_PER_ROUND = 2000  # With fewer, synchronisation costs more than a second thread saves.


@dataclass(frozen=True)
class TrainingOptions:
    sum_synonyms: bool
    epochs: int
    learning_rate: float
    exact: bool

    def __post_init__(self) -> None:
        validation.validate_integer("epochs", self.epochs)
        validation.validate_number("learning_rate", self.learning_rate, 1e-30)
        validation.validate_boolean("exact", self.exact)


def partition_senses(
    synonyms: CsrMatrix, targets: CsrMatrix, rng: np.random.Generator
) -> list[Ints]:
    """Shuffle the senses that have synonyms into int32 arrays. Round r has arrays 2r and 2r + 1."""
    synonym_counts, target_counts = np.diff(synonyms.indptr), np.diff(targets.indptr)
    senses = np.arange(len(synonyms))
    accesses = CsrMatrix.from_coo(
        np.r_[senses.repeat(synonym_counts), senses.repeat(target_counts)],
        np.r_[2 * synonyms.indices, 2 * targets.indices + 1],  # Even: input rows. Odd: theta.
        1,
        len(senses),
    )
    pair_counts = synonym_counts * target_counts
    pending = rng.permutation(np.flatnonzero(pair_counts)).astype(np.int32)
    partitions: list[Ints] = []
    while True:
        assignments = np.empty(len(pending), np.uint8)
        row_partitions = np.zeros(accesses.indices.max() + 1, np.uint8)
        max_imbalance = pair_counts[pending].sum() // 200
        _inner.partition_tasks(
            pending,
            accesses.indptr,
            accesses.indices,
            pair_counts,
            max_imbalance,
            row_partitions,
            assignments,
        )
        if pair_counts[pending[assignments > 0]].sum() < _MIN_PAIRS_PER_ROUND:
            return [*partitions, pending, pending[:0]]
        partitions += pending[assignments == 1], pending[assignments == 2]
        pending = pending[assignments == 0]


class SamplingSchedule:
    """One epoch as flat arrays of steps and (step, target) pairs. See `_inner.NegativeSampler`."""

    def __init__(
        self, synonyms: CsrMatrix, targets: CsrMatrix, partitions: list[Ints], sum_synonyms: bool
    ) -> None:
        senses = np.concatenate(partitions)
        synonym_counts = np.diff(synonyms.indptr)[senses]
        step_counts = np.ones_like(synonym_counts) if sum_synonyms else synonym_counts
        step_senses = senses.repeat(step_counts)
        step_sizes = synonym_counts if sum_synonyms else np.ones(len(step_senses), np.int64)
        synonym_entries = concatenate_ranges(synonyms.indptr[senses], synonyms.indptr[senses + 1])
        self.step_rows = synonyms.indices[synonym_entries]
        self.step_indptr = np.cumulative_sum(step_sizes, include_initial=True)
        self.step_weights = (1 / synonym_counts).astype(np.float32).repeat(step_counts)

        starts, stops = targets.indptr[step_senses], targets.indptr[step_senses + 1]
        target_entries = concatenate_ranges(starts, stops)
        self.pair_steps = np.arange(len(step_senses), dtype=np.int32).repeat(stops - starts)
        self.pair_rows = self.step_rows[self.step_indptr[:-1]][self.pair_steps]
        self.pair_targets = targets.indices[target_entries]
        self.pair_labels = (target_entries == starts[self.pair_steps]).view(np.uint8)

        pair_counts = step_counts * np.diff(targets.indptr)[senses]
        pair_offsets = np.cumulative_sum(pair_counts, include_initial=True)
        partition_offsets = np.cumsum([0, *map(len, partitions)])
        self.partition_bounds = list(pairwise(pair_offsets[partition_offsets].tolist()))


def _compute_max_drift_factor(theta: Floats, sum_synonyms: bool) -> float:
    # An update of size g changes a dot product by about g * mean_squared_norm. Drift is tracked
    # for only one row of a step, so steps that sum several rows stay active.
    mean_squared_norm = float(np.mean(np.square(compute_norms(theta), dtype=float)))
    if sum_synonyms or not mean_squared_norm:
        return 0
    return (_MAX_DRIFT_FACTOR / mean_squared_norm) ** 2


def train_vectors(
    rows: Floats,
    theta: Floats,
    synonyms: CsrMatrix,
    targets: CsrMatrix,
    partitions: list[Ints],
    options: TrainingOptions,
) -> int:
    """Train float32 `rows` (n, d) and `theta` (m, d) in place. Return the active pair count."""
    schedule = SamplingSchedule(synonyms, targets, partitions, options.sum_synonyms)
    tolerance = 0 if options.exact else _TOLERANCE
    max_drift_factor = _compute_max_drift_factor(theta, options.sum_synonyms)
    sampler = _inner.NegativeSampler(rows, theta, schedule, tolerance, max_drift_factor)
    thread_count = min(get_worker_count(), 2) if len(partitions) > 2 else 1
    # The threads synchronise after each round. KeyboardInterrupt can leave a Barrier locked, but
    # not a SimpleQueue.
    status_queues: list[SimpleQueue[bool]] = [SimpleQueue(), SimpleQueue()]
    active_counts = [0] * thread_count

    def run_epochs(thread_index: int) -> None:
        own_queue = status_queues[thread_index]
        peer_queue = status_queues[(thread_index + 1) % thread_count]
        try:
            scratch = np.empty((2, rows.shape[1]), np.float32)
            min_rate = 1e-5 * options.learning_rate
            label = None if thread_index else "Training"
            for epoch in track_progress(range(options.epochs), label):
                rate = options.learning_rate * (1 - epoch / options.epochs)
                for start, stop in schedule.partition_bounds[thread_index::thread_count]:
                    active_count = sampler.train_pairs(start, stop, epoch, rate, min_rate, scratch)
                    if active_count < 0:
                        raise create_divergence_error()
                    active_counts[thread_index] += active_count
                    peer_queue.put(True)
                    if not own_queue.get():
                        return  # The peer raised an exception, which the caller receives.
        finally:
            peer_queue.put(False)

    with create_executor(1) as executor:
        try:
            futures = [executor.submit(run_epochs, index) for index in range(1, thread_count)]
            run_epochs(0)
        finally:
            status_queues[1].put(False)  # KeyboardInterrupt can precede run_epochs(0).
        for future in futures:
            future.result()
    return sum(active_counts)
