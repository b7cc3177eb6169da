"""Measures the default fit: word similarity, analogies and the model-labelled lists."""

import argparse
from pathlib import Path

import labelled_lists
import markdown
import numpy as np
import side_effects
from labelled_lists import ALL_ROWS, REPORT_ROWS

import retrofit
from retrofit import Lexicon
from retrofit.evaluation.benchmarks import Benchmark

FILES = {
    "SimLex-999": "SimLex-999.txt",
    "SimVerb test": "SimVerb-3000-test.txt",
    "MEN test": "MEN_dataset_lemma_form.test",
    "Rare Words": "rw.txt",
}


def print_similarity(tables, benchmarks):
    markdown.print_header("Word similarity", "Vectors", *benchmarks)
    for name, table in tables.items():
        results = (retrofit.evaluate(table, benchmark) for benchmark in benchmarks.values())
        markdown.print_row(name, *(result.score("cosine").spearman for result in results))


def print_analogies(tables):
    markdown.print_header("Analogies", "Section", *tables)
    for name, questions in side_effects.read_analogy_sections().items():
        if name == "family" or name.startswith("gram"):
            scores = (labelled_lists.score_analogies(table, questions) for table in tables.values())
            markdown.print_row(name, *(float(score.mean()) for score in scores))


def print_lists(tables, glossary_model):
    english = Lexicon.load("english")

    def is_listed(word, other):
        return any(other in sense.get("antonyms", ()) for sense in english.get(word, ()))

    markdown.print_header("Model-labelled lists", "Check", "Rows", "Items", *tables)
    for label, rows in ("even", REPORT_ROWS), ("all", ALL_ROWS):
        opposites = labelled_lists.read_list("unlisted-opposites", rows)
        opposites = [(a, b) for a, b in opposites if not (is_listed(a, b) or is_listed(b, a))]
        lookalikes = labelled_lists.read_list("false-opposites", rows)
        checks = {
            "Modern meaning nearer": [
                labelled_lists.compute_modern_margins(table, rows) > 0 for table in tables.values()
            ],
            "Unlisted opposites below 0.3": [
                labelled_lists.compute_cosines(table, opposites) < 0.3 for table in tables.values()
            ],
            "Mean cosine of false opposites": [
                labelled_lists.compute_cosines(table, lookalikes) for table in tables.values()
            ],
        }
        for name, results in checks.items():
            markdown.print_row(name, label, len(results[0]), *(float(np.mean(r)) for r in results))
    cosines = labelled_lists.compute_cosines(glossary_model, labelled_lists.read_list("glossary"))
    markdown.print_row(
        "Glossary links above 0.4", "all", len(cosines), "", float(np.mean(cosines > 0.4))
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors")
    parser.add_argument("benchmarks", type=Path, help=f"has {', '.join(FILES.values())}")
    arguments = parser.parse_args()
    table, english = retrofit.load(arguments.vectors), Lexicon.load("english")
    benchmarks = {name: Benchmark.load(arguments.benchmarks / file) for name, file in FILES.items()}
    pairs = (
        benchmarks["SimLex-999"].pairs
        + Benchmark.load(arguments.benchmarks / "SimVerb-3500.txt").pairs
    )
    held_out = english.without(occurrence.word for pair in pairs for occurrence in pair)
    tables = {"Input": table, "Default fit": retrofit.fit(table)}
    print_similarity(
        tables | {"Without the words of SimLex and SimVerb": retrofit.fit(table, held_out)},
        benchmarks,
    )
    print_analogies(tables)
    glossary = {word: [synonym] for word, synonym in labelled_lists.read_list("glossary")}
    print_lists(tables, retrofit.fit(table, english | glossary))
