"""Hashes words, and pairs each word with the lemmas that share its stem. No bounds checks.

`code_points` (uint32) holds n null-terminated words, which start at `offsets` (int64, n + 1).
"""

import numpy

from libc.stdlib cimport free, malloc

ctypedef long long offset
ctypedef unsigned int code_point
ctypedef unsigned long long digest

cdef digest HASH_MULTIPLIER = 0x9E3779B97F4A7C15ULL  # 2^64 divided by the golden ratio.

cdef enum:
    MIN_STEM_LENGTH = 3
    MAX_LEMMA_SUFFIX = 2  # Characters that inflection may remove: the "y" of "deny", "denied".
    MAX_FORM_SUFFIX = 4
    MAX_CHAIN_LENGTH = 24  # Entries probed per stem. The limit keeps the running time linear.
    MAX_PAIRS_PER_WORD = (MAX_FORM_SUFFIX + 1) * MAX_CHAIN_LENGTH
    RULE_BITS = 21
    END_OF_CHAIN = -1


cdef inline digest hash_text(const code_point* text, offset length, digest seed=1) noexcept nogil:
    cdef offset i
    cdef digest value = seed
    for i in range(length):
        value = (value ^ text[i]) * HASH_MULTIPLIER
    return value


cdef inline int get_max_suffix_length(
    const code_point* word, offset length, int limit
) noexcept nogil:
    """A suffix consists of letters and apostrophes, so "b12" is not an inflection of "b1"."""
    cdef int suffix_length = 0
    cdef code_point character
    while suffix_length < limit and length - suffix_length > MIN_STEM_LENGTH:
        character = word[length - suffix_length - 1]
        if character < c"a" and character != c"'":
            break
        suffix_length += 1
    return suffix_length


def hash_words(const code_point[::1] code_points, const offset[::1] offsets):
    """Return the uint64 hashes (n,) of the words. Only the high bits are well distributed."""
    cdef digest[::1] hashes = numpy.empty(offsets.shape[0] - 1, numpy.uint64)
    cdef Py_ssize_t i
    with nogil:
        for i in range(hashes.shape[0]):
            hashes[i] = hash_text(&code_points[offsets[i]], offsets[i + 1] - offsets[i] - 1)
    return hashes.base


cdef struct Entry:
    digest stem_hash, suffix_hash
    code_point suffix_initial
    int lemma, suffix_length, next_entry


cdef class StemIndex:
    """A chained hash table of the stems of `lemmas`, an int32 array of word indices.

    Each lemma is inserted with 0, 1 and 2 final characters removed.
    """

    cdef const code_point[::1] code_points
    cdef const offset[::1] offsets
    cdef int[::1] buckets
    cdef Entry* entries
    cdef int hash_shift

    def __cinit__(self, code_points, offsets, const int[::1] lemmas):
        cdef int lemma, suffix_length, entry_count = 0
        cdef int bucket_bits = (<object>len(lemmas)).bit_length() + 3
        cdef offset length, stem_length
        cdef const code_point* word
        cdef digest stem_hash
        self.code_points, self.offsets, self.hash_shift = code_points, offsets, 64 - bucket_bits
        self.buckets = numpy.full(<Py_ssize_t>1 << bucket_bits, END_OF_CHAIN, numpy.int32)
        self.entries = <Entry*>malloc((len(lemmas) * (MAX_LEMMA_SUFFIX + 1) + 1) * sizeof(Entry))
        if self.entries == NULL:
            raise MemoryError
        # Complete lemmas are inserted last, so that they are probed first.
        for suffix_length in reversed(range(MAX_LEMMA_SUFFIX + 1)):
            for lemma in range(len(lemmas)):
                word = self.get_word(lemmas[lemma], &length)
                if not length:
                    continue
                if suffix_length > get_max_suffix_length(word, length, MAX_LEMMA_SUFFIX):
                    continue
                stem_length = length - suffix_length
                stem_hash = hash_text(word, stem_length)
                self.entries[entry_count] = Entry(
                    stem_hash, hash_text(word + stem_length, suffix_length), word[stem_length],
                    lemma, suffix_length, self.buckets[stem_hash >> self.hash_shift],
                )
                self.buckets[stem_hash >> self.hash_shift] = entry_count
                entry_count += 1

    def __dealloc__(self):
        free(self.entries)

    cdef inline const code_point* get_word(self, int index, offset* length) noexcept nogil:
        length[0] = self.offsets[index + 1] - self.offsets[index] - 1
        return &self.code_points[self.offsets[index]]

    def find_pairs(self, int start, int stop):
        """Return the (word, lemma) pairs of the words in range(start, stop), as int32 (4, pairs).

        The rows are the word index, the index into `lemmas`, a hash of the two suffixes, and the
        word's length minus the lemma's.
        """
        cdef int[:, ::1] out
        cdef Py_ssize_t pair_count, capacity = MAX_PAIRS_PER_WORD + 4 * (stop - start)
        chunks = []
        while start < stop:
            out = chunk = numpy.empty((4, capacity), numpy.int32)
            with nogil:
                pair_count = 0
                while start < stop and pair_count + MAX_PAIRS_PER_WORD <= capacity:
                    pair_count = self.append_matches(start, out, pair_count)
                    start += 1
            chunks.append(chunk[:, :pair_count])
        return numpy.hstack(chunks)

    cdef inline Py_ssize_t append_matches(
        self, int word_index, int[:, ::1] out, Py_ssize_t pair_count
    ) noexcept nogil:
        cdef int suffix_length, entry_index, _probe
        cdef offset length, stem_length
        cdef const code_point* word = self.get_word(word_index, &length)
        cdef const Entry* entry
        cdef digest stem_hash, rule_seed, rule_hash
        for suffix_length in range(get_max_suffix_length(word, length, MAX_FORM_SUFFIX) + 1):
            stem_length = length - suffix_length
            stem_hash = hash_text(word, stem_length)
            entry_index = self.buckets[stem_hash >> self.hash_shift]
            for _probe in range(MAX_CHAIN_LENGTH):
                if entry_index == END_OF_CHAIN:
                    break
                entry = &self.entries[entry_index]
                entry_index = entry.next_entry
                if entry.stem_hash != stem_hash:
                    continue
                if suffix_length and entry.suffix_initial == word[stem_length]:
                    continue  # This pair is reported under its longer common stem.
                rule_seed = (entry.suffix_hash ^ entry.suffix_hash >> 29) * HASH_MULTIPLIER
                rule_hash = hash_text(word + stem_length, suffix_length, rule_seed)
                out[0, pair_count] = word_index
                out[1, pair_count] = entry.lemma
                out[2, pair_count] = <int>(rule_hash >> (64 - RULE_BITS))
                out[3, pair_count] = suffix_length - entry.suffix_length
                pair_count += 1
        return pair_count
