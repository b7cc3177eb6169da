"""Top-k selection from blocks of cosines, and clustering of neighbours. No bounds checks."""

import numpy

cimport cython
from libc.string cimport memset
from scipy.linalg.cython_blas cimport ssyrk

from retrofit._blas cimport prefetch

cdef enum:
    MAX_ITERATIONS = 20
    MAX_BISECTIONS = 36  # Cosines that differ by less than 2^-34 are ties.
    CHUNK_SIZE = 32  # Scores tested together. Almost every chunk is entirely below the threshold.


cdef struct Interval:
    float low, high


cdef inline int count_above(const float* scores, int size, float threshold) noexcept nogil:
    cdef int i, count = 0
    for i in range(size):  # The compiler vectorises this loop.
        count += scores[i] > threshold
    return count


cdef inline Interval bisect_threshold(
    const float* scores, int size, int k, Interval interval
) noexcept nogil:
    """Bisect `interval` to the threshold of the top `k`. Scores inside the result tie at rank k."""
    cdef int above_count, _iteration
    cdef float[2] bounds = [interval.low, interval.high]
    cdef float midpoint
    for _iteration in range(MAX_BISECTIONS):
        midpoint = (bounds[0] + bounds[1]) / 2
        above_count = count_above(scores, size, midpoint)
        if above_count == k:
            return Interval(midpoint, midpoint)
        bounds[above_count < k] = midpoint
    return Interval(bounds[0], bounds[1])


@cython.final
cdef class TopKBuffer:
    """The `k` highest cosines of each query. A buffer grows past 2k, then is pruned to k.

    A heap would use less memory, but its branches are unpredictable.
    """

    cdef int k
    cdef float[:, ::1] scores
    cdef int[:, ::1] indices
    cdef float[::1] thresholds  # A score is buffered only if it exceeds its query's threshold.
    cdef int[::1] sizes

    def __init__(self, query_count, k):
        self.k = k
        self.scores = numpy.zeros((query_count, 2 * k + CHUNK_SIZE), numpy.float32)
        self.indices = numpy.zeros((query_count, 2 * k + CHUNK_SIZE), numpy.int32)
        self.thresholds = numpy.full(query_count, -2, numpy.float32)
        self.sizes = numpy.zeros(query_count, numpy.int32)

    def add_scores(self, const float[:, ::1] dots, const float[::1] scales, int first_index):
        """Add `dots` (query_count, n) * `scales` (n,) as the cosines of n rows at `first_index`."""
        cdef Py_ssize_t query
        with nogil:
            for query in range(dots.shape[0]):
                self.scan_scores(query, &dots[query, 0], &scales[0], dots.shape[1], first_index)

    def select_top_k(self):
        """Return int32 indices and float32 cosines, both (query_count, k), in insertion order."""
        cdef Py_ssize_t query
        with nogil:
            for query in range(self.sizes.shape[0]):
                self.prune_buffer(query, self.sizes[query])
        return self.indices.base[:, : self.k], self.scores.base[:, : self.k]

    cdef inline void scan_scores(
        self, Py_ssize_t query, const float* dots, const float* scales, int column_count,
        int first_index,
    ) noexcept nogil:
        cdef int j, chunk, start, above_count, size = self.sizes[query]
        cdef float* scores = &self.scores[query, 0]
        cdef int* indices = &self.indices[query, 0]
        cdef float score, threshold = self.thresholds[query]
        for chunk in range((column_count + CHUNK_SIZE - 1) // CHUNK_SIZE):
            start, above_count = chunk * CHUNK_SIZE, 0
            if start + CHUNK_SIZE <= column_count:
                for j in range(CHUNK_SIZE):  # The compiler vectorises this loop.
                    above_count += (dots + start)[j] * (scales + start)[j] > threshold
                if not above_count:
                    continue
            for j in range(start, min(start + CHUNK_SIZE, column_count)):
                score = dots[j] * scales[j]
                scores[size], indices[size] = score, first_index + j
                size += score > threshold
            if size > 2 * self.k:
                threshold = self.prune_buffer(query, size)
                size = self.k
        self.sizes[query], self.thresholds[query] = size, threshold

    cdef float prune_buffer(self, Py_ssize_t query, int size) noexcept nogil:
        """Move the top k to the start of the buffer. Return an upper bound of the other scores."""
        cdef float* scores = &self.scores[query, 0]
        cdef int* indices = &self.indices[query, 0]
        cdef Interval interval = bisect_threshold(scores, size, self.k, Interval(-2, 2))
        cdef int i, is_selected, selected_count = 0
        cdef int remaining_ties = self.k - count_above(scores, size, interval.high)
        for i in range(size):
            is_selected = scores[i] > interval.high
            if remaining_ties and not is_selected and scores[i] > interval.low:
                is_selected, remaining_ties = 1, remaining_ties - 1
            scores[selected_count], indices[selected_count] = scores[i], indices[i]
            selected_count += is_selected
        return interval.high


def cluster_groups(
    const float[:, ::1] table,
    const float[::1] scales,
    const int[:, ::1] groups,
    int link_count,
    const int[::1] order,
    int[:, ::1] labels,
):
    """Cluster each group of rows by Chinese Whispers on its `link_count`-nearest-neighbour graph.

    `table` (n, d) has the inverse norms `scales` (n,). `groups` (g, m) holds row indices, `order`
    (m,) is the update order of the nodes, and `labels` (g, m) receives the cluster labels.
    """
    cdef ChineseWhispers clusterer = ChineseWhispers(groups.shape[1], table.shape[1], link_count)
    cdef Py_ssize_t group
    with nogil:
        for group in range(groups.shape[0]):
            clusterer.compute_cosines(table, scales, &groups[group, 0])
            clusterer.build_graph()
            clusterer.propagate_labels(&order[0], &labels[group, 0])


@cython.final
cdef class ChineseWhispers:
    """The graph of one group, in scratch buffers that are reused for each group."""

    cdef int node_count, dimension, link_count
    cdef float[:, ::1] unit_rows, cosines, edge_weights
    cdef int[:, ::1] adjacency
    cdef int[::1] degrees, candidates, is_dirty
    cdef float[::1] votes, candidate_weights, thresholds

    def __init__(self, node_count, dimension, link_count):
        self.node_count, self.dimension, self.link_count = node_count, dimension, link_count
        self.unit_rows = numpy.empty((node_count, dimension), numpy.float32)
        self.cosines = numpy.empty((node_count, node_count), numpy.float32)
        # An odd row stride avoids cache set conflicts.
        self.edge_weights = numpy.empty((node_count, node_count | 17), numpy.float32)
        self.adjacency = numpy.empty((node_count, node_count | 17), numpy.int32)
        self.degrees, self.candidates, self.is_dirty = numpy.empty((3, node_count), numpy.int32)
        self.votes, self.candidate_weights, self.thresholds = numpy.zeros(
            (3, node_count), numpy.float32
        )

    cdef void compute_cosines(
        self, const float[:, ::1] table, const float[::1] scales, const int* group
    ) noexcept nogil:
        """Set cosines = unit_rows @ unit_rows.T, with a zero diagonal."""
        cdef int i, j, size = self.node_count, dimension = self.dimension
        cdef float alpha = 1, beta = 0, scale
        cdef float* unit_rows = &self.unit_rows[0, 0]
        cdef float* cosines = &self.cosines[0, 0]
        cdef const float* row
        for i in range(size):
            prefetch(dimension, &table[group[min(i + 3, size - 1)], 0])
            row, scale = &table[group[i], 0], scales[group[i]]
            for j in range(dimension):
                (unit_rows + i * dimension)[j] = row[j] * scale
        ssyrk("U", "T", &size, &dimension, &alpha, unit_rows, &dimension, &beta, cosines, &size)
        for i in range(size):  # ssyrk writes only one triangle.
            cosines[i * size + i] = 0
            for j in range(i + 1, size):
                cosines[i * size + j] = cosines[j * size + i]

    cdef void build_graph(self) noexcept nogil:
        """Connect each node to its nearest neighbours. Mutual neighbours get twice the weight."""
        cdef int node, other, candidate_count, size = self.node_count
        cdef int* candidates = &self.candidates[0]
        cdef float* weights = &self.candidate_weights[0]
        cdef float* thresholds = &self.thresholds[0]
        cdef const float* cosines
        cdef float threshold
        memset(&self.degrees[0], 0, size * sizeof(int))
        for node in range(size):
            cosines, candidate_count = &self.cosines[node, 0], 0
            threshold = bisect_threshold(cosines, size, self.link_count, Interval(0, 1.001)).low
            thresholds[node] = threshold
            for other in range(node):
                weights[other] = cosines[other] * (
                    (cosines[other] > threshold) + (cosines[other] > thresholds[other])
                )
            for other in range(node):
                candidates[candidate_count] = other
                candidate_count += weights[other] > 0
            for other in candidates[:candidate_count]:
                self.add_edge(node, other, weights[other])
                self.add_edge(other, node, weights[other])

    cdef inline void add_edge(self, int node, int neighbour, float weight) noexcept nogil:
        cdef int degree = self.degrees[node]
        self.adjacency[node, degree], self.edge_weights[node, degree] = neighbour, weight
        self.degrees[node] = degree + 1

    cdef void propagate_labels(self, const int* order, int* labels) noexcept nogil:
        """Give each node, in `order`, the label of maximum total edge weight, until convergence."""
        cdef int i, j, node, label, best_label, degree, change_count, _iteration
        cdef float* votes = &self.votes[0]
        cdef int* is_dirty = &self.is_dirty[0]
        cdef const int* neighbours
        cdef const float* weights
        cdef float max_vote, vote
        for i in range(self.node_count):
            labels[i], is_dirty[i] = i, True
        for _iteration in range(MAX_ITERATIONS):
            change_count = 0
            for i in range(self.node_count):
                node = order[i]
                if not is_dirty[node]:
                    continue
                neighbours, weights = &self.adjacency[node, 0], &self.edge_weights[node, 0]
                degree, is_dirty[node] = self.degrees[node], False
                for j in range(degree):
                    votes[labels[neighbours[j]]] += weights[j]
                best_label = labels[node]
                max_vote = votes[best_label]
                for j in range(degree):
                    label = labels[neighbours[j]]
                    vote, votes[label] = votes[label], 0
                    best_label += (label - best_label) * (vote > max_vote)  # Branchless argmax.
                    max_vote = max(max_vote, vote)
                if best_label != labels[node]:
                    labels[node], change_count = best_label, change_count + 1
                    for j in range(degree):
                        is_dirty[neighbours[j]] |= labels[neighbours[j]] != best_label
            if not change_count:
                break
