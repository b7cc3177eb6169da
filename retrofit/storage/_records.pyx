"""The records of a binary word2vec file: a key, a space, a row of floats, an optional newline."""

from libc.string cimport memchr, memcpy


def unpack_records(const unsigned char[::1] data, float[:, ::1] out, unsigned char[::1] keys):
    """Copy whole records into `out`, and their keys, each followed by a space, into `keys`.

    `data` and `keys` are (byte_count,) uint8, and `out` is (capacity, dimension) float32.
    Returns the record count, the bytes consumed from `data` and the bytes written to `keys`.
    """
    cdef Py_ssize_t vector_bytes = out.shape[1] * sizeof(float), end = data.shape[0]
    cdef Py_ssize_t row_count = 0, consumed_bytes = 0, key_bytes = 0, start, key_length
    cdef const unsigned char* space
    with nogil:
        while row_count < out.shape[0]:
            start = consumed_bytes
            while start < end and data[start] == c"\n":
                start += 1
            if start == end:
                break
            space = <const unsigned char*>memchr(&data[start], c" ", end - start)
            if space == NULL:
                break
            key_length = space + 1 - &data[start]
            if start + key_length + vector_bytes > end:
                break
            memcpy(&keys[key_bytes], &data[start], key_length)
            memcpy(&out[row_count, 0], space + 1, vector_bytes)
            row_count += 1
            consumed_bytes = start + key_length + vector_bytes
            key_bytes += key_length
    return row_count, consumed_bytes, key_bytes
