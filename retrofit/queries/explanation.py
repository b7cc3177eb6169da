"""The cosine of two words before and after a fit, and the lexicon links between them."""

from dataclasses import dataclass

import numpy as np

from retrofit.lexicon.schema import Relation
from retrofit.model.fit_result import FitResult
from retrofit.model.keys import format_sense_key

_MAX_PRINTED_TERMS = 8


@dataclass(frozen=True)
class Link:
    sense: str  # the key of the sense that lists the term
    relation: str
    term: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    words: tuple[str, str]
    before: float | None  # the input cosine; None if either vector was set after the fit
    after: float
    links: list[Link]  # from either word to the other
    shared: list[str]  # terms that both words link to

    def __str__(self) -> str:
        before = "unknown" if self.before is None else f"{self.before:.2f}"
        lines = [f"{' / '.join(self.words)}: cosine {before} before, {self.after:.2f} after"]
        lines += [f"  {link.sense} has the {link.relation} {link.term}" for link in self.links]
        if not self.links:
            lines.append("  No link joins them.")
        if self.shared:
            ellipsis = ", ..." if len(self.shared) > _MAX_PRINTED_TERMS else ""
            lines.append(f"  Both link to: {', '.join(self.shared[:_MAX_PRINTED_TERMS])}{ellipsis}")
        return "\n".join(lines)


def explain_pair(
    fit: FitResult, words: tuple[str, str], rows: tuple[int, int], fitted_cosine: float
) -> Explanation:
    lexicon = fit.lexicon
    heads = lexicon.senses.head
    links = []
    terms_by_row: dict[int, dict[str, None]] = {row: {} for row in rows}  # ordered sets
    for row, other_row in rows, rows[::-1]:
        prefixes = {
            fit.senses[index]: fit.key_prefixes[index] for index in fit.get_sense_range(row)
        }
        for sense in np.flatnonzero(fit.rows[heads] == row).tolist():
            prefix = prefixes.get(sense, lexicon.words[heads[sense]])  # A sense may have no vector.
            sense_key = format_sense_key(prefix, sense - lexicon.sense_indptr[heads[sense]])
            for relation, term_weights in lexicon.get_terms(sense).items():
                for term, weight in term_weights.items():
                    if fit.rows[lexicon.word_index[term]] == other_row:
                        links.append(Link(sense_key, relation.label, term, weight))
                    elif relation < Relation.ANTONYM:
                        terms_by_row[row][term] = None
    has_input_vectors = fit.input_rows[list(rows)].min() >= 0
    return Explanation(
        words,
        before=fit.compute_input_cosine(*rows) if has_input_vectors else None,
        after=fitted_cosine,
        links=links,
        shared=[term for term in terms_by_row[rows[0]] if term in terms_by_row[rows[1]]],
    )
