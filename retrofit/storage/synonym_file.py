"""Writes synonym rules in the format of Lucene's SolrSynonymParser."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from retrofit.utils.files import open_output

_SYNTAX_CHARACTER = re.compile(r"[\\,=#]")


def write_synonym_rules(path: Path, rules: Mapping[str, Sequence[str]]) -> None:
    """Write `word => word, synonym, ...` for each word.

    Unlike a comma-separated group, such a rule does not make the synonyms match each other.
    """
    with open_output(path) as stream:
        for word, synonyms in rules.items():
            terms = [_escape_term(term) for term in (word, *synonyms)]
            stream.write(f"{terms[0]} => {', '.join(terms)}\n".encode())


def _escape_term(term: str) -> str:
    """The format has no escape for a line break, so each run of whitespace becomes a space."""
    return _SYNTAX_CHARACTER.sub(r"\\\g<0>", " ".join(term.split()))
