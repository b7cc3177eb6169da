"""Word sense induction by clustering nearest neighbours (Remus and Biemann 2018)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from retrofit.errors import RetrofitError, UnknownWordError
from retrofit.lexicon.lexicon import Lexicon
from retrofit.lexicon.schema import Links, Senses
from retrofit.model.keys import Key
from retrofit.model.table import EmbeddingTable
from retrofit.numeric import _search, parallel
from retrofit.numeric.arrays import Floats, Ints, as_object_array, enumerate_runs, mark_run_starts
from retrofit.numeric.nearest_neighbours import (
    QUERY_BLOCK_SIZE,
    NearestNeighbourIndex,
    drop_self_matches,
)
from retrofit.numeric.row_operations import as_float32
from retrofit.utils.validation import validate_integer, validate_number

_MIN_CLUSTER_SIZE = 3
_MAX_NEIGHBOURS = 1000


class _Clusters(NamedTuple):
    """The s clusters that become senses, and the concatenation of their t retained terms."""

    head_rows: Ints  # (s,)
    sizes: Ints  # (s,), before truncation to the retained terms.
    term_rows: Ints  # (t,)
    term_cosines: Floats  # (t,)


def induce_senses(
    table: EmbeddingTable,
    words: Iterable[Key] | None = None,
    *,
    neighbours: int = 200,
    links: int = 10,
    terms: int = 20,
    seed: int = 0,
    workers: int | None = None,
) -> Lexicon:
    """Return a lexicon with one sense for each cluster of the neighbours of each of `words`."""
    neighbour_count = min(validate_integer("neighbours", neighbours), len(table.keys) - 1)
    validate_number("neighbours", neighbour_count, 0, _MAX_NEIGHBOURS)
    link_count = min(validate_integer("links", links), neighbour_count - 1)
    max_term_count = validate_integer("terms", terms)
    rng = np.random.default_rng(validate_integer("seed", seed, 0))
    node_order = rng.permutation(neighbour_count).astype(np.int32)
    head_rows = _look_up_rows(table, words)
    with parallel.limit_threads(workers):
        vectors = as_float32(table.vectors)
        index = NearestNeighbourIndex(vectors, table.compute_finite_norms())

        def process_block(block: slice) -> _Clusters:
            query_rows = head_rows[block]
            rows, cosines = index.search_block(vectors[query_rows], neighbour_count + 1)
            cosines = drop_self_matches(rows, query_rows, cosines)
            rows = drop_self_matches(rows, query_rows)
            labels = np.empty(rows.shape, np.int32)
            _search.cluster_groups(
                vectors, index.inverse_norms, rows, link_count, node_order, labels
            )
            return _select_clusters(query_rows, rows, cosines, labels, max_term_count)

        query_count = len(head_rows) if neighbour_count >= _MIN_CLUSTER_SIZE else 0
        block_results = list(
            parallel.map_blocks(process_block, query_count, QUERY_BLOCK_SIZE, "Inducing senses")
        )
    if not any(len(clusters.sizes) for clusters in block_results):
        raise RetrofitError(
            f"Found no senses in {table.name} with neighbours={neighbours}. "
            f"A sense needs a cluster of at least {_MIN_CLUSTER_SIZE} neighbours."
        )
    clusters = _Clusters(*map(np.concatenate, zip(*block_results, strict=True)))
    return _build_lexicon(table, clusters, max_term_count)


def _look_up_rows(table: EmbeddingTable, words: Iterable[Key] | None) -> Ints:
    """Return the sorted unique int32 rows of `words`, by default all rows."""
    if words is None:
        return np.arange(len(table.keys), dtype=np.int32)
    keys = [words] if isinstance(words, str) else list(words)
    for key in keys:
        if key not in table.index:
            raise UnknownWordError.for_key(key)
    return np.unique(np.array([table.index[key] for key in keys], np.int32))


def _select_clusters(
    head_rows: Ints, neighbour_rows: Ints, cosines: Floats, labels: Ints, max_term_count: int
) -> _Clusters:
    """Order the clusters by headword and descending size, and truncate each to its nearest terms.

    `head_rows` has shape (q,). The other arrays have shape (q, k), by descending cosine.
    """
    width = neighbour_rows.shape[1]
    members = np.flatnonzero(cosines > 0)
    query_indices, member_labels = members // width, labels.flat[members]
    cluster_ids = query_indices * width + member_labels
    sizes = np.bincount(cluster_ids)[cluster_ids]
    sort_keys = (query_indices * width + width - sizes) * width + member_labels
    order = np.argsort(sort_keys, kind="stable")
    ranks = enumerate_runs(cluster_ids[order])
    order = order[(sizes[order] >= _MIN_CLUSTER_SIZE) & (ranks < max_term_count)]
    cluster_starts = order[mark_run_starts(cluster_ids[order])]
    return _Clusters(
        head_rows=head_rows[query_indices[cluster_starts]],
        sizes=sizes[cluster_starts],
        term_rows=neighbour_rows.flat[members[order]],
        term_cosines=cosines.flat[members[order]],
    )


def _build_lexicon(table: EmbeddingTable, clusters: _Clusters, max_term_count: int) -> Lexicon:
    sense_count, link_count = len(clusters.sizes), len(clusters.term_rows)
    null_column = as_object_array([None] * sense_count)
    senses = Senses(
        head=clusters.head_rows,
        pos=np.zeros(sense_count, np.uint8),
        frequency=clusters.sizes.astype(np.float32),
        incidental=np.zeros(sense_count, bool),
        layer=np.zeros(sense_count, np.int32),
        id=null_column,
        definition=null_column,
    )
    term_counts = np.minimum(clusters.sizes, max_term_count)
    links = Links(
        sense=np.arange(sense_count, dtype=np.int32).repeat(term_counts),
        term=clusters.term_rows,
        relation=np.zeros(link_count, np.uint8),
        weight=np.clip(clusters.term_cosines.round(2), 0.01, 1),
        target=np.full(link_count, -1, np.int32),
    )
    return Lexicon(list(map(str, table.keys)), senses, links, name="induced").drop_unused_words()
