"""A KeyedVectors whose matrix is verified on first access."""

from typing import Any

from gensim.models.keyedvectors import KeyedVectors

from retrofit.utils.lazy_attributes import LazyAttribute, load_attribute


class LazyKeyedVectors(KeyedVectors):
    """An unfitted table from a native file. It is pickled as a plain KeyedVectors."""

    vectors = LazyAttribute()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self._convert_to_base_class()
        KeyedVectors.save(self, *args, **kwargs)

    def __reduce_ex__(self, protocol: Any) -> Any:
        self._convert_to_base_class()
        return KeyedVectors.__reduce_ex__(self, protocol)

    def _convert_to_base_class(self) -> None:
        load_attribute(self, "vectors")
        self.__class__ = KeyedVectors
