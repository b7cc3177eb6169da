"""Measures lexical substitution, exported search synonyms and unlisted antonyms.

python benchmarks/synonyms.py MODEL.safetensors DIRECTORY_WITH_LST_TRIAL
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from labelled_lists import DATA_DIRECTORY, read_list, select_covered
from markdown import print_header, print_row

import retrofit


def score_substitution(model, directory):
    """Return, for each instance, whether an annotator proposed the first synonym."""
    substitutes = {}
    for line in (directory / "lst_trial.gold").read_text("latin1").splitlines():
        name, separator, answers = line.partition(" :: ")
        if separator:
            substitutes[name] = {answer.rpartition(" ")[0] for answer in answers.split(";")}
    hits = []
    for line in (directory / "lst_trial.preprocessed").read_text("latin1").splitlines():
        target, identifier, position, sentence = line.split("\t")
        if expected := substitutes.get(f"{target} {identifier}"):
            word, *_, pos = target.split(".")
            context = sentence.split(" ")
            results = model.find_synonyms(word, 1, pos=pos, context=context, position=int(position))
            hits.append(any(synonym in expected for synonym, _ in results))
    return hits


def print_export_scores(model):
    terms = (DATA_DIRECTORY / "search-terms.txt").read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as directory:
        rules = model.export_synonyms(Path(directory, "synonyms.txt"), terms)
    labels = {(word, synonym): label for word, synonym, label in read_list("search-synonyms")}
    pairs = [(word, synonym) for word, synonyms in rules.items() for synonym in synonyms]
    pair_labels = [labels.get(pair) for pair in pairs]
    print_row("Search terms with a rule", len(terms), len(rules) / len(terms))
    for label in "usable", "antonym", None:
        share = pair_labels.count(label) / len(pairs)
        print_row(f"Exported synonyms: {label or 'unlabelled'}", len(pairs), share)
    for pair in pairs:
        if pair not in labels:
            print(*pair, sep="\t", file=sys.stderr)


def print_antonym_scores(model):
    for name in "unlisted-opposites", "false-opposites":
        pairs = select_covered(model, read_list(name))
        for kind, find_words in (
            ("antonyms", model.find_antonyms),
            ("synonyms", model.find_synonyms),
        ):
            hits = [other in dict(find_words(word)) for word, other in pairs]
            print_row(f"{name} among the {kind}", len(pairs), np.mean(hits))


def main(model_path, directory):
    model = retrofit.load(model_path)
    print_header("Synonyms", "Measure", "Count", "Share")
    hits = score_substitution(model, Path(directory))
    print_row("Substitution, precision at 1", len(hits), np.mean(hits))
    print_export_scores(model)
    print_antonym_scores(model)


if __name__ == "__main__":
    main(*sys.argv[1:])
