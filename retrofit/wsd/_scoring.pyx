"""Computes the context features of candidate senses without the GIL. No bounds are checked."""

import numpy

cimport cython
from libc.math cimport logf, sqrtf
from libc.string cimport memset

from retrofit._blas cimport add_scaled, dot, prefetch

cdef enum:
    WINDOW_RADIUS = 25
    SLOT_COUNT = 4
    LEXFILE_COUNT = 45
    # The columns of the output. features.py names them.
    NEAR = 0
    NEAR_ALONE = 1
    WIDE = 2
    COLLOCATIONS = 3
    LEXFILES = 7
    PARTS_OF_SPEECH = 9

cdef int[SLOT_COUNT] SLOT_OFFSETS = [-1, 1, -2, 2]
cdef float COLLOCATION_SMOOTHING = 0.4

cdef packed struct Token:
    int vector  # index into the word vectors
    float weight
    int word  # index into the statistics' words, or -1
    int start, stop  # its range of candidates

cdef packed struct Candidate:
    int sense
    int vector  # index into the topic vectors
    int synset, lexfile, pos  # `synset` and `lexfile` are -1 outside WordNet
    float share  # of the occurrences of the token's candidates

cdef packed struct Target:
    int position, start, stop  # of the token and of its sentence
    int wide  # index into the wide contexts, or -1


@cython.final
cdef class FeatureExtractor:
    cdef const float[:, ::1] word_vectors, topic_vectors
    cdef const int[::1] indptr, indices
    cdef const float[::1] counts
    cdef const float[:, :, ::1] context_scores

    def __cinit__(self, word_vectors, topic_vectors, collocations, context_scores):
        self.word_vectors, self.topic_vectors = word_vectors, topic_vectors
        collocations.sort_indices()
        self.indptr = numpy.asarray(collocations.indptr, numpy.int32)
        self.indices = numpy.asarray(collocations.indices, numpy.int32)
        self.counts, self.context_scores = collocations.data, context_scores

    def extract(
        self,
        const Token[::1] tokens,
        const Candidate[::1] candidates,
        const Target[::1] targets,
        const float[:, ::1] wide_contexts,
        bint is_located,
        float[:, ::1] out,
    ):
        """Fill the zeroed `out` (n, 11), a row for each candidate of each target in turn.

        If `is_located` is false, the targets' positions in their sentences mean nothing.
        """
        cdef int dimension = self.word_vectors.shape[1], column_count = out.shape[1]
        cdef float[::1] buffer = numpy.empty(dimension, numpy.float32)
        cdef float* context = &buffer[0]
        cdef float* features = &out[0, 0]
        cdef const float* topic
        cdef const Candidate* first
        cdef Target target
        cdef float scale
        cdef int i, j, count, slot
        with nogil:
            for i in range(targets.shape[0]):
                target = targets[i]
                first = &candidates[tokens[target.position].start]
                count = tokens[target.position].stop - tokens[target.position].start
                for j in range(min(count, 2)):
                    prefetch(dimension, &self.topic_vectors[first[j].vector, 0])
                scale = self.sum_context(tokens, target, is_located, context)
                for j in range(count):
                    if j + 2 < count:
                        prefetch(dimension, &self.topic_vectors[first[j + 2].vector, 0])
                    topic = &self.topic_vectors[first[j].vector, 0]
                    features[j * column_count + NEAR] = scale * dot(dimension, context, topic)
                    if target.wide < 0:
                        features[j * column_count + NEAR_ALONE] = features[j * column_count + NEAR]
                    else:
                        features[j * column_count + WIDE] = dot(
                            dimension, &wide_contexts[target.wide, 0], topic
                        )
                for slot in range(SLOT_COUNT if is_located else 0):
                    j = target.position + SLOT_OFFSETS[slot]
                    j = tokens[j].word if target.start <= j < target.stop else 0
                    if j >= 0:
                        self.score_slot(first, count, slot, j, features, column_count)
                features += count * column_count

    cdef inline float sum_context(
        self, const Token[::1] tokens, Target target, bint is_located, float* context
    ) noexcept nogil:
        """context = sum of weight * vector / distance. Return its inverse norm, or 0."""
        cdef int j, distance, dimension = self.word_vectors.shape[1]
        cdef int start = target.start, stop = target.stop, own = tokens[target.position].vector
        if is_located:
            start = max(start, target.position - WINDOW_RADIUS)
            stop = min(stop, target.position + WINDOW_RADIUS + 1)
        memset(context, 0, dimension * sizeof(float))
        for j in range(start, stop):
            if tokens[j].weight and tokens[j].vector != own and j != target.position:
                distance = abs(j - target.position) if is_located else 1
                add_scaled(
                    dimension,
                    tokens[j].weight / distance,
                    &self.word_vectors[tokens[j].vector, 0],
                    context,
                )
        cdef float squared_norm = dot(dimension, context, context)
        return 1 / sqrtf(squared_norm) if squared_norm > 0 else 0

    cdef inline void score_slot(
        self, const Candidate* first, int count, int slot, int word, float* out, int stride
    ) noexcept nogil:
        """log((count + s) / (expected count + s)) of each candidate with `word` in `slot`."""
        cdef float total = 0
        cdef float* cell
        cdef const float* scores
        cdef int j
        for j in range(count):
            cell = out + j * stride + COLLOCATIONS + slot
            cell[0] = self.find_count(first[j].synset, SLOT_COUNT * word + slot)
            total += cell[0]
        for j in range(count if total else 0):
            cell = out + j * stride + COLLOCATIONS + slot
            cell[0] = logf(
                (cell[0] + COLLOCATION_SMOOTHING) / (total * first[j].share + COLLOCATION_SMOOTHING)
            )
        if slot < 2 and word < self.context_scores.shape[1]:
            scores = &self.context_scores[slot, word, 0]
            for j in range(count):
                if first[j].lexfile >= 0:
                    out[j * stride + LEXFILES + slot] = scores[first[j].lexfile]
                out[j * stride + PARTS_OF_SPEECH + slot] = scores[LEXFILE_COUNT + first[j].pos]

    cdef inline float find_count(self, int synset, int column) noexcept nogil:
        if synset < 0:
            return 0
        cdef int middle, low = self.indptr[synset], stop = self.indptr[synset + 1]
        cdef int high = stop
        while low < high:
            middle = (low + high) >> 1
            if self.indices[middle] < column:
                low = middle + 1
            else:
                high = middle
        return self.counts[low] if low < stop and self.indices[low] == column else 0
