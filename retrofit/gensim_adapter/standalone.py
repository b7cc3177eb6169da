"""The attributes of gensim's KeyedVectors, for an environment without gensim."""

from typing import Any, NoReturn

import numpy as np

from retrofit.errors import MissingGensimError
from retrofit.gensim_adapter.mutation import MutableRows


class _GensimMethod:
    """A method of gensim's that has no implementation here. Calling it explains that."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise MissingGensimError(f"This call of {self._name}()")


class StandaloneKeyedVectors(MutableRows):
    def __init__(self, vector_size: int, *, dtype: Any = np.float32) -> None:
        self.vector_size = vector_size
        self.vectors = np.zeros((0, vector_size), dtype)
        self.index_to_key, self.key_to_index, self.expandos = [], {}, {}
        self.norms = self.mapfile_path = None
        self.next_index = 0

    def __str__(self) -> str:
        key_count = len(self.index_to_key)
        return f"{type(self).__name__}<vector_size={self.vector_size}, {key_count} keys>"

    add_lifecycle_event = _GensimMethod()
    add_vector = _GensimMethod()
    allocate_vecattrs = _GensimMethod()
    evaluate_word_analogies = _GensimMethod()
    evaluate_word_pairs = _GensimMethod()
    get_vecattr = _GensimMethod()
    init_sims = _GensimMethod()
    load = _GensimMethod()
    load_word2vec_format = _GensimMethod()
    log_accuracy = _GensimMethod()
    log_evaluate_word_pairs = _GensimMethod()
    relative_cosine_similarity = _GensimMethod()
    resize_vectors = _GensimMethod()
    save = _GensimMethod()
    save_word2vec_format = _GensimMethod()
    set_vecattr = _GensimMethod()
    similarity_unseen_docs = _GensimMethod()
    sort_by_descending_frequency = _GensimMethod()
    vectors_for_all = _GensimMethod()
    wmdistance = _GensimMethod()
    word_vec = _GensimMethod()
    words_closer_than = _GensimMethod()
