"""BLAS kernels that train and combine vectors without the GIL.

Callers validate the indices and manage the threads; no kernel checks bounds.
"""

import numpy

from libc.math cimport expf, ilogbf, isfinite, sqrt
from libc.string cimport memcpy, memset
from scipy.linalg.cython_blas cimport sscal

from retrofit._blas cimport add_scaled, dot, prefetch

ctypedef long long offset
ctypedef unsigned char byte

cdef enum:
    PREFETCH_DISTANCE = 2  # Iterations between the prefetch of a row and its use.
    MAX_UPDATE_PERIOD = 1 << 20  # In epochs.
    BATCH_SIZE = 2048  # Pairs that one call of find_active_pairs tests.


cdef inline float sigmoid(float x) noexcept nogil:
    return 1 / (1 + expf(-x))  # Overflow gives 1 / inf = 0, the correct limit.


cdef inline double compute_norm(int dimension, const float* row) noexcept nogil:
    cdef int i
    cdef double squared_norm = dot(dimension, row, row)
    # Recompute in float64 after float32 overflow or underflow, and for a zero or NaN row.
    if not 1e-30 < squared_norm < 1e30:
        squared_norm = 0
        for i in range(dimension):
            squared_norm += <double>row[i] * row[i]
    return sqrt(squared_norm)


def compute_norms(const float[:, ::1] rows, float[::1] out):
    """Set out[i] = |rows[i]|, for `rows` (n, d) and `out` (n,). NaN and inf propagate."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            out[i] = <float>compute_norm(rows.shape[1], &rows[i, 0])


cdef inline void set_norm(int dimension, float* row, double target_norm) noexcept nogil:
    cdef int j, increment = 1
    cdef double norm = compute_norm(dimension, row)
    if norm == 0:
        return
    cdef double ratio = target_norm / norm
    cdef float scale = <float>ratio
    if isfinite(scale):
        sscal(&dimension, &scale, row, &increment)
    else:
        for j in range(dimension):
            row[j] = <float>(row[j] * ratio)


def set_norms(float[:, ::1] rows, const float[::1] norms=None):
    """Scale `rows` (n, d) in place to `norms` (n,), by default 1. Zero rows stay zero."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            set_norm(rows.shape[1], &rows[i, 0], 1 if norms is None else norms[i])


def quantize_directions(const float[:, ::1] rows, short[:, ::1] out):
    """Set out[i] = round(32767 rows[i] / |rows[i]|), for `rows` and `out` (n, d)."""
    cdef int j, dimension = rows.shape[1]
    cdef float[::1] buffer = numpy.empty(dimension, numpy.float32)
    cdef float* row = &buffer[0]
    cdef short* codes
    cdef float rounder = 12582912  # Adding 1.5 * 2^23 rounds to an integer, and vectorises.
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            memcpy(row, &rows[i, 0], dimension * sizeof(float))
            set_norm(dimension, row, 32767)
            codes = &out[i, 0]
            for j in range(dimension):
                codes[j] = <short><int>((row[j] + rounder) - rounder)


def add_outer_product(float[:, ::1] rows, const float[::1] scales, const float[::1] vector):
    """Compute rows[i] += scales[i] * vector, for shapes (n, d), (n,) and (d,)."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(rows.shape[0]):
            add_scaled(rows.shape[1], scales[i], &vector[0], &rows[i, 0])


def compute_pair_dots(
    const float[:, ::1] left,
    const int[::1] left_rows,
    const float[:, ::1] right,
    const int[::1] right_rows,
    float[::1] out,
):
    """Set out[i] = left[left_rows[i]] . right[right_rows[i]]. The 1-D arrays have equal length."""
    cdef int dimension = left.shape[1]
    cdef Py_ssize_t i, pair_count = out.shape[0]
    with nogil:
        for i in range(pair_count):
            if i + PREFETCH_DISTANCE < pair_count:
                prefetch(dimension, &left[left_rows[i + PREFETCH_DISTANCE], 0])
                prefetch(dimension, &right[right_rows[i + PREFETCH_DISTANCE], 0])
            out[i] = dot(dimension, &left[left_rows[i], 0], &right[right_rows[i], 0])


def add_weighted_rows(
    float[:, ::1] out,
    const float[:, ::1] source,
    const offset[::1] indptr,
    const int[::1] indices,
    const float[::1] data,
    const float[:, ::1] gate_rows=None,
    float steepness=0,
    float attraction_margin=0,
    float repulsion_margin=0,
):
    """Compute out[u] += sum over v of W[u, v] * gate * source[v], for the CSR matrix W (n, m).

    `out` and `gate_rows` have shape (n, d), and `source` (m, d). Without `gate_rows`, gate = 1.
    Otherwise, with c = gate_rows[u] . source[v], the gate decays as the constraint is satisfied:

        W[u, v] > 0:  gate = sigmoid(steepness * (attraction_margin - c))
        otherwise:    gate = sigmoid(steepness * (c - repulsion_margin))
    """
    cdef int dimension = source.shape[1]
    cdef Py_ssize_t u
    cdef offset entry, last_entry = indptr[out.shape[0]] - 1
    cdef const float* source_row
    cdef float weight, cosine, violation
    with nogil:
        for u in range(out.shape[0]):
            for entry in range(indptr[u], indptr[u + 1]):
                if entry + PREFETCH_DISTANCE <= last_entry:
                    prefetch(dimension, &source[indices[entry + PREFETCH_DISTANCE], 0])
                source_row = &source[indices[entry], 0]
                weight = data[entry]
                if gate_rows is not None:
                    cosine = dot(dimension, &gate_rows[u, 0], source_row)
                    if weight > 0:
                        violation = attraction_margin - cosine
                    else:
                        violation = cosine - repulsion_margin
                    weight *= sigmoid(steepness * violation)
                add_scaled(dimension, weight, source_row, &out[u, 0])


cdef class NegativeSampler:
    """SGD for NS-sv and NS-sv-sum, over the (step, target) pairs of a `SamplingSchedule`.

    A step's input x is the sum of its rows: one synonym for NS-sv, all of a sense's for NS-sv-sum.

        for each target u:  g = learning_rate * (label - sigmoid(x . theta[u]))
                            input_update += g * theta[u];  theta[u] += g * x
        for each row of the step:  row += input_update

    After a few epochs, most pairs have g near 0. A pair whose residual is `tolerance` / k is
    updated every k-th epoch with k times the gradient, which gives the same total update. It
    becomes active earlier if other updates may have cancelled its margin. The drift of a row is
    the sum of g^2 over its updates (the variance of a random walk), and a pair is inactive until
    the drift of its two rows has increased by `max_drift_factor` * margin^2.
    """

    cdef float[:, ::1] rows, theta
    cdef const offset[::1] step_indptr
    cdef const int[::1] step_rows, pair_steps, pair_rows, pair_targets
    cdef const float[::1] step_weights
    cdef const byte[::1] pair_labels
    cdef float[::1] row_drift, target_drift, drift_thresholds
    cdef int[::1] next_epochs
    cdef float tolerance, max_drift_factor

    def __init__(self, rows, theta, schedule, tolerance, max_drift_factor):
        self.rows, self.theta = rows, theta
        self.step_indptr, self.step_rows = schedule.step_indptr, schedule.step_rows
        self.step_weights, self.pair_steps = schedule.step_weights, schedule.pair_steps
        self.pair_rows, self.pair_targets = schedule.pair_rows, schedule.pair_targets
        self.pair_labels = schedule.pair_labels
        self.row_drift = numpy.zeros(len(rows), numpy.float32)
        self.target_drift = numpy.zeros(len(theta), numpy.float32)
        self.drift_thresholds = numpy.zeros(len(schedule.pair_steps), numpy.float32)
        self.next_epochs = numpy.zeros(len(schedule.pair_steps), numpy.int32)
        self.tolerance, self.max_drift_factor = tolerance, max_drift_factor

    def train_pairs(
        self, offset start, offset stop, int epoch, float learning_rate, float min_learning_rate,
        float[:, ::1] scratch,
    ):
        """Train on the pairs in range(start, stop), whose bounds must be step boundaries.

        `scratch` has shape (2, d). Return the number of active pairs, or -1 if a dot product was
        not finite.
        """
        cdef offset active_count
        with nogil:
            active_count = self.update_pairs(
                start, stop, epoch, learning_rate, min_learning_rate, &scratch[0, 0], &scratch[1, 0]
            )
        return active_count

    cdef offset update_pairs(
        self, offset start, offset stop, int epoch, float learning_rate, float min_learning_rate,
        float* input_update, float* input_sum,
    ) noexcept nogil:
        cdef int dimension = self.rows.shape[1]
        cdef offset[BATCH_SIZE] active_pairs
        cdef offset pair, active_count = 0
        cdef int i, batch_count, period, delay, step = -1
        cdef const float* x = NULL
        cdef float* target
        cdef float sign, margin, residual, step_rate, gradient, step_drift = 0
        while start < stop:
            batch_count = self.find_active_pairs(
                start, min(start + BATCH_SIZE, stop), epoch, active_pairs
            )
            start += BATCH_SIZE
            active_count += batch_count
            for i in range(batch_count):
                if i + PREFETCH_DISTANCE < batch_count:
                    self.prefetch_pair(
                        active_pairs[i + PREFETCH_DISTANCE], active_pairs[i + PREFETCH_DISTANCE - 1]
                    )
                pair = active_pairs[i]
                if self.pair_steps[pair] != step:
                    self.apply_input_update(step, input_update, step_drift)
                    step, step_drift = self.pair_steps[pair], 0
                    x = self.compute_input(step, input_sum)
                target = &self.theta[self.pair_targets[pair], 0]
                sign = 1 if self.pair_labels[pair] else -1
                margin = sign * dot(dimension, x, target)
                if not isfinite(margin):
                    return -1
                residual = sigmoid(-margin)
                if residual < self.tolerance:
                    self.drift_thresholds[pair] = (
                        self.get_drift(pair) + self.max_drift_factor * margin * margin
                    )
                    period = 1 << ilogbf(min(self.tolerance / residual, MAX_UPDATE_PERIOD))
                    delay = (step - epoch) & (period - 1)
                    self.next_epochs[pair] = epoch + (delay or period)
                    if delay:
                        continue
                    residual *= period
                else:
                    self.drift_thresholds[pair] = 0
                if step_drift == 0:
                    memset(input_update, 0, dimension * sizeof(float))
                step_rate = max(learning_rate * self.step_weights[step], min_learning_rate)
                gradient = step_rate * residual
                add_scaled(dimension, sign * gradient, target, input_update)
                add_scaled(dimension, sign * gradient, x, target)
                self.target_drift[self.pair_targets[pair]] += gradient * gradient
                step_drift += gradient * gradient
        self.apply_input_update(step, input_update, step_drift)
        return active_count

    cdef inline float get_drift(self, offset pair) noexcept nogil:
        return self.row_drift[self.pair_rows[pair]] + self.target_drift[self.pair_targets[pair]]

    cdef inline int find_active_pairs(
        self, offset start, offset stop, int epoch, offset* active_pairs
    ) noexcept nogil:
        cdef offset pair
        cdef int active_count = 0
        for pair in range(start, stop):
            active_pairs[active_count] = pair
            # Branchless, because the condition is unpredictable.
            active_count += (
                (self.next_epochs[pair] <= epoch)
                | (self.drift_thresholds[pair] <= self.get_drift(pair))
            )
        return active_count

    cdef inline void prefetch_pair(self, offset pair, offset previous_pair) noexcept nogil:
        prefetch(self.rows.shape[1], &self.theta[self.pair_targets[pair], 0])
        if self.pair_rows[pair] != self.pair_rows[previous_pair]:
            prefetch(self.rows.shape[1], &self.rows[self.pair_rows[pair], 0])

    cdef inline const float* compute_input(self, int step, float* input_sum) noexcept nogil:
        cdef int dimension = self.rows.shape[1]
        cdef offset i, start = self.step_indptr[step], stop = self.step_indptr[step + 1]
        if stop - start == 1:
            return &self.rows[self.step_rows[start], 0]
        memcpy(input_sum, &self.rows[self.step_rows[start], 0], dimension * sizeof(float))
        for i in range(start + 1, stop):
            add_scaled(dimension, 1, &self.rows[self.step_rows[i], 0], input_sum)
        return input_sum

    cdef inline void apply_input_update(
        self, int step, const float* input_update, float step_drift
    ) noexcept nogil:
        cdef offset i
        if step_drift == 0:
            return
        for i in range(self.step_indptr[step], self.step_indptr[step + 1]):
            add_scaled(self.rows.shape[1], 1, input_update, &self.rows[self.step_rows[i], 0])
            self.row_drift[self.step_rows[i]] += step_drift


def partition_tasks(
    const int[::1] tasks,
    const offset[::1] indptr,
    const int[::1] indices,
    const offset[::1] costs,
    offset max_imbalance,
    byte[::1] row_partitions,
    byte[::1] task_partitions,
):
    """Assign `tasks` to partitions 1 and 2 so that the partitions access disjoint rows.

    Task t accesses the rows indices[indptr[t]:indptr[t + 1]]. `row_partitions` must hold a zero
    for each row. `task_partitions[i]` is set to the partition of tasks[i], or to 0 (deferred) if
    the task accesses rows of both partitions, or if the cost of its partition already exceeds the
    other's by more than `max_imbalance`.
    """
    cdef offset[3] loads = [0, 0, 0]
    cdef offset entry
    cdef Py_ssize_t i
    cdef int task, partition
    with nogil:
        for i in range(tasks.shape[0]):
            task, partition = tasks[i], 0
            for entry in range(indptr[task], indptr[task + 1]):
                partition |= row_partitions[indices[entry]]
            if partition == 0:
                partition = 1 if loads[1] <= loads[2] else 2
            if partition == 3 or loads[partition] > loads[3 - partition] + max_imbalance:
                task_partitions[i] = 0
                continue
            task_partitions[i] = partition
            loads[partition] += costs[task]
            for entry in range(indptr[task], indptr[task + 1]):
                row_partitions[indices[entry]] = partition
