"""The `retrofit synonyms` command."""

import sys
from argparse import Namespace

import orjson

from retrofit import storage
from retrofit.errors import RetrofitError
from retrofit.queries.synonyms import DEFAULT_MIN_SCORE, SynonymQueries
from retrofit.storage.writing import validate_destination
from retrofit.utils.formatting import format_table

_DEFAULT_TOPN = 10
_LISTING_OPTIONS = {
    "list_antonyms": "--antonyms",
    "context": "--context",
    "pos": "--pos",
    "topn": "--topn",
}


def run_synonyms(arguments: Namespace) -> str | None:
    _validate_options(arguments)
    words = None if arguments.all else arguments.words or _read_words(arguments)
    model = SynonymQueries.from_table(storage.read(arguments.vectors))
    if arguments.output is not None:
        return _export_rules(model, words, arguments)
    topn = _DEFAULT_TOPN if arguments.topn is None else arguments.topn
    results = {
        word: model.find_antonyms(word, topn, pos=arguments.pos)
        if arguments.list_antonyms
        else model.find_synonyms(word, topn, pos=arguments.pos, context=arguments.context)
        for word in words or ()
    }
    if arguments.json:
        print(orjson.dumps(results).decode())
        return None
    rows = []
    for word, terms in results.items():
        rows += [(word, term, f"{score:.2f}") for term, score in terms] or [(word, "(none)", "")]
    print(format_table(rows))
    return None


def _export_rules(
    model: SynonymQueries, words: list[str] | None, arguments: Namespace
) -> str | None:
    min_score = DEFAULT_MIN_SCORE if arguments.min_score is None else arguments.min_score
    rules = model.export_synonyms(arguments.output, words, min_score=min_score)
    if arguments.json:
        print(orjson.dumps(rules).decode())
        return None
    scope = f" for {len(set(words)):,} words" if words else ""
    return f"Wrote {len(rules):,} rules{scope} to {arguments.output}"


def _read_words(arguments: Namespace) -> list[str]:
    """One word or phrase for each line of standard input."""
    if arguments.output is not None:
        validate_destination(arguments.output, ["/dev/stdin"])  # As in `-o words.txt < words.txt`.
    words = [word for line in sys.stdin if (word := line.removeprefix("\ufeff").strip())]
    if not words:
        raise RetrofitError("Pass a WORD, or one word for each line of standard input.")
    return words


def _validate_options(arguments: Namespace) -> None:
    if arguments.output is None and (arguments.all or arguments.min_score is not None):
        raise RetrofitError("--all and --min-score need -o FILE.")
    if arguments.all and arguments.words:
        raise RetrofitError("Pass either WORD or --all, not both.")
    if arguments.list_antonyms and arguments.context is not None:
        raise RetrofitError("--antonyms takes no --context. Pass a sense key such as light#2.")
    for name, option in _LISTING_OPTIONS.items():
        if arguments.output is not None and getattr(arguments, name) is not None:
            raise RetrofitError(f"-o writes search synonyms, and takes no {option}.")
