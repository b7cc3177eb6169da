"""Synthetic vectors and a lexicon with known ground truth.

Each topic has two antonymous groups of synonyms. As in real embeddings, their vectors are close.
"""

from itertools import product

import numpy as np

import retrofit

DIMENSION = 48
TOPICS = {
    "heat": ("hot warm boiling", "cold chilly icy"),
    "change": ("increase grow expand", "decrease shrink lessen"),
    "price": ("cheap affordable inexpensive", "expensive costly pricey"),
    "river": ("shore riverside slope", ""),
    "money": ("lender depository treasury", ""),
    "road": ("car automobile motorcar", ""),
}
CONTEXT_WORDS = {"river": "river fished water boat", "money": "loan cash interest deposit"}


def create_table(vectors):
    return retrofit.load(vectors)


def generate_pseudowords():
    syllables = ["".join(pair) for pair in product("bdfgklmnprtvz", "aeiou")]
    words = ["".join(parts) + "q" for parts in product(syllables, repeat=3)]
    return iter(np.random.default_rng(1).permutation(words).tolist())


def build_dataset(extra_topic_count=0, dimension=DIMENSION):
    """Return ({word: vector}, lexicon entries), with `extra_topic_count`
    extra pseudoword topics."""
    rng = np.random.default_rng(0)

    def sample_noise(scale=1.0):
        return scale * rng.standard_normal(dimension) / np.sqrt(dimension)

    topics = {name: [group.split() for group in groups] for name, groups in TOPICS.items()}
    pseudowords = generate_pseudowords() if extra_topic_count else None
    for index in range(extra_topic_count):
        topics[index] = [[next(pseudowords) for _ in range(3)] for _ in range(2)]
    vectors, entries, centroids = {"the": sample_noise(), "of": sample_noise()}, {}, {}
    for topic, groups in topics.items():
        centroids[topic] = sample_noise()
        for group, antonyms in groups, groups[::-1]:
            group_centroid = centroids[topic] + sample_noise(0.15)
            for word in group:
                vectors[word] = (group_centroid + sample_noise(0.5)) * rng.uniform(1, 5)
                synonyms = [other for other in group if other != word]
                entries[word] = [{"synonyms": synonyms, "antonyms": antonyms}]
    for topic, words in CONTEXT_WORDS.items():
        vectors |= {word: centroids[topic] + sample_noise(0.4) for word in words.split()}
    vectors["bank"] = centroids["river"] + centroids["money"]
    entries["bank"] = [
        {"synonyms": ["shore", "slope"], "pos": "n", "frequency": 6, "id": "bank.n.01"},
        {"synonyms": ["lender", "treasury"], "pos": "n", "frequency": 4, "id": "bank.n.02"},
        {"synonyms": ["deposit"], "pos": "v", "frequency": 1, "definition": "put cash in a bank"},
    ]
    vectors |= {f"unlisted{index}": sample_noise() for index in range(60)}
    plural_offset = sample_noise(0.3)
    for word in "increase", "decrease", "car", "bank", "lender", "slope":
        norm = np.linalg.norm(vectors[word])
        vectors[word + "s"] = vectors[word] + norm * (plural_offset + sample_noise(0.1))
    return vectors, entries
