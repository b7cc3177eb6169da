# BLAS wrappers for contiguous rows that take scalars by value.

from scipy.linalg.cython_blas cimport saxpy, sdot

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define PREFETCH(address) __builtin_prefetch(address)
    #else
    #define PREFETCH(address) ((void)0)
    #endif
    """
    void PREFETCH(const void* address) noexcept nogil


cdef inline float dot(int size, const float* x, const float* y) noexcept nogil:
    cdef int increment = 1
    return sdot(&size, <float*>x, &increment, <float*>y, &increment)


cdef inline void add_scaled(int size, float scale, const float* x, float* y) noexcept nogil:
    """y += scale * x"""
    cdef int increment = 1
    saxpy(&size, &scale, <float*>x, &increment, y, &increment)


cdef inline void prefetch(int size, const float* row) noexcept nogil:
    """Prefetch at most the first 512 values of `row`. A 64-byte cache line holds 16."""
    cdef int cache_line
    for cache_line in range((min(size, 512) + 15) // 16):
        PREFETCH(row + 16 * cache_line)
