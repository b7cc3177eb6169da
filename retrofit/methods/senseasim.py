"""senseasim (Remus and Biemann 2018)."""

from collections.abc import Iterable

import numpy as np

from retrofit.lexicon.schema import Relation
from retrofit.methods.interface import MethodInput, MethodResult, require_links
from retrofit.methods.link_selection import select_nonzero_links
from retrofit.numeric.arrays import enumerate_runs, mark_run_starts
from retrofit.numeric.csr_matrix import CsrMatrix
from retrofit.numeric.row_operations import gather_rows
from retrofit.utils import validation


def fit_senseasim(
    method_input: MethodInput,
    *,
    head_weight: float = 0.5,
    terms: int = 5,
    relations: Iterable[str] = ("synonym", "similar", "broader"),
) -> MethodResult:
    """Blend each sense's headword with the mean of its first `terms` terms. Words are unchanged."""
    head_weight = validation.validate_number("head_weight", head_weight, 0, 1)
    max_term_count = validation.validate_integer("terms", terms)
    alignment, link_columns = method_input.alignment, method_input.alignment.lexicon.links
    links = select_nonzero_links(alignment, Relation.parse_names(relations), incidental=True)
    links = require_links(links[alignment.get_link_signs(links) > 0], "synonyms")
    links = links[np.lexsort((link_columns.relation[links], link_columns.sense[links]))]
    links = links[enumerate_runs(link_columns.sense[links]) < max_term_count]

    is_first_link = mark_run_starts(link_columns.sense[links])
    senses = link_columns.sense[links][is_first_link]
    sense_indices = np.cumsum(is_first_link) - 1
    weights = (1 - head_weight) / np.bincount(sense_indices)[sense_indices]
    term_matrix = CsrMatrix.from_coo(
        sense_indices, alignment.term_rows[links], weights, len(senses)
    )
    vectors = method_input.copy_to_output()
    head_vectors = gather_rows(vectors, alignment.sense_rows[senses])
    head_vectors *= head_weight
    return MethodResult(vectors, links, senses, term_matrix.multiply(vectors, head_vectors))
