"""Prints the measurements of docs/performance.md. Needs 16 GB of memory and 25 GB of disk."""

import argparse
import operator
import os
import tempfile
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

# Unset before BLAS loads, so that it detects the CPU.
for variable in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
    os.environ.pop(variable, None)

# ruff: noqa: E402
import kernels
import markdown
import numpy as np
import operations
import timing
from gensim.models import KeyedVectors

import retrofit
from retrofit import Lexicon
from retrofit.lexicon import bundled
from retrofit.lexicon.lexicon import _load_bundled
from retrofit.methods.registry import METHODS

GROUPS = {
    "fits": operations.OperationSuite.time_fits,
    "files": operations.OperationSuite.time_files,
    "queries": operations.OperationSuite.time_queries,
    "commands": operations.OperationSuite.time_commands,
}
SECTIONS = ["kernels", "text", "small", "full", "tiled", "scaling"]


def build_tiled_input(source: str, copy_count: int) -> tuple[KeyedVectors, Lexicon]:
    """Repeat a table's first 200,000 rows and WordNet, with a distinct key prefix in each copy."""
    base_table, wordnet = retrofit.load(source, limit=200_000), Lexicon.load("wordnet")
    prefixes = ["", *(f"{index}q" for index in range(1, copy_count))]
    table = KeyedVectors(base_table.vector_size)
    table.index_to_key = [prefix + word for prefix in prefixes for word in base_table.index_to_key]
    table.key_to_index = {word: row for row, word in enumerate(table.index_to_key)}
    table.vectors = np.tile(base_table.vectors, (copy_count, 1))
    lexicons = (
        replace(wordnet, words=[prefix + word for word in wordnet.words]) for prefix in prefixes
    )
    return table, reduce(operator.or_, lexicons)


def time_scaling(source: str) -> None:
    columns = "200,000 rows", "Ten times the rows and links", "Ratio", "Memory beyond the output"
    markdown.print_header("Scaling", "Method", *columns)
    inputs = build_tiled_input(source, 1), build_tiled_input(source, 10)
    output_sizes = []

    def run_fit(table: KeyedVectors, lexicon: Lexicon, method: str) -> object:
        model = retrofit.fit(table, lexicon, method=method)
        output_sizes.append(model.vectors.nbytes + model.fit.sense_vectors.nbytes)
        return model

    for method in METHODS:
        output_sizes.clear()
        small, large = timing.measure_best(*(partial(run_fit, *pair, method) for pair in inputs))
        markdown.print_row(
            f"`{method}`",
            f"{small.seconds:.1f} s",
            f"{large.seconds:.1f} s",
            f"{large.seconds / small.seconds:.1f}x",
            f"{large.megabytes - max(output_sizes) / 1e6:,.0f} MB",
        )


def time_kernels(source: str, synonyms_path: str, antonyms_path: str) -> None:
    table = retrofit.load(source)
    kernels.benchmark_sampling(table, Lexicon.load(synonyms_path, antonyms=antonyms_path))
    kernels.benchmark_graph_updates(table, Lexicon.load("wordnet"))

    def fit_without_cache() -> object:
        bundled.load_wordnet.cache_clear()
        _load_bundled.cache_clear()
        return retrofit.fit(table)

    name = "`contrast`, whole fit, loading WordNet"
    timing.compare_calls(name, fit_without_cache, "product", operations.create_product_call(table))


def run_section(section: str, arguments: argparse.Namespace, directory: Path) -> None:
    if section == "scaling":
        time_scaling(arguments.vectors)
        return
    timing.print_header(section.title())
    if section == "kernels":
        time_kernels(arguments.vectors, *arguments.thesaurus)
    elif section == "text":
        table = retrofit.load(arguments.text)
        operations.OperationSuite(table, Lexicon.load("wordnet"), directory).time_files()
        operations.time_text_to_text_fit(arguments.text, directory)
        operations.time_induction(table)
    else:
        if section == "tiled":
            table, lexicon = build_tiled_input(arguments.vectors, 10)
        else:
            table = retrofit.load(arguments.vectors, limit=5000 if section == "small" else None)
            lexicon = Lexicon.load("wordnet")
        suite = operations.OperationSuite(table, lexicon, directory)
        for group in arguments.groups:
            GROUPS[group](suite)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="a table of 200,000 rows or more, in order of frequency")
    parser.add_argument("text", type=Path, help="a smaller table, as word2vec text")
    parser.add_argument("--thesaurus", nargs=2, required=True, metavar=("SYNONYMS", "ANTONYMS"))
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    arguments = parser.parse_args()
    for section in arguments.only:
        with tempfile.TemporaryDirectory() as temporary_directory:
            run_section(section, arguments, Path(temporary_directory))
