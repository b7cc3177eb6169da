"""Measures a fit's effect on other tasks, and fits to small or contradictory lexicons."""

from itertools import chain
from pathlib import Path

import labelled_lists
import markdown
import numpy as np
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from gensim.utils import simple_preprocess

import retrofit
from retrofit import Lexicon
from retrofit.evaluation.benchmarks import Benchmark
from retrofit.numeric.nearest_neighbours import NearestNeighbourIndex
from retrofit.numeric.row_operations import normalize_rows

TEN_ENTRIES = {
    word: {"synonyms": [synonym], "antonyms": [antonym]}
    for word, synonym, antonym in [
        ("bullish", "optimistic", "bearish"),
        ("profit", "gain", "loss"),
        ("buy", "purchase", "sell"),
        ("asset", "holding", "liability"),
        ("credit", "deposit", "debit"),
        ("surplus", "excess", "deficit"),
        ("import", "bring", "export"),
        ("rise", "climb", "fall"),
        ("lender", "creditor", "borrower"),
        ("inflation", "overheating", "deflation"),
    ]
}


def read_analogy_sections() -> dict[str, list[list[str]]]:
    sections = Path(datapath("questions-words.txt")).read_text("utf-8").lower().split(": ")[1:]
    return {name: list(map(str.split, lines)) for name, *lines in map(str.splitlines, sections)}


def score_analogies(table: KeyedVectors) -> float:
    questions = list(chain.from_iterable(read_analogy_sections().values()))
    return float(labelled_lists.score_analogies(table, questions).mean())


def score_document_similarity(table: KeyedVectors) -> float:
    """Pearson's r on the Lee corpus, with each document as the mean of its words' vectors."""
    with Path(datapath("lee.cor")).open(encoding="latin1") as lines:
        documents = list(map(simple_preprocess, lines))
    means = [table.get_mean_vector(document, pre_normalize=False) for document in documents]
    vectors = normalize_rows(np.array(means))
    pairs = np.triu_indices(len(documents), 1)
    gold = np.loadtxt(datapath("similarities0-1.txt"))
    return float(np.corrcoef((vectors @ vectors.T)[pairs], gold[pairs])[0, 1])


def list_pairs(table: KeyedVectors, lexicon: Lexicon, field: str) -> list[tuple[str, str]]:
    """Return the (headword, term) pairs of `field` for which `table` has both words."""
    pairs = {(w, term) for w in lexicon for sense in lexicon[w] for term in sense.get(field, ())}
    return sorted((a, b) for a, b in pairs if a in table and b in table)


def score_antonym_separation(table: KeyedVectors, pairs: list[tuple[str, str]]) -> float:
    """The fraction of `pairs` in which neither word is among the other's ten nearest."""
    words = sorted({word for pair in pairs for word in pair})
    neighbour_rows, _ = NearestNeighbourIndex(table.vectors).search(table[words], 11)
    neighbours = {
        word: {table.index_to_key[row] for row in rows}
        for word, rows in zip(words, neighbour_rows, strict=True)
    }
    return float(np.mean([b not in neighbours[a] and a not in neighbours[b] for a, b in pairs]))


def print_tables(table: KeyedVectors, men_benchmark: Benchmark) -> None:
    wordnet = Lexicon.load("wordnet")
    antonym_pairs = list_pairs(table, wordnet, "antonyms")
    columns = "Analogies", "Lee documents", "Antonyms outside the ten nearest"
    markdown.print_header("Side effects", "", *columns)
    for name, model in ("Input", table), ("`contrast`", retrofit.fit(table)):
        markdown.print_row(
            name,
            score_analogies(model),
            score_document_similarity(model),
            score_antonym_separation(model, antonym_pairs),
        )

    columns = "MEN test", "Minimum synonym cosine", "Maximum antonym cosine"
    markdown.print_header("Small lexicons", "Lexicon", *columns)
    override = Lexicon.from_dict({"sick": {"synonyms": ["awesome"], "antonyms": ["ill"]}})
    antonym_entries = {}
    for word, antonym in antonym_pairs:
        antonym_entries.setdefault(word, {"antonyms": []})["antonyms"].append(antonym)
    only_antonyms = Lexicon.from_dict(antonym_entries)
    ten_entries = Lexicon.from_dict(TEN_ENTRIES)
    for name, lexicon, scored_lexicon in (
        ("Ten entries", ten_entries, ten_entries),
        ("WordNet's antonyms alone", only_antonyms, only_antonyms),
        ("WordNet, then `sick`: synonym `awesome`, antonym `ill`", wordnet | override, override),
    ):
        model = retrofit.fit(table, lexicon)
        synonym_cosines, antonym_cosines = (
            [float(model.similarity(*pair)) for pair in list_pairs(table, scored_lexicon, field)]
            for field in ("synonyms", "antonyms")
        )
        score = retrofit.evaluate(model, men_benchmark).score().spearman
        markdown.print_row(name, score, min(synonym_cosines, default=""), max(antonym_cosines))
