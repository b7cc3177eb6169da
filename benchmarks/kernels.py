"""Times the Cython kernels against equivalent NumPy, SciPy and gensim code."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import timing
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.word2vec_inner import train_batch_sg
from scipy.sparse import csr_array
from scipy.special import expit
from threadpoolctl import threadpool_limits

import retrofit
from retrofit import Lexicon, storage
from retrofit.lexicon.schema import Relation
from retrofit.methods import graph_baselines, negative_sampling, sampling_schedule
from retrofit.methods.contrast import relaxation
from retrofit.methods.contrast.constraint_graph import ConstraintGraph
from retrofit.methods.interface import MethodInput
from retrofit.numeric import parallel
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import normalize_rows

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
import reference_implementations

_WINDOW_SIZE, _NEGATIVE_COUNT = 5, 5
_BATCH_COUNT, _BATCH_SIZE, _SENTENCE_LENGTH = 6, 10, 1000


def benchmark_sampling(table: KeyedVectors, lexicon: Lexicon) -> None:
    method_input = MethodInput.prepare(storage.read(table), lexicon)
    data = negative_sampling.build_training_data(method_input)
    matrices = data.trained_synonyms, data.targets
    partitions = sampling_schedule.partition_senses(*matrices, method_input.rng)
    pair_count = int(np.diff(data.trained_synonyms.indptr) @ np.diff(data.targets.indptr))

    def copy_parameters() -> tuple[np.ndarray, np.ndarray]:
        return data.rows.copy(), method_input.source[data.target_rows]

    def run_numpy_epoch() -> None:
        with threadpool_limits(1):
            reference_implementations.train_negative_sampling(
                *copy_parameters(), *matrices, np.concatenate(partitions), False, 1
            )

    def run_kernel(workers: int, epochs: int, exact: bool) -> None:
        with parallel.limit_threads(workers):
            options = sampling_schedule.TrainingOptions(False, epochs, 1.0, exact)
            sampling_schedule.train_vectors(*copy_parameters(), *matrices, partitions, options)

    for workers, thread_label in (1, "one thread"), (2, "two threads"):
        run_fit = partial(retrofit.fit, table, lexicon, method="ns-sv", workers=workers)
        title = f"`ns-sv`, whole fit, {thread_label}"
        timing.compare_calls(title, run_fit, "NumPy reference", run_numpy_epoch, 100)
        run_gensim, update_count = _prepare_skip_gram(len(data.rows), table.vector_size, workers)
        for mode, epochs, exact in ("default", 100, False), ("`exact=True`", 20, True):
            cost, gensim_cost = timing.measure_best(
                partial(run_kernel, workers, epochs, exact), run_gensim
            )
            cost = cost._replace(seconds=1e6 * cost.seconds / (pair_count * epochs))
            title = f"A million pair updates, {mode}, {thread_label}"
            timing.print_comparison(
                title, cost, "gensim's skip-gram", 1e6 * gensim_cost.seconds / update_count
            )


def _prepare_skip_gram(word_count: int, dimension: int, workers: int):
    """Return a function that runs gensim's kernel on random text, and its pair update count."""
    model = Word2Vec(
        vector_size=dimension,
        sg=1,
        window=_WINDOW_SIZE,
        negative=_NEGATIVE_COUNT,
        sample=0,
        shrink_windows=False,
    )
    model.build_vocab_from_freq(dict.fromkeys(map(str, range(word_count)), 10))
    shape = _BATCH_COUNT, _BATCH_SIZE, _SENTENCE_LENGTH
    batches = np.random.default_rng(0).integers(word_count, size=shape).astype(str).tolist()

    def train_batch(sentences: list[list[str]]) -> None:
        train_batch_sg(model, sentences, 0.025, np.zeros(dimension, np.float32), False)

    def train_batches() -> None:
        with ThreadPoolExecutor(workers) as executor:
            list(executor.map(train_batch, batches))

    pairs_per_sentence = (2 * _SENTENCE_LENGTH - _WINDOW_SIZE - 1) * _WINDOW_SIZE
    return train_batches, _BATCH_COUNT * _BATCH_SIZE * pairs_per_sentence * (1 + _NEGATIVE_COUNT)


def benchmark_graph_updates(table: KeyedVectors, lexicon: Lexicon) -> None:
    method_input = MethodInput.prepare(storage.read(table), lexicon)
    links = method_input.alignment.select_links(Relation)
    graph = ConstraintGraph.build(
        method_input.alignment, links, np.zeros(len(table), bool), *np.zeros((2, 2, 0), np.int32)
    )
    initial_rows = method_input.get_unit_rows(graph.rows)
    weights = graph.attract - graph.repel
    row_indices = np.arange(len(initial_rows)).repeat(np.diff(weights.indptr))
    chunk_count = 1 + len(row_indices) // 500

    def relax_with_scipy() -> np.ndarray:
        rows = initial_rows
        for _ in range(3):
            chunks = np.array_split(np.stack([row_indices, weights.indices]), chunk_count, axis=1)
            cosines = np.concatenate([np.vecdot(rows[left], rows[right]) for left, right in chunks])
            gates = expit(5 * np.where(weights.data > 0, 0.5 - cosines, cosines))
            gated = csr_array(
                (weights.data * gates, weights.indices, weights.indptr), weights.shape
            )
            rows = normalize_rows(initial_rows + 2 * rows + gated @ rows)
        return rows

    relax_with_kernel = partial(
        relaxation.run_gated_passes, CsrMatrix.from_scipy(weights), initial_rows, 2, (5, 0.5, 0), 3
    )
    mean_weights = csr_array(graph.attract / (2 * graph.degrees[:, None] + 1), dtype=np.float32)
    arguments = initial_rows, np.full(len(initial_rows), 0.5, np.float32), 10
    average_with_kernel = partial(
        graph_baselines.average_neighbours, CsrMatrix.from_scipy(mean_weights), *arguments
    )
    average_with_scipy = partial(
        reference_implementations.average_neighbours, mean_weights, *arguments
    )
    with parallel.limit_threads():
        timing.compare_calls(
            "`contrast`, 3 passes", relax_with_kernel, "`scipy.sparse`", relax_with_scipy
        )
        timing.compare_calls(
            "`faruqui`, 10 passes", average_with_kernel, "`scipy.sparse`", average_with_scipy
        )
