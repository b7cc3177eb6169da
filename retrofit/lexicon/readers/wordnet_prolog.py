"""WordNet's Prolog file wn_s.pl, which Lucene and Elasticsearch also accept as a synonym file.

Each line is s(synset_id,w_num,'word',ss_type,sense_number,tag_count). See prologdb(5WN).
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.readers.synsets import (
    Synset,
    add_sense,
    check_synset_sizes,
    is_name_or_function_word,
)
from retrofit.lexicon.readers.wordnet import ADJECTIVE_MARKER
from retrofit.linguistics.parts_of_speech import parse_pos_tag

# The other operators match too, so that wn_hyp.pl and its like get a specific error.
_FACT_START = re.compile(r"s\(\s*\d+\s*,|[a-z]{1,4}\(\d{9},")
_SENSE_FACT = re.compile(
    r"""s\( \s* (?P<synset_id>\d+) \s*,\s* \d+ \s*,\s* '(?P<word>(?:[^'\\]|''|\\.)*+)'
    \s*,\s* (?P<pos>[nvasr]) \s*,\s* (?P<number>\d{1,9}) \s* (?:,\s* (?P<count>\d{1,9}) \s*)?
    \) \s*\. \s* (?:[%\#].*)?""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"['\\](.)")  # A doubled quote, or a backslash and the character.


class _SenseFact(NamedTuple):
    pos_order: int
    sense_number: int
    synset_id: str
    word: str
    tag_count: int


def _iter_clauses(source_file: SourceFile) -> Iterator[tuple[int, str]]:
    """Yield (line number, line), without comments and directives."""
    lines = source_file.iter_lines()
    return ((number, line) for number, line in lines if not line.startswith(("%", ":-")))


def matches_format(source_file: SourceFile) -> bool:
    _, first_clause = next(_iter_clauses(source_file), (0, ""))
    return bool(_FACT_START.match(first_clause))


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    synsets: dict[str, Synset] = {}
    facts = []
    for line_number, line in _iter_clauses(source_file):
        if not (match := _SENSE_FACT.fullmatch(line)):
            raise RetrofitError(
                f"{source_file.format_location(line_number)}: {line[:60]!r} is not a sense in "
                "WordNet's Prolog format. Pass wn_s.pl, whose lines are like "
                "s(100000011,1,'sofa',n,1,0)."
            )
        synset_id, pos = match["synset_id"], parse_pos_tag(match["pos"])
        word = ADJECTIVE_MARKER.sub("", _ESCAPE.sub(r"\1", match["word"])).replace("_", " ")
        synsets.setdefault(synset_id, Synset([], pos, None, [], synset_id)).words.append(word)
        pos_order, tag_count = "nvar".index(str(pos)), int(match["count"] or 0)
        facts.append(_SenseFact(pos_order, int(match["number"]), synset_id, word, tag_count))
    check_synset_sizes(builder, synsets)
    # Only Princeton's file has corpus counts. In a user's file, a name such as "TV" must be fitted.
    is_princeton = any(fact.tag_count for fact in facts)
    for fact in sorted(facts, key=lambda fact: (fact.pos_order, fact.sense_number)):
        incidental = is_princeton and is_name_or_function_word(fact.word)
        add_sense(builder, synsets, fact.synset_id, fact.word, fact.tag_count, incidental)
