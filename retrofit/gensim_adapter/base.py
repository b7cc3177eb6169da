"""Selects the base class of SenseVectors: a real KeyedVectors wherever gensim is installed."""

from typing import TYPE_CHECKING

from retrofit.gensim_adapter.io import HAS_GENSIM

if TYPE_CHECKING or HAS_GENSIM:
    from retrofit.gensim_adapter.keyed_vectors import SafeKeyedVectors as KeyedVectorsBase
else:
    from retrofit.gensim_adapter.standalone import StandaloneKeyedVectors as KeyedVectorsBase

__all__ = ["KeyedVectorsBase"]
