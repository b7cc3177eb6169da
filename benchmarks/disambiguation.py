"""Prints the figures of "Senses" in docs/evaluation.md, and the speed of disambiguation."""

import argparse
import csv
import random
from itertools import batched, chain, islice
from pathlib import Path

import markdown
import numpy as np
import timing

import retrofit
from retrofit import SenseVectors
from retrofit.errors import UnknownWordError
from retrofit.evaluation.benchmarks import Benchmark
from retrofit.evaluation.sense_benchmarks import SenseBenchmark, read_sense_benchmark
from retrofit.evaluation.statistics import compute_spearman, round_unit_cosines
from retrofit.lexicon.bundled import get_sense_key, resolve_sense_key
from retrofit.numeric.row_operations import normalize_rows

SCWS_SUBSETS = {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}
BIN_COUNT = 10


def print_calibration(model: SenseVectors, benchmark: SenseBenchmark) -> None:
    """Compare the best sense's probability with its accuracy, on the ambiguous instances."""
    tags = []
    for document in benchmark.documents:
        texts, lemmas, pos = (
            [[getattr(token, field) for token in tokens] for tokens in document]
            for field in ("text", "lemma", "pos")
        )
        options = {"document": True, "phrases": False, "probabilities": True}
        tags += chain.from_iterable(model.tag(texts, lemmas=lemmas, pos=pos, **options))
    records = [
        (tag[1], model.sense(tag[0]).wordnet_key in instance.gold_keys)
        for instance in benchmark.instances
        if (tag := tags[instance.token_index]) and tag[1] < 1
    ]
    probabilities, is_correct = np.array(records).T
    bins = (probabilities * BIN_COUNT).astype(int)
    title = f"Calibration on {benchmark.name}, with neighbouring sentences"
    markdown.print_header(title, "Bin", "Instances", "Mean probability", "Accuracy")
    for index in np.unique(bins):
        mask = bins == index
        label = f"{index / BIN_COUNT:.1f} to {(index + 1) / BIN_COUNT:.1f}"
        markdown.print_row(label, mask.sum(), probabilities[mask].mean(), is_correct[mask].mean())
    error = np.abs(np.bincount(bins, probabilities - is_correct)).sum() / len(bins)
    print(f"\nExpected calibration error: {error:.3f}")


def predict_synset(model: SenseVectors, word: str, sentence: str, pos: str | None) -> str | None:
    try:
        ranking = model.disambiguate(word, sentence, pos)
    except UnknownWordError:
        return None
    return ranking[0][0].id if ranking else None


def print_homonym_accuracy(model: SenseVectors, path: Path) -> None:
    records = []
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            word, pos, synsets = row["word"], row["pos"], row["synsets"].split()
            gold_keys = {get_sense_key(word, synset) for synset in synsets}
            if None in gold_keys:
                raise SystemExit(f"{path}: {synsets} are not all synsets of {word!r}.")
            is_first = resolve_sense_key(word, f"{word}.{pos}.01") in gold_keys
            predictions = (predict_synset(model, word, row["sentence"], tag) for tag in (pos, None))
            records.append([is_first, *(synset in synsets for synset in predictions)])
    outcomes = np.array(records)
    is_first = outcomes[:, 0]
    columns = "Gold sense", "Sentences", "With part of speech", "Without"
    markdown.print_header(f"Accuracy on {path}", *columns)
    subsets = {"any": outcomes, "first": outcomes[is_first], "later": outcomes[~is_first]}
    for name, rows in subsets.items():
        if len(rows):
            markdown.print_row(name, len(rows), *rows[:, 1:].mean(axis=0))


def print_context_similarity(model: SenseVectors, path: Path) -> None:
    scws = Benchmark.load(path)
    occurrences = [occurrence for pair in scws.pairs for occurrence in pair]
    shuffled_occurrences = random.Random(0).sample(occurrences, len(occurrences))
    markdown.print_header("SCWS", "Contexts", "Ids", "Pairs", "Spearman")
    for name, context_sources in ("true", occurrences), ("shuffled", shuffled_occurrences):
        queries = []
        for occurrence, source in zip(occurrences, context_sources, strict=True):
            context = list(source.context)
            context[source.position] = occurrence.word
            queries.append((occurrence.word, context))
        similarities = np.full(len(scws.pairs), np.nan)
        for index, (first, second) in enumerate(batched(queries, 2, strict=True)):
            if first[0] in model and second[0] in model:
                similarities[index] = model.context_similarity(*first, *second)
        for subset, rows in SCWS_SUBSETS.items():
            is_covered = ~np.isnan(similarities[rows])
            predictions = round_unit_cosines(similarities[rows][is_covered])
            rho = compute_spearman(predictions, scws.gold[rows][is_covered])
            markdown.print_row(name, subset, is_covered.sum(), rho)


def print_mean_sense_cosine(model: SenseVectors) -> None:
    sense_lists = (senses for word in model.index_to_key if len(senses := model.senses(word)) > 1)
    mean_cosines = []
    for senses in islice(sense_lists, 1000):
        unit_vectors = normalize_rows(np.array([sense.vector for sense in senses]))
        cosines = unit_vectors @ unit_vectors.T
        mean_cosines.append(cosines[np.triu_indices(len(senses), 1)].mean())
    description = "Mean cosine between the senses of the first 1,000 polysemous words"
    print(f"\n{description}: {np.mean(mean_cosines):.2f}")


def print_tagging_speed(model: SenseVectors, benchmark: SenseBenchmark, has_lesk: bool) -> None:
    """`model` must not have disambiguated yet, so that its first call is cold."""
    sentences = [[token.text for token in tokens] for tokens in chain(*benchmark.documents)]
    word_count = sum(map(len, sentences))
    calls = {"tag": lambda: model.tag(sentences)}
    if has_lesk:
        from nltk.wsd import lesk

        calls["NLTK's lesk"] = lambda: [lesk(words, word) for words in sentences for word in words]
    columns = "Tagger", "First call, s", "Words a second, first call", "Words a second, warm"
    markdown.print_header(f"Tagging {word_count:,} words", *columns)
    for name, call in calls.items():
        cold_run, (warm_run,) = timing.measure_once(call), timing.measure_best(call)
        throughputs = (f"{word_count / run.seconds:,.0f}" for run in (cold_run, warm_run))
        markdown.print_row(name, cold_run.seconds, *throughputs)


def print_command_time(model_path: Path) -> None:
    timing.print_header("Commands")
    timing.compare_calls(
        "`retrofit disambiguate`",
        timing.create_cli_call("disambiguate", model_path, "bank", "The bank raised its rates."),
        "`retrofit senses`",
        timing.create_cli_call("senses", model_path, "bank"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", type=Path, help="a .safetensors file that `retrofit fit` wrote")
    add("--raganato", type=Path, nargs="+", default=[], help="X.data.xml files")
    add("--homonyms", type=Path, nargs="+", default=[], help="files like data/homonyms.tsv")
    add("--scws", type=Path, help="SCWS's ratings.txt")
    add("--speed", action="store_true", help="time `tag` on the first X.data.xml, and the command")
    add("--lesk", action="store_true", help="with --speed, time NLTK's lesk (needs its WordNet)")
    arguments = parser.parse_args()
    if arguments.speed and not arguments.raganato:
        parser.error("--speed needs --raganato")
    model = retrofit.load(arguments.model)
    benchmarks = list(map(read_sense_benchmark, arguments.raganato))
    if arguments.speed:
        print_tagging_speed(model, benchmarks[0], arguments.lesk)
        print_command_time(arguments.model)
    for benchmark in benchmarks:
        print(f"\nF1\n\n{retrofit.evaluate(model, benchmark)}")
        print_calibration(model, benchmark)
    for path in arguments.homonyms:
        print_homonym_accuracy(model, path)
    if arguments.scws:
        print_context_similarity(model, arguments.scws)
        print_mean_sense_cosine(model)


if __name__ == "__main__":
    main()
