"""Rebuild the disambiguator's bundled statistics, and train its weights on SemCor.

The features of each fold of documents come from counts that leave this fold out. Documents take
turns in three conditions: alone, with neighbouring sentences, and without lemma or tag.
"""

import argparse
from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from count_senses import SenseCounter
from scipy.optimize import minimize
from sense_corpora import index_sense_keys, read_glosses, read_semcor

import retrofit
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.wsd.corpus_statistics import STATISTICS_PATH, write_statistics
from retrofit.wsd.disambiguator import Disambiguator
from retrofit.wsd.features import CONTEXT_FEATURES, STATIC_FEATURES, create_weights
from retrofit.wsd.tokens import TaggedToken

FOLD_COUNT = 7
CONDITIONS = ("sentence", "document", "untagged")
MODULATOR_COUNT = 5  # The first static features, which also scale each context feature.
FREQUENCY_POWER = 0.3  # Frequent lemmas such as "be" weigh less, as they do in other texts.
L2_PENALTY = 2e-5
# SemCor has no word that SemCor lacks, so this weight cannot be trained.
FIXED_WEIGHTS = {("unseen rank", "constant"): -0.3}


def extract_examples(disambiguator, counter, document, condition):
    """Return static features, context features, gold mask, candidate counts and lemmas."""
    wordnet, words = counter.wordnet, list(chain.from_iterable(document.sentences))
    lemmas = [wordnet.words[wordnet.senses.head[word.sense]].lower() for word in words]
    tokens = [
        TaggedToken(word.text, lemma, PARTS_OF_SPEECH[wordnet.senses.pos[word.sense]])
        if word.sense >= 0 and condition != "untagged"
        else word.text
        for word, lemma in zip(words, lemmas, strict=True)
    ]
    text = disambiguator.token_cache.encode(tokens)
    indptr = np.cumulative_sum(list(map(len, document.sentences)), include_initial=True)
    is_document = condition == "document" or (condition == "untagged" and len(words) % 2 == 1)
    passage = disambiguator.scorer.create_passage(text, indptr, is_document)
    senses = np.array([word.sense for word in words])
    counts = text.tokens["stop"] - text.tokens["start"]
    positions = np.flatnonzero((senses >= 0) & (counts > 1))
    candidates, features = disambiguator.scorer.extract_features(passage, positions)
    gold = counter.synsets[senses[positions]].repeat(counts[positions])
    is_gold = text.candidates["synset"][candidates] == gold
    static_features = text.static_features[candidates]
    return static_features, features, is_gold, counts[positions], np.array(lemmas)[positions]


def train_weights(static_features, context_features, is_gold, counts, lemmas):
    """Minimise the softmax cross-entropy. Return the weights, and which examples they get right."""
    context_features = np.c_[np.ones(len(is_gold), np.float32), context_features]
    offsets, frequencies = counts.cumsum() - counts, Counter(lemmas.tolist())
    example_weights = (
        np.array([frequencies[lemma] for lemma in lemmas.tolist()]) ** -FREQUENCY_POWER
    )
    example_weights *= np.logical_or.reduceat(is_gold, offsets)
    example_weights /= example_weights.sum()
    fixed = create_weights(FIXED_WEIGHTS)
    is_free = np.zeros(fixed.shape, bool)
    is_free[:MODULATOR_COUNT], is_free[:, 0], is_free[fixed != 0] = True, True, False
    # Cosines are small, so their weights are searched on a larger scale.
    scales = np.ones(fixed.shape)
    scales[:, 1:4], scales[STATIC_FEATURES.index("headword cosine")] = 10, 5

    def unpack_weights(parameters):
        weights = fixed.copy()
        weights[is_free] = parameters * scales[is_free]
        return weights

    def compute_scores(weights):
        return np.einsum("ij,ij->i", static_features @ weights, context_features)

    def compute_loss(parameters):
        scores = compute_scores(unpack_weights(parameters)).astype(float)
        scores = np.exp(scores - np.maximum.reduceat(scores, offsets).repeat(counts))
        totals = np.add.reduceat(scores, offsets)
        gold_totals = np.add.reduceat(scores * is_gold, offsets) + 1e-30
        errors = scores * (1 / totals.repeat(counts) - is_gold / gold_totals.repeat(counts))
        errors = (errors * example_weights.repeat(counts)).astype(np.float32)
        gradient = (static_features.T @ (errors[:, None] * context_features) * scales)[is_free]
        loss = example_weights @ np.log(totals / gold_totals)
        return loss + L2_PENALTY * parameters @ parameters, gradient + 2 * L2_PENALTY * parameters

    options = {"maxiter": 120, "maxcor": 40}
    result = minimize(
        compute_loss, np.zeros(is_free.sum()), jac=True, method="L-BFGS-B", options=options
    )
    scores = compute_scores(weights := unpack_weights(result.x))
    is_best = scores == np.maximum.reduceat(scores, offsets).repeat(counts)
    print(f"Cross-entropy {result.fun:.4f}")
    return weights, np.logical_or.reduceat(is_best & is_gold, offsets)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="an English table")
    parser.add_argument("wordnet", type=Path, help="the directory of WordNet 3.0")
    parser.add_argument("semcor", type=Path, help="NLTK's corpora/semcor")
    parser.add_argument("glosstag", type=Path, help="glosstag.jsonl.xz")
    parser.add_argument("-o", "--output", type=Path, default=STATISTICS_PATH)
    arguments = parser.parse_args()
    senses_by_key = index_sense_keys(arguments.wordnet)
    documents = read_semcor(arguments.semcor, senses_by_key)
    counter = SenseCounter(
        read_glosses(arguments.glosstag, senses_by_key), documents, senses_by_key
    )
    model = retrofit.fit(arguments.vectors)

    examples, conditions = [], []
    for fold in range(FOLD_COUNT):
        held_out = range(fold, len(documents), FOLD_COUNT)
        statistics = counter.compute_statistics(frozenset(held_out))
        disambiguator = Disambiguator(model.fit, model.key_to_index, statistics)
        for index in held_out:
            condition = index % len(CONDITIONS)
            if documents[index].is_fully_tagged:  # The others would overweight verbs.
                examples.append(
                    extract_examples(
                        disambiguator, counter, documents[index], CONDITIONS[condition]
                    )
                )
                conditions += [condition] * len(examples[-1][3])
    weights, is_correct = train_weights(*map(np.concatenate, zip(*examples, strict=True)))
    write_statistics(replace(counter.compute_statistics(), weights=weights), arguments.output)

    for index, name in enumerate(CONDITIONS):
        print(f"Ambiguous words, {name}: {is_correct[np.equal(conditions, index)].mean():.1%}")
    print(f"{'':20}", *CONTEXT_FEATURES, sep=" | ")
    for name, row in zip(STATIC_FEATURES, weights, strict=True):
        print(f"{name:20}", *(f"{value:6.2f}" for value in row if value))
    print(f"{arguments.output.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
