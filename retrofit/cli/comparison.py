"""The handler of `retrofit compare`."""

import sys
from argparse import Namespace
from collections.abc import Iterable

import orjson

from retrofit import storage
from retrofit.applications.sentence_comparison import SentenceComparison
from retrofit.errors import RetrofitError
from retrofit.queries.relations import RelationQueries
from retrofit.utils.formatting import escape_control_characters


def run_compare(arguments: Namespace) -> None:
    if arguments.a is not None and arguments.b is None:
        raise RetrofitError("B is missing. Pass two sentences, or none to read standard input.")
    model = RelationQueries.from_table(storage.read(arguments.vectors))
    if arguments.a is None:
        _compare_lines(model, sys.stdin, arguments.json)
    else:
        _print_comparison(model.compare_sentences(arguments.a, arguments.b), arguments.json)


def _compare_lines(model: RelationQueries, lines: Iterable[str], is_json: bool) -> None:
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        sentences = line.strip().split("\t")
        try:
            if len(sentences) != 2:
                raise RetrofitError(f"expected two tab-separated sentences: {line.strip()!r:.60}.")
            comparison = model.compare_sentences(*sentences)
        except RetrofitError as error:
            raise RetrofitError(f"Standard input, line {line_number}: {error}") from None
        _print_comparison(comparison, is_json)


def _print_comparison(comparison: SentenceComparison, is_json: bool) -> None:
    if is_json:
        line = orjson.dumps(comparison).decode()
    else:
        conflicts = ", ".join(" / ".join(filter(None, pair)) for pair in comparison.conflicts)
        verdict = "contradiction" if comparison.contradicts else "no contradiction"
        line = f"{comparison.similarity:.3f}\t{verdict}\t{escape_control_characters(conflicts)}"
    print(line, flush=True)  # A caller may wait for this line before it writes the next pair.
