"""One handler per command. A handler only calls the library and prints."""

import operator
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from functools import reduce
from typing import Any

import orjson

from retrofit import storage
from retrofit.cli.comparison import run_compare
from retrofit.cli.synonyms import run_synonyms
from retrofit.cli.tagging import format_tagged_line, tag_lines
from retrofit.errors import RetrofitError
from retrofit.lexicon.bundled import DEFAULT_LEXICON
from retrofit.lexicon.lexicon import Lexicon
from retrofit.model.sense import Sense
from retrofit.model.table import EmbeddingTable
from retrofit.queries.senses import SenseQueries
from retrofit.storage.writing import select_writer, validate_destination
from retrofit.utils.formatting import escape_control_characters, format_table
from retrofit.utils.progress import configure_progress

_WRITE_OPTIONS = ("rows", "header", "unit", "spaces", "neighbours")
_FIT_OPTIONS = ("method", "seed", "workers", "pattern", "strength", "relations", "freeze", "epochs")
_SENSE_JSON_KEYS = ("key", "pos", "synonyms", "antonyms", "label", "prior", "id", "definition")
_NO_SENSES_LABEL = "(no senses in the lexicon)"
_TAGGING_BATCH_SIZE = 10_000


def run_command(arguments: Namespace) -> None:
    start_time = time.perf_counter()
    if getattr(arguments, "output", None) is not None:
        output_format = getattr(arguments, "output_format", None)
        validate_destination(arguments.output, _list_inputs(arguments), output_format)
    with configure_progress(False if arguments.quiet else None):
        summary = _HANDLERS[arguments.command](arguments)
    if summary and not arguments.quiet:
        print(f"{summary} in {time.perf_counter() - start_time:.1f} s")


def run_fit(arguments: Namespace) -> str:
    from retrofit.fitting.pipeline import FitPipeline
    from retrofit.numeric import parallel

    select_writer(arguments.output, **_get_write_options(arguments))
    pipeline = FitPipeline(**_get_options(arguments, *_FIT_OPTIONS) | dict(arguments.set or ()))
    lexicon = _load_lexicon(arguments) or Lexicon.load(DEFAULT_LEXICON)
    with parallel.limit_threads(pipeline.workers):
        source = _read_table(arguments, lexicon=lexicon)
    table = pipeline.fit(source, lexicon)
    storage.write(table, arguments.output, **_get_write_options(arguments))
    assert table.fit
    if arguments.unmatched:
        for name, words in (table.fit.report.unmatched or {}).items():
            for word in words:
                print(*map(escape_control_characters, (name, word)), sep="\t")
    return f"{table.fit.report}\nWrote {arguments.output}"


def run_evaluate(arguments: Namespace) -> None:
    from retrofit.evaluation import compare
    from retrofit.evaluation.scoring import load_benchmark

    benchmarks = arguments.benchmark and list(map(load_benchmark, arguments.benchmark))
    tables = {source: _read_table(arguments, source) for source in arguments.vectors}
    options = _get_options(arguments, "unknown")
    results = compare(tables, benchmarks, lexicon=_load_lexicon(arguments), **options)
    print(_format_json(results.to_dicts()) if arguments.json else results)


def run_similar(arguments: Namespace) -> None:
    results = _load_model(arguments).most_similar_batch(arguments.words, arguments.topn)
    neighbours_by_word = dict(zip(arguments.words, results, strict=True))
    if arguments.json:
        return print(_format_json(neighbours_by_word))
    rows = [
        (word, neighbour, f"{cosine:.3f}")
        for word, neighbours in neighbours_by_word.items()
        for neighbour, cosine in neighbours
    ]
    return print(format_table(rows))


def run_senses(arguments: Namespace) -> None:
    model = _load_model(arguments)
    senses_by_word = {word: model.describe_senses(word, arguments.topn) for word in arguments.words}
    if arguments.json:
        records = {
            word: [_sense_to_dict(sense, nearest=neighbours) for sense, neighbours in senses]
            for word, senses in senses_by_word.items()
        }
        return print(_format_json(records))
    rows = [("sense", "pos", "use", "nearest words", "description")]
    for word, senses in senses_by_word.items():
        rows += [
            (
                sense.key,
                sense.pos or "",
                f"{sense.prior:.0%}",
                ", ".join(nearest),
                sense.description,
            )
            for sense, nearest in senses
        ] or [(word, "", "", "", _NO_SENSES_LABEL)]
    return print(format_table(rows))


def run_disambiguate(arguments: Namespace) -> None:
    _validate_disambiguate_options(arguments)
    model = _load_model(arguments)
    if arguments.word is None:
        return _tag_standard_input(model, arguments)
    options = _get_options(arguments, "pos", "before", "after")
    ranking = model.disambiguate(arguments.word, " ".join(arguments.context), **options)
    if arguments.json:
        records = [_sense_to_dict(sense, probability=probability) for sense, probability in ranking]
        return print(_format_json(records))
    rows = [
        (sense.key, sense.pos or "", f"{probability:.0%}", sense.description)
        for sense, probability in ranking
    ]
    return print(format_table(rows or [(arguments.word, _NO_SENSES_LABEL)]))


def run_induce(arguments: Namespace) -> str:
    from retrofit.lexicon.writers import validate_output_path
    from retrofit.wsd.induction import induce_senses

    validate_output_path(arguments.output)
    options = _get_options(arguments, "seed", "workers")
    lexicon = induce_senses(_read_table(arguments), arguments.words or None, **options)
    lexicon.save(arguments.output)
    return f"Wrote {len(lexicon.senses):,} senses of {len(lexicon):,} words to {arguments.output}"


def run_convert(arguments: Namespace) -> str:
    select_writer(arguments.output, **_get_write_options(arguments))
    table = _read_table(arguments)
    storage.write(table, arguments.output, **_get_write_options(arguments))
    notes = "".join(f"Left out {count:,} {reason}\n" for reason, count in table.notes.items())
    return f"{notes}Wrote {arguments.output} from {len(table.keys):,} words"


def run_plot(arguments: Namespace) -> str:
    _load_model(arguments).plot(arguments.words, arguments.output, before=arguments.before)
    return f"Wrote {arguments.output}"


def _list_inputs(arguments: Namespace) -> list[str]:
    lexicon_sources = getattr(arguments, "lexicon", None) or ()
    return [arguments.vectors, *lexicon_sources, *getattr(arguments, "antonyms", {}).values()]


def _get_options(arguments: Namespace, *names: str) -> dict[str, Any]:
    """The options among `names` that the command line sets."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _get_write_options(arguments: Namespace) -> dict[str, Any]:
    return _get_options(arguments, *_WRITE_OPTIONS) | {"format": arguments.output_format}


def _read_table(
    arguments: Namespace, source: str | None = None, lexicon: Lexicon | None = None
) -> EmbeddingTable:
    options = _get_options(arguments, "limit", "format", "encoding")
    return storage.read(source or arguments.vectors, lexicon=lexicon, **options)


def _load_model(arguments: Namespace) -> SenseQueries:
    return SenseQueries.from_table(_read_table(arguments))


def _load_lexicon(arguments: Namespace) -> Lexicon | None:
    if not arguments.lexicon and not arguments.antonyms:
        return None
    flags = _get_options(
        arguments,
        "lexicon_format",
        "lexicon_encoding",
        "lexicon_pattern",
        "lexicon_relation",
        "language",
    )
    options = {name.removeprefix("lexicon_"): value for name, value in flags.items()}
    lexicons = (
        Lexicon.load(source, antonyms=arguments.antonyms.get(index), **options)
        for index, source in enumerate(arguments.lexicon or ["wordnet"])
    )
    return reduce(operator.or_, lexicons)


def _validate_disambiguate_options(arguments: Namespace) -> None:
    if arguments.word is None and (arguments.before or arguments.after):
        raise RetrofitError("--before and --after need a WORD. For standard input, use --document.")
    if arguments.word is not None and arguments.document:
        raise RetrofitError(
            "--document is for standard input. With a WORD, use --before or --after."
        )
    if arguments.word is None and arguments.probabilities and not arguments.json:
        raise RetrofitError("--probabilities needs --json.")


def _tag_standard_input(model: SenseQueries, arguments: Namespace) -> None:
    batch_size = 1 if sys.stdin.isatty() else _TAGGING_BATCH_SIZE
    for line in tag_lines(model, sys.stdin, arguments.document, batch_size):
        if arguments.json:
            print(_format_json(line if arguments.probabilities else [tag[:2] for tag in line]))
        else:
            print(format_tagged_line(line))


def _sense_to_dict(sense: Sense, **extra_fields: Any) -> dict[str, Any]:
    record = {key: getattr(sense, key) for key in _SENSE_JSON_KEYS} | extra_fields
    return record | {"description": sense.description, "wordnet_key": sense.wordnet_key}


def _format_json(value: object) -> str:
    return orjson.dumps(value).decode()


_HANDLERS: dict[str, Callable[[Namespace], str | None]] = {
    "fit": run_fit,
    "evaluate": run_evaluate,
    "similar": run_similar,
    "synonyms": run_synonyms,
    "senses": run_senses,
    "disambiguate": run_disambiguate,
    "compare": run_compare,
    "induce": run_induce,
    "convert": run_convert,
    "plot": run_plot,
}
