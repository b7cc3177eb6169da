"""Prints the tables, and plots the curves, of "Word similarity" in docs/evaluation.md."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import markdown
import numpy as np
import side_effects
from gensim.models import KeyedVectors
from matplotlib.figure import Figure

import retrofit
from retrofit import Lexicon
from retrofit.evaluation.benchmarks import Benchmark
from retrofit.methods.registry import METHODS
from retrofit.model.report import SENSE_ONLY_METHODS

BENCHMARK_FILES = {
    "SimLex-999": "SimLex-999.txt",
    "SimVerb test": "SimVerb-3000-test.txt",
    "SimVerb-3500": "SimVerb-3500.txt",
    "MEN test": "MEN_dataset_lemma_form.test",
    "MEN": "MEN_dataset_natural_form_full",
    "Rare Words": "rw.txt",
    "SCWS": "scws-ratings.txt",
}
STOCHASTIC_METHODS = ("ns-sv", "ns-sv-sum")


class ScoreSuite:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.table = retrofit.load(arguments.vectors)
        self.wordnet = Lexicon.load("wordnet")
        self.thesaurus = Lexicon.load(arguments.thesaurus[0], antonyms=arguments.thesaurus[1])
        self.benchmarks = {
            name: Benchmark.load(arguments.benchmarks / filename)
            for name, filename in BENCHMARK_FILES.items()
        }
        rare_words = self.benchmarks["Rare Words"]
        even_rows = Benchmark("even", rare_words.pairs[1::2], rare_words.gold[1::2])
        self.benchmarks["Rare Words test"] = even_rows

    def compute_scores(
        self, model: KeyedVectors, measures: Sequence[str] = ("cosine",), names: Sequence[str] = ()
    ) -> np.ndarray:
        """Spearman's ρ as float64 (measures, benchmarks), on the benchmarks in `names` or all."""
        results = [retrofit.evaluate(model, self.benchmarks[n]) for n in names or self.benchmarks]
        return np.array([[result.score(m).spearman for result in results] for m in measures])

    def print_methods(self) -> None:
        for title, lexicon in ("WordNet", self.wordnet), ("the thesaurus", self.thesaurus):
            markdown.print_header(f"With {title}", "Method", "Measure", *self.benchmarks)
            markdown.print_row("Input", "cosine", *self.compute_scores(self.table)[0])
            for method in self.arguments.methods:
                self._print_method(method, lexicon)

    def _print_method(self, method: str, lexicon: Lexicon) -> None:
        measures = [] if method in SENSE_ONLY_METHODS else ["cosine"]
        if method != "faruqui":
            measures += ["maxsim", "avesim"]
        seeds = range(self.arguments.seeds if method in STOCHASTIC_METHODS else 1)
        models = (retrofit.fit(self.table, lexicon, method=method, seed=seed) for seed in seeds)
        scores = np.array([self.compute_scores(model, measures) for model in models])
        for measure, means, deviations in zip(measures, scores.mean(0), scores.std(0), strict=True):
            cells = (
                f"{mean:.3f} ±{deviation:.3f}" if len(seeds) > 1 else f"{mean:.3f}"
                for mean, deviation in zip(means, deviations, strict=True)
            )
            markdown.print_row(f"`{method}`", measure, *cells)

    def print_approximation_error(self) -> None:
        markdown.print_header("ns-sv minus exact=True", "Seed", "Measure", *self.benchmarks)
        measures = "maxsim", "avesim"
        for seed in range(self.arguments.seeds):
            models = (
                retrofit.fit(self.table, self.thesaurus, method="ns-sv", seed=seed, exact=exact)
                for exact in (False, True)
            )
            default_scores, exact_scores = (self.compute_scores(m, measures) for m in models)
            for measure, differences in zip(measures, default_scores - exact_scores, strict=True):
                markdown.print_row(seed, measure, *differences)

    def print_other_inputs(self) -> None:
        def print_scores(source: str, lexicon_name: str, model: KeyedVectors) -> None:
            markdown.print_row(Path(source).name, lexicon_name, *self.compute_scores(model)[0])

        markdown.print_header("contrast", "Table", "Lexicon", *self.benchmarks)
        model = retrofit.fit(self.table, self.wordnet | self.thesaurus)
        print_scores(self.arguments.vectors, "WordNet and the thesaurus", model)
        for source in self.arguments.others:
            table = retrofit.load(source)
            print_scores(source, "none", table)
            print_scores(source, '`"english"`', retrofit.fit(table))

    def print_linked_pairs(self) -> None:
        columns = "Linked", "Linked, before", "Linked, after", "Others, before", "Others, after"
        markdown.print_header("Pairs that the lexicon links", "Benchmark", *columns)
        tables = {"before": self.table, "after": retrofit.fit(self.table)}
        for name in BENCHMARK_FILES:
            results = retrofit.compare(tables, self.benchmarks[name])
            scores = [
                results.score(table=table, part=part)
                for part in ("linked", "unlinked")
                for table in tables
            ]
            linked_fraction = scores[0].covered / results.score(table="after").covered
            markdown.print_row(name, f"{linked_fraction:.0%}", *(s.spearman for s in scores))

    def print_side_effects(self) -> None:
        side_effects.print_tables(self.table, self.benchmarks["MEN test"])

    def print_induced_senses(self) -> None:
        markdown.print_header("Induced senses", "Table", "Method", "Measure", *self.benchmarks)
        source = self.arguments.others[0]
        table = retrofit.load(source)
        lexicon = retrofit.induce_senses(table)
        for method, measure in ("senseasim", "maxsim"), ("contrast", "cosine"):
            scores = self.compute_scores(retrofit.fit(table, lexicon, method=method), [measure])[0]
            markdown.print_row(Path(source).name, f"`{method}`", measure, *scores)

    def plot_curves(self) -> None:
        """Figures 2 and 3 of Zhang et al. Dimensions are reduced by principal components."""
        sample = self.table.vectors[:50_000]
        components = np.linalg.eigh(sample.T @ sample)[1][:, ::-1]

        def reduce_dimension(dimension: int) -> KeyedVectors:
            table = retrofit.load(self.table)
            table.vectors, table.vector_size = table.vectors @ components[:, :dimension], dimension
            return table

        sweeps = {
            "epochs": ((1, 3, 10, 30, 100), lambda count: (self.table, {"epochs": count})),
            "dimensions": ((25, 50, 100, 200, 300), lambda count: (reduce_dimension(count), {})),
        }
        measures = {"contrast": "cosine"} | dict.fromkeys(STOCHASTIC_METHODS, "maxsim")
        names = "SimLex-999", "SimVerb test"
        figure = Figure((10, 7), layout="constrained")
        for axes_row, label in zip(figure.subplots(2, 2), sweeps, strict=True):
            values, build_input = sweeps[label]
            for method, measure in measures.items():
                models = (
                    retrofit.fit(table, self.thesaurus, method=method, **options)
                    for table, options in map(build_input, values)
                )
                scores = np.vstack([self.compute_scores(m, [measure], names) for m in models])
                for axes, name, curve in zip(axes_row, names, scores.T, strict=True):
                    axes.semilogx(values, curve, "o-", label=f"{method}, {measure}")
                    axes.set(title=name, xlabel=label, ylabel="Spearman's ρ")
                    axes.set_xticks(values, map(str, values))
                    axes.minorticks_off()
        figure.axes[0].legend()
        figure.savefig(self.arguments.figure)


SECTIONS = {
    "methods": ScoreSuite.print_methods,
    "approximation": ScoreSuite.print_approximation_error,
    "contrast": ScoreSuite.print_other_inputs,
    "linked": ScoreSuite.print_linked_pairs,
    "side-effects": ScoreSuite.print_side_effects,
    "induced": ScoreSuite.print_induced_senses,
    "curves": ScoreSuite.plot_curves,
}

if __name__ == "__main__":
    filenames = ", ".join(BENCHMARK_FILES.values())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="a table in order of frequency")
    parser.add_argument("benchmarks", type=Path, help=f"a directory with {filenames}")
    parser.add_argument("--thesaurus", nargs=2, required=True, metavar=("SYNONYMS", "ANTONYMS"))
    parser.add_argument("--others", nargs="+", required=True, help="more tables, a small one first")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--figure", default="curves.png", help="output path of the curves")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    arguments = parser.parse_args()
    suite = ScoreSuite(arguments)
    for section in arguments.only:
        SECTIONS[section](suite)
