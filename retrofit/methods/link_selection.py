"""Selects the links that a method trains on."""

from collections.abc import Iterable

from retrofit.lexicon.schema import Relation
from retrofit.model.alignment import Alignment
from retrofit.numeric.arrays import Ints


def select_nonzero_links(
    alignment: Alignment, relations: Iterable[Relation], *, incidental: bool = False
) -> Ints:
    """Return the link indices of `Alignment.select_links`, without the links of weight 0."""
    links = alignment.select_links(relations, incidental=incidental)
    return links[alignment.lexicon.links.weight[links] > 0]
