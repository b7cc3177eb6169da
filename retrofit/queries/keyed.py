"""The queries of gensim's KeyedVectors, with its signatures, implemented in NumPy."""

import math
from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrofit.errors import EmptyQueryError, RetrofitError, UnknownWordError
from retrofit.model.keys import KEY_TYPES, Key
from retrofit.numeric.arrays import Floats
from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex
from retrofit.numeric.row_operations import as_float32, compute_norms, normalize_rows
from retrofit.storage.uncased_keys import find_uncased_key
from retrofit.utils import validation

Neighbours = list[tuple[Key, float]]

_MIN_NORM = np.finfo(np.float32).tiny  # Replaces a zero norm, so that 0 / 0 evaluates to 0.
_COSMUL_EPSILON = 1e-6


class KeyedQueries:
    """The attributes have gensim's names. A subclass adds keys that have no row of their own by
    overriding `_find_row` and `_get_stored_vector`."""

    vectors: NDArray[Any]  # (row_count, dimension)
    index_to_key: list[Key]
    key_to_index: dict[Key, int]
    norms: Floats | None = None  # (row_count,), computed on first use
    lowercase_keys: bool = False  # Whether a missing key is also looked up in lower case.

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __contains__(self, key: Any) -> bool:
        return self._find_row(key) is not None

    def __getitem__(self, keys: Any) -> Any:
        """The read-only vector of one key, or a new (len(keys), dimension) array."""
        if type(keys) is str and (row := self.key_to_index.get(keys)) is not None:
            vector = self._get_word_vector(row)
            vector.setflags(write=False)
            return vector
        if isinstance(keys, KEY_TYPES):
            return self.get_vector(keys)
        return np.vstack([self._get_stored_vector(key) for key in keys])

    def has_index_for(self, key: Key) -> bool:
        return key in self

    def get_index(self, key: Key, default: int | None = None) -> int:
        """The row of `key`, or `default` if it is missing. A sense has the row of its word."""
        if (row := self._find_row(key)) is not None:
            return row
        if default is None:
            raise UnknownWordError.for_key(key)
        return default

    def get_vector(self, key: Key, norm: bool = False) -> Any:
        """The read-only vector of `key`, scaled to unit norm if `norm` is true."""
        vector = self._get_stored_vector(key)
        if norm:
            vector = normalize_rows(vector).astype(vector.dtype, copy=False)
        vector.setflags(write=False)
        return vector

    def get_mean_vector(
        self,
        keys: Sequence[Any],
        weights: Any = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Any:
        """sum(weight * vector) / sum(|weight|). An array in `keys` is never pre-normalised."""
        if not len(keys):
            raise EmptyQueryError("keys is empty. Pass at least one key or vector.")
        weights = np.ones(len(keys)) if weights is None else np.asarray(weights)
        if weights.shape != (len(keys),):
            raise ValueError(f"weights has shape {weights.shape}, but there are {len(keys)} keys.")
        indices = [
            index
            for index, key in enumerate(keys)
            if not ignore_missing or isinstance(key, np.ndarray) or key in self
        ]
        operands = [self._resolve_operand(keys[index], pre_normalize) for index in indices]
        weights = weights[indices]
        mean = weights @ np.reshape(operands, (len(indices), self.vectors.shape[1]))
        mean = normalize_rows(mean) if post_normalize else mean / (np.abs(weights).sum() or 1)
        return mean.astype(self.vectors.dtype)

    def fill_norms(self, force: bool = False) -> None:
        if self.norms is None or force:
            self.norms = np.maximum(compute_norms(self.vectors), _MIN_NORM)

    def get_normed_vectors(self) -> Any:
        """A (row_count, dimension) copy of the table with unit-norm rows."""
        return self.vectors / self._get_norms()[:, None]

    @staticmethod
    def cosine_similarities(vector_1: Any, vectors_all: Any) -> Any:
        """The cosine of `vector_1` (dimension,) with each row of `vectors_all` (n, dimension)."""
        norm_products = np.linalg.norm(vector_1) * compute_norms(np.asarray(vectors_all))
        return np.dot(vectors_all, vector_1) / np.maximum(norm_products, _MIN_NORM)

    def similarity(self, w1: Key, w2: Key) -> Any:
        return _compute_cosine(self[w1], self[w2])

    def n_similarity(self, ws1: Sequence[Key], ws2: Sequence[Key]) -> Any:
        """The cosine of the mean vectors of two lists of keys. Missing keys are ignored."""
        return _compute_cosine(*(self.get_mean_vector(keys, None, False) for keys in (ws1, ws2)))

    def distance(self, w1: Key, w2: Key) -> Any:
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Any, other_words: Sequence[Key] = ()) -> Any:
        """1 - cosine to each of `other_words`, or to every row if that is empty."""
        vector = self._resolve_operand(word_or_vector, normalize=False)
        other_vectors = self[other_words] if len(other_words) else self.vectors
        return 1 - self.cosine_similarities(vector, other_vectors)

    def closer_than(self, key1: Key, key2: Key) -> list[Key]:
        """The other words that are nearer to `key1` than `key2` is."""
        distances = self.distances(key1)
        row = self._find_word_row(key2)
        is_closer = distances < (self.distance(key1, key2) if row is None else distances[row])
        is_closer[self.get_index(key1)] = False
        return [self.index_to_key[row] for row in np.flatnonzero(is_closer)]

    def rank(self, key1: Key, key2: Key) -> int:
        """The position of `key2` among the neighbours of `key1`, from 1."""
        return len(self.closer_than(key1, key2)) + 1

    def rank_by_centrality(self, words: Iterable[Key], use_norm: bool = True) -> list[Any]:
        """(dot with the mean direction, word) pairs, descending; missing words are skipped."""
        keys = [word for word in words if word in self]
        if not keys:
            raise EmptyQueryError("words has no key of the table. Pass at least one.")
        vectors = np.array([self.get_vector(key, use_norm) for key in keys])
        centralities = vectors @ normalize_rows(vectors.mean(axis=0))
        return sorted(zip(centralities, keys, strict=True), reverse=True)

    def doesnt_match(self, words: Iterable[Key]) -> Key:
        """The word that is farthest from the mean direction of `words`."""
        return self.rank_by_centrality(words)[-1][1]

    def most_similar(
        self,
        positive: Any = None,
        negative: Any = None,
        topn: Any = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: Any = None,
    ) -> Any:
        """The `topn` (word, cosine) pairs nearest to sum(positive) - sum(negative).

        An operand is a key, a vector or an (operand, weight) pair. The words of the query are
        excluded. With `topn=None`, the result is the array of the cosines of all searched rows.
        """
        if topn is not None and topn < 1:
            return []
        weighted_operands = [
            (item, sign) if isinstance(item, (*KEY_TYPES, np.ndarray)) else item
            for operands, sign in ((positive, 1), (negative, -1))
            for item in _list_operands(operands)
        ]
        operands = [operand for operand, _ in weighted_operands]
        weights = [weight for _, weight in weighted_operands]
        query = self.get_mean_vector(operands, weights, post_normalize=True, ignore_missing=False)
        if indexer is not None and topn is not None:
            return indexer.most_similar(query, topn)
        rows = slice(0, restrict_vocab) if restrict_vocab else slice(clip_start, clip_end or None)
        vectors, norms = self.vectors[rows], self._get_norms()[rows]
        if topn is None:
            return vectors @ query / norms
        excluded_rows = self._collect_rows(operands)
        search_index = NearestNeighbourIndex(vectors, norms)
        indices, cosines = search_index.search_block(query[None], int(topn) + len(excluded_rows))
        first_row = rows.indices(len(self))[0]
        return self._list_neighbours(indices[0] + first_row, cosines[0], excluded_rows, topn)

    def most_similar_cosmul(
        self,
        positive: Any = None,
        negative: Any = None,
        topn: Any = 10,
        restrict_vocab: int | None = None,
    ) -> Any:
        """`most_similar` by 3CosMul (Levy and Goldberg 2014), with s = (1 + cosine) / 2:

        score = product(s of each positive) / (product(s of each negative) + 1e-6)
        """
        if topn is not None and topn < 1:
            return []
        positive, negative = _list_operands(positive), _list_operands(negative)
        if not positive:
            raise EmptyQueryError("positive is empty. Pass at least one key or vector.")
        operands, rows = positive + negative, slice(restrict_vocab or None)
        queries = np.array([self._resolve_operand(operand, True) for operand in operands])
        shifted_cosines = (1 + queries @ self.vectors[rows].T / self._get_norms()[rows]) / 2
        numerators, denominators = np.split(shifted_cosines, [len(positive)])
        scores = numerators.prod(axis=0) / (denominators.prod(axis=0) + _COSMUL_EPSILON)
        if topn is None:
            return scores
        excluded_rows = self._collect_rows(operands)
        count = min(int(topn) + len(excluded_rows), len(scores))
        top_rows = np.argpartition(-scores, count - 1)[:count]
        top_rows = top_rows[np.argsort(-scores[top_rows], kind="stable")]
        return self._list_neighbours(top_rows, scores[top_rows], excluded_rows, topn)

    def most_similar_batch(self, queries: Iterable[Any], topn: int = 10) -> list[Neighbours]:
        """`most_similar` for each of many keys or vectors, in one pass over the table."""
        topn = validation.validate_integer("topn", topn, 0)
        operands = [queries] if isinstance(queries, str) else list(queries)
        vectors = np.empty((len(operands), self.vectors.shape[1]), np.float32)
        for index, operand in enumerate(operands):
            is_key = isinstance(operand, KEY_TYPES)
            vectors[index] = self[operand] if is_key else self._validate_vectors(operand, 1)
        search_index = NearestNeighbourIndex(self.vectors, self._get_norms())
        indices, cosines = search_index.search(vectors, topn + 1)
        return [
            self._list_neighbours(rows, scores, self._collect_rows([operand]), topn)
            for operand, rows, scores in zip(operands, indices, cosines, strict=True)
        ]

    def most_similar_to_given(self, key1: Key, keys_list: Sequence[Key]) -> Key:
        """The member of `keys_list` that is nearest to `key1`."""
        if not len(keys_list):
            raise EmptyQueryError("keys_list is empty. Pass at least one key.")
        return max(keys_list, key=lambda key: self.similarity(key1, key))

    def similar_by_key(self, key: Key, topn: Any = 10, restrict_vocab: int | None = None) -> Any:
        return self.most_similar([key], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_word(self, word: Key, topn: Any = 10, restrict_vocab: int | None = None) -> Any:
        return self.similar_by_key(word, topn, restrict_vocab)

    def similar_by_vector(
        self, vector: Any, topn: Any = 10, restrict_vocab: int | None = None
    ) -> Any:
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def _find_word_row(self, key: Key) -> int | None:
        row = self.key_to_index.get(key)
        if row is None and isinstance(key, int | np.integer) and 0 <= key < len(self):
            return int(key)  # gensim accepts a row index as a key.
        if row is None and (uncased_key := self._find_uncased_key(key, self.key_to_index)):
            return self.key_to_index[uncased_key]
        return row

    def _find_uncased_key(self, key: Key, index: Container[Key]) -> str | None:
        if self.lowercase_keys and isinstance(key, str):
            return find_uncased_key(key, index, self.index_to_key)
        return None

    def _find_row(self, key: Key) -> int | None:
        return self._find_word_row(key)

    def _get_stored_vector(self, key: Key) -> NDArray[Any]:
        return self._get_word_vector(self.get_index(key))

    def _get_word_vector(self, row: int) -> NDArray[Any]:
        return self.vectors[row]

    def _get_norms(self) -> Floats:
        self.fill_norms()
        assert self.norms is not None
        return self.norms

    def _resolve_operand(self, operand: Any, normalize: bool) -> NDArray[Any]:
        if isinstance(operand, KEY_TYPES):
            return self.get_vector(operand, normalize)
        return np.asarray(operand)

    def _collect_rows(self, operands: Iterable[Any]) -> set[int]:
        rows = (self._find_row(key) for key in operands if isinstance(key, KEY_TYPES))
        return {row for row in rows if row is not None}  # A subword vector has no row.

    def _list_neighbours(
        self, rows: NDArray[Any], scores: NDArray[Any], excluded_rows: set[int], topn: int
    ) -> Neighbours:
        keys, pairs = self.index_to_key, zip(rows.tolist(), scores.tolist(), strict=True)
        return [(keys[row], score) for row, score in pairs if row not in excluded_rows][:topn]

    def _validate_vectors(self, vectors: Any, max_ndim: int = 2) -> Floats:
        """A user's vector or rows as finite float32, of shape (dimension,) or (n, dimension)."""
        dimension = self.vectors.shape[1]
        try:
            values = as_float32(vectors)
        except (TypeError, ValueError):
            values = np.empty(0, np.float32)
        if values.shape[-1] != dimension or values.ndim > max_ndim or not np.isfinite(values).all():
            raise RetrofitError(
                f"Expected vectors of {dimension} finite numbers, not {vectors!r:.60}."
            )
        return values


def _list_operands(operands: Any) -> list[Any]:
    """A single key or vector becomes a list of one."""
    if isinstance(operands, KEY_TYPES) or (isinstance(operands, np.ndarray) and operands.ndim == 1):
        return [operands]
    return [] if operands is None else list(operands)


def _compute_cosine(first: NDArray[Any], second: NDArray[Any]) -> Any:
    norm_product = math.sqrt(float(first.dot(first)) * float(second.dot(second)))
    return first.dtype.type(first.dot(second) / norm_product if norm_product else 0)
