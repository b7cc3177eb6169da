"""Measures `classify_relation` and `compare_sentences` on a fitted table."""

import argparse
import csv
import json
import time
from pathlib import Path

import markdown
import numpy as np
from scipy.stats import spearmanr

import retrofit

SUPPORT_QUERIES = Path(__file__).parent / "data" / "support-queries.tsv"


def read_rows(path, delimiter="\t"):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def print_word_pairs(model, path):
    """An unknown word or the label "unrelated" counts as an error."""
    results = []
    for a, b, label, _ in read_rows(path):
        if a in model and b in model:
            predicted, probability = model.classify_relation(a, b)
            is_linked = bool(model.explain(a, b).links)
        else:
            predicted, probability, is_linked = "unrelated", 0, False
        is_correct = predicted == ("antonym" if label == "1" else "synonym")
        is_binary_correct = (predicted == "antonym") == (label == "1")
        results.append((is_linked, is_correct, is_binary_correct, probability))
    results = np.array(results)
    columns = "Pairs", "Count", "Exact label", "Antonym or not", "Mean probability"
    markdown.print_header("AntSynNet", *columns)
    for name, subset in {"All": results, "Not linked": results[results[:, 0] == 0]}.items():
        markdown.print_row(name, len(subset), *subset[:, 1:].mean(axis=0))


def score_semantoneg(model, path, parity):
    """The fraction of items whose paraphrase has a higher similarity than both distractors."""
    results = []
    for item in map(json.loads, path.read_text("utf-8").splitlines()):
        if item["idx"] % 2 == parity:
            comparisons = [model.compare_sentences(item["input"], b) for b in item["sentences"]]
            scores = [comparison.similarity for comparison in comparisons]
            results.append(scores.pop(item["label"]) > max(scores))
    return np.mean(results)


def score_sts(model, path):
    rows = read_rows(path, ",")
    scores = [model.compare_sentences(a, b).similarity for a, b, _ in rows]
    return spearmanr(scores, [float(row[2]) for row in rows]).statistic


def score_queries(model, queries, label):
    results = [model.compare_sentences(a, b) for a, b, kind in queries if kind == label]
    return np.mean([result.contradicts == (label == "opposite") for result in results])


def measure_throughput(model, queries, repeat_count=50):
    """Pairs per CPU second. Only words are cached, so repeats do the whole comparison."""
    start_time = time.process_time()
    for a, b, _ in queries * repeat_count:
        model.compare_sentences(a, b)
    return round(len(queries) * repeat_count / (time.process_time() - start_time))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a fitted .safetensors file")
    parser.add_argument("directory", type=Path, help="holds the three benchmark files")
    arguments = parser.parse_args()
    model, directory = retrofit.load(arguments.model), arguments.directory
    print_word_pairs(model, directory / "antsyn-val.tsv")

    markdown.print_header("Sentences", "Measure", "Result")
    for parity, name in enumerate(("even", "odd")):
        accuracy = score_semantoneg(model, directory / "SemAntoNeg_v1.0.json", parity)
        markdown.print_row(f"SemAntoNeg, {name} idx", accuracy)
    markdown.print_row("STS benchmark dev", score_sts(model, directory / "stsb-en-dev.csv"))
    queries = read_rows(SUPPORT_QUERIES)[1:]
    for label in "opposite", "paraphrase":
        markdown.print_row(f"Support queries: {label}", score_queries(model, queries, label))
    markdown.print_row("Pairs per CPU second", measure_throughput(model, queries))


if __name__ == "__main__":
    main()
