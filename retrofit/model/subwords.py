"""fastText's character n-gram vectors, which give a vector to a word outside the vocabulary."""

from dataclasses import dataclass

import numpy as np

from retrofit.numeric.arrays import Floats

_FNV_OFFSET, _FNV_PRIME = 2166136261, 16777619


@dataclass(frozen=True)
class SubwordVectors:
    vectors: Floats  # (bucket_count, dimension), in the input space
    min_length: int
    max_length: int

    def compute_vector(self, word: str) -> Floats | None:
        """Return the mean vector (dimension,) of the n-grams of `word`, or None if it has none."""
        text = f"<{word}>"
        ngrams = [
            text[start : start + length]
            for start in range(len(text))
            for length in range(max(self.min_length, 1), self.max_length + 1)
            if start + length <= len(text) and (length > 1 or 0 < start < len(text) - 1)
        ]
        buckets = [_hash_ngram(ngram) % len(self.vectors) for ngram in ngrams]
        return self.vectors[buckets].mean(axis=0, dtype=np.float32) if word and buckets else None


def _hash_ngram(ngram: str) -> int:
    """32-bit FNV-1a over sign-extended UTF-8 bytes, as fastText defines it."""
    value = _FNV_OFFSET
    for byte in memoryview(ngram.encode(errors="surrogatepass")).cast("b"):
        value = (value ^ byte) * _FNV_PRIME & 0xFFFFFFFF
    return value
