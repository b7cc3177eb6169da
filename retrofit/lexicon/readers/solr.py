"""Solr's and Elasticsearch's synonyms.txt: `a, b, c` and `a, b => c`.

The grammar is that of Lucene's SolrSynonymParser, plus non-ASCII commas and arrows, and the
`term|0.5` of Solr's DelimitedBoostTokenFilter.
"""

import re
from typing import NamedTuple

from retrofit.errors import RetrofitError
from retrofit.lexicon.builder import LexiconBuilder, parse_weight
from retrofit.lexicon.readers import word_lists
from retrofit.lexicon.readers.layout import (
    ARROWS,
    COMMAS,
    LayoutError,
    Row,
    create_layout_error,
    validate_rows,
)
from retrofit.lexicon.readers.source_file import SourceFile
from retrofit.lexicon.schema import Relation

MAX_RULE_LINKS = 1_000_000  # A group of n terms expands to n * (n - 1) links.

# A comma inside a number, as in 1,000, also occurs in word lists.
_DELIMITER = re.compile(rf"=>|[⇒⟹]|\D[{COMMAS}]|[{COMMAS}]\D")
_SIDE = re.compile(rf"((?:\\.|(?!{ARROWS}).)*+)({ARROWS})?")
_TERM = re.compile(rf"(?:\\.|[^{COMMAS}])++")
_BOOST = re.compile(r"((?:\\.|[^|])++)\|\s*+([\d.]++)")
_FOREIGN_SYNTAX = re.compile(r'\t|;\s|^"')


class _Rule(NamedTuple):
    heads: list[str]
    terms: dict[str, float]
    is_mapping: bool


def matches_format(source_file: SourceFile) -> bool:
    if source_file.suffix in (".csv", ".tsv") or word_lists.has_head_separators(source_file):
        return False
    lines = source_file.sample_lines
    return 2 * sum(bool(_DELIMITER.search(line)) for line in lines) >= max(1, len(lines))


def read(source_file: SourceFile, builder: LexiconBuilder) -> None:
    builder.check_link_limit(source_file.text.count(","))
    relation = source_file.resolve_relation()
    rules, link_count = [], 0
    for line_number, line in source_file.iter_lines():
        rule = _parse_rule(source_file, line_number, line, relation)
        rule_link_count = len(rule.heads) * (len(rule.terms) - (not rule.is_mapping))
        if rule_link_count > MAX_RULE_LINKS:
            raise RetrofitError(
                f"{source_file.format_location(line_number)}: the rule {line[:40]!r} expands to "
                f"{rule_link_count:,} links, and the limit is {MAX_RULE_LINKS:,}. "
                "Split it, or map its terms to one of them with =>."
            )
        link_count += rule_link_count
        builder.check_link_limit(link_count)
        rules.append(rule)
    _validate_sample(source_file)
    _add_rules(rules, relation, builder)


def _add_rules(rules: list[_Rule], relation: Relation, builder: LexiconBuilder) -> None:
    """Each group is a sense. As in Lucene, all mappings of a word are merged into one."""
    senses: list[tuple[str, dict[str, float]]] = []
    mappings: dict[str, dict[str, float]] = {}
    for heads, terms, is_mapping in rules:
        for head in heads:
            if not is_mapping:
                senses.append((head, terms))
            elif head in mappings:
                mappings[head].update(terms)
            else:
                mappings[head] = dict(terms)
                senses.append((head, mappings[head]))
    for head, terms in senses:
        other_terms = {term: weight for term, weight in terms.items() if term != head}
        builder.add_sense(head)
        builder.add_links(relation, other_terms, other_terms.values())


def _split_line(line: str) -> list[list[str]]:
    """Return the terms, still escaped, on each side of the arrows of `line`."""
    sides = []
    for match in _SIDE.finditer(line):
        sides.append(list(filter(None, map(str.strip, _TERM.findall(match[1])))))
        if not match[2]:
            break
    return sides


def _validate_sample(source_file: SourceFile) -> None:
    rows = []
    for line_number, line in source_file.numbered_sample:
        texts = [text for side in _split_line(line) for text in side]
        boosts = map(_BOOST.fullmatch, texts)
        terms = [boost[1] if boost else text for text, boost in zip(texts, boosts, strict=True)]
        rows.append(Row(line_number, [re.sub(r"\\(=>|.)", "_", term) for term in terms]))
    validate_rows(source_file, rows)


def _reject_ambiguous_syntax(
    source_file: SourceFile, line_number: int, line: str, texts: list[str]
) -> None:
    """Raise for a line that Lucene accepts, but whose author probably meant something else."""
    location = source_file.format_location(line_number)
    for text in filter(_FOREIGN_SYNTAX.search, texts):
        raise LayoutError(
            f"{location}: in {text[:60]!r}, separate the terms with commas, and use no quotes."
        )
    if texts and " #" in texts[-1]:
        raise LayoutError(
            f"{location}: {texts[-1][:60]!r} is one term in Solr, but may end in a comment. "
            "Move the comment to its own line, or write \\# for the character."
        )
    if texts == [line] and re.search(r"[\s:;=>/]", line):
        problem = "has no comma or =>, unlike the other lines"
        raise create_layout_error(source_file, line_number, line, problem)


def _parse_rule(source_file: SourceFile, line_number: int, line: str, relation: Relation) -> _Rule:
    location = source_file.format_location(line_number)
    sides = _split_line(line)
    if len(sides) > 2 or (len(sides) == 2 and not all(sides)):
        raise LayoutError(f"{location}: {line[:60]!r} needs one => with terms on both sides.")
    if not source_file.format:
        texts = [text for side in sides for text in side]
        _reject_ambiguous_syntax(source_file, line_number, line, texts)
    parsed_sides = [dict(_parse_term(text, location) for text in side) for side in sides]
    is_mapping, heads = len(sides) == 2, list(parsed_sides[0])
    if not is_mapping and relation is not Relation.SYNONYM:
        heads = heads[:1]  # The antonyms of a word are not antonyms of each other.
    return _Rule(heads, parsed_sides[-1], is_mapping)


def _parse_term(text: str, location: str) -> tuple[str, float]:
    boost = _BOOST.fullmatch(text)
    term, weight = (boost[1], parse_weight(boost[2], location)) if boost else (text, 1.0)
    return re.sub(r"\\(.)", r"\1", term).strip(), weight
