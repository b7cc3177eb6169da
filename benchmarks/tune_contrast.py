"""Searches the constants of `contrast` on the tuning data, and prints the best values.

Each round linearises every score in the constants' logarithms, by finite differences, and takes
the best of three penalised steps. No file that the docs report on is read.
"""

import argparse
import json
import math
from contextlib import ExitStack
from functools import cache
from importlib import import_module
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

import labelled_lists
import numpy as np
from scipy.optimize import minimize

from retrofit import Lexicon, storage
from retrofit.evaluation.benchmarks import Benchmark
from retrofit.evaluation.statistics import compute_spearman
from retrofit.lexicon.schema import Relation
from retrofit.methods.contrast import constraint_graph, method
from retrofit.methods.interface import MethodInput
from retrofit.numeric.parallel import limit_threads
from retrofit.queries.senses import SenseQueries

BENCHMARKS = {
    "simverb": ("SimVerb-500-dev.txt", labelled_lists.ALL_ROWS),
    "multisimlex": ("multisimlex-dev.tsv", labelled_lists.ALL_ROWS),
    "men": ("MEN_dataset_lemma_form.dev", labelled_lists.ALL_ROWS),
    "rare": ("rw.txt", labelled_lists.TUNING_ROWS),
    "scws": ("scws-ratings.txt", labelled_lists.TUNING_ROWS),
}
# Score: its weight, and the level above which it counts a tenth as much. Similarity is the aim;
# relatedness, rare words and modern meanings only have to be good enough.
OBJECTIVE = {
    "simverb": (1, 1),
    "multisimlex": (1.2, 1),
    "men": (2, 0.848),
    "rare": (1, 0.622),
    "scws": (0.5, 0.69),
    "margin": (0.2, 0.5),
    "counterparts": (0.1, 0.5),
    "inflections": (0.1, 0.8),
}
HELD_OUT_BENCHMARKS = ("simverb", "multisimlex")
CONSTANTS = {
    "constraint_graph": "FREQUENCY_POWER TARGET_POWER GROUP_SIZE_POWER",
    "whitening": "VARIANCE_FLOOR POWER",
    "relaxation": "ATTRACTION REPULSION INERTIA STEEPNESS TARGET_SIMILARITY ROW_POWER COLUMN_POWER",
    "method": "MAP_WEIGHT MAP_NOUN_BONUS MAP_ANTONYM_POWER MAP_RANK_POWER",
    "inflection_propagation": "POOLING_WEIGHT LEMMA_WEIGHT",
    "counterparts": "SIMILARITY_RATIO ALIGNMENT_RATIO PAIR_COORDINATE OFFSET_SCALE",
    "usage_links": "MISMATCH_OFFSET LINK_WEIGHT MIN_SUPPORT_RATIO SURPRISE_WEIGHT NOVELTY_WEIGHT",
}
HELD_OUT_CONSTANTS = {
    "neighbour_propagation": "SOFTMAX_SCALE DEGREE_POWER WEIGHT MAPPED_WEIGHT",
    "inflection_propagation": "LEMMA_WEIGHT",
}
LOG_STEP = 0.15
SMOOTHING = 0.001


def get_module(name):
    return import_module(f"retrofit.methods.contrast.{name}")


def create_questions(pairs):
    return [[*first, *second] for first, second in permutations(pairs, 2)]


class Objective:
    def __init__(self, arguments):
        self.is_held_out = arguments.held_out
        self.benchmarks = {}
        for name, (filename, rows) in BENCHMARKS.items():
            benchmark = Benchmark.load(arguments.benchmarks / filename)
            pairs = [(first.word, second.word) for first, second in benchmark.pairs[rows]]
            self.benchmarks[name] = pairs, benchmark.gold[rows]
        lexicon = Lexicon.load("english")
        words = {*lexicon, *self.list_words(BENCHMARKS)}
        words.update(word for row in labelled_lists.read_list("modern-meanings") for word in row)
        # Other rare rows affect no score, and would triple the time of a fit.
        table = storage.read(arguments.vectors)
        rows = [row for row, key in enumerate(table.keys) if row < 60_000 or key in words]
        self.table = table.take(np.array(rows))
        if self.is_held_out:
            lexicon = lexicon.without(self.list_words(HELD_OUT_BENCHMARKS))
        self.method_input = MethodInput.prepare(self.table, lexicon)
        self.find_affix_antonyms = cache(
            lambda: get_module("affix_antonyms").find_affix_antonyms(self.method_input)
        )

        self.counterpart_questions = create_questions(labelled_lists.read_list("counterparts"))
        forms = labelled_lists.read_list("inflections")
        self.inflection_questions = [
            question
            for kind in sorted({kind for kind, _, _ in forms})
            for question in create_questions([pair for name, *pair in forms if name == kind])
        ]

    def list_words(self, names):
        return [word for name in names for pair in self.benchmarks[name][0] for word in pair]

    def compute_scores(self, constants):
        with ExitStack() as stack, limit_threads():
            stack.enter_context(patch.object(method, "assemble_senses", return_value=(None, None)))
            stack.enter_context(
                patch.object(method, "find_affix_antonyms", lambda _: self.find_affix_antonyms())
            )
            if not self.is_held_out:  # This search is slow, and hardly affects those scores.
                constants = {**constants, "neighbour_propagation.POOL_SIZE": 1}
            for name, value in constants.items():
                module, attribute = name.split(".")
                stack.enter_context(
                    patch.dict(constraint_graph.RELATION_WEIGHTS, {Relation[attribute]: value})
                    if module == "relation"
                    else patch.object(get_module(module), f"_{attribute}", value)
                )
            vectors = method.fit_contrast(self.method_input).vectors
        model = SenseQueries.from_table(self.table.copy_with(vectors=vectors))
        scores = {}
        for name, (pairs, gold) in self.benchmarks.items():
            is_covered = [all(word in model for word in pair) for pair in pairs]
            cosines = labelled_lists.compute_cosines(model, pairs)
            scores[name] = compute_spearman(cosines.round(5), gold[is_covered])
        margins = labelled_lists.compute_modern_margins(model, labelled_lists.TUNING_ROWS)
        scores["counterparts"] = labelled_lists.score_analogies(
            model, self.counterpart_questions
        ).mean()
        scores["inflections"] = labelled_lists.score_analogies(
            model, self.inflection_questions
        ).mean()
        return scores | {"modern": np.mean(margins > 0), "margin": np.tanh(6 * margins).mean()}

    def compute_value(self, scores):
        value = 0
        for name in HELD_OUT_BENCHMARKS if self.is_held_out else OBJECTIVE:
            weight, level = OBJECTIVE[name]
            excess = np.logaddexp(0, (scores[name] - level) / SMOOTHING) * SMOOTHING
            value += weight * (scores[name] - 0.9 * excess)
        return value


def propose_step(objective, scores, slopes, penalty):
    """Maximise the objective of the linearised scores, less penalty * |step|²."""

    def compute_loss(step):
        predicted = {name: score + slopes[name] @ step for name, score in scores.items()}
        return 1000 * (penalty * step @ step - objective.compute_value(predicted))

    return minimize(compute_loss, np.zeros(len(slopes["men"]))).x


def search_constants(objective, constants, round_count):
    scores = objective.compute_scores(constants)
    for _ in range(round_count):
        probes = [
            objective.compute_scores({**constants, name: value * math.exp(LOG_STEP)})
            for name, value in constants.items()
        ]
        slopes = {
            name: np.array([probe[name] - score for probe in probes]) / LOG_STEP
            for name, score in scores.items()
        }
        candidates = [(scores, constants)]
        for penalty in 0.003, 0.015, 0.07:
            factors = np.exp(propose_step(objective, scores, slopes, penalty))
            candidate = {
                name: float(f"{value * factor:.2g}")
                for (name, value), factor in zip(constants.items(), factors, strict=True)
            }
            candidates.append((objective.compute_scores(candidate), candidate))
        scores, constants = max(candidates, key=lambda pair: objective.compute_value(pair[0]))
        print(*(f"{name} {score:.4f}" for name, score in scores.items()))
        print(json.dumps(constants), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="a table in order of frequency")
    parser.add_argument("benchmarks", type=Path, help="the directory of the tuning files")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--held-out", action="store_true", help="tune for words outside the lexicon"
    )
    arguments = parser.parse_args()
    initial_constants = {
        f"{module}.{name}": getattr(get_module(module), f"_{name}")
        for module, names in (HELD_OUT_CONSTANTS if arguments.held_out else CONSTANTS).items()
        for name in names.split()
    }
    if not arguments.held_out:
        weights = constraint_graph.RELATION_WEIGHTS
        initial_constants |= {
            f"relation.{relation.name}": weights[relation] for relation in Relation
        }
    search_constants(Objective(arguments), initial_constants, arguments.rounds)
