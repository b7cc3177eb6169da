"""Measures how many of the nearest neighbours of short words match only their spelling.

A neighbour is a spelling match if it contains the word or starts with the word's first three
letters, unless it is an inflection of the word, or of a term that WordNet links to the word.
The rule needs no labels, but also counts related compounds that WordNet does not link.
"""

import argparse
from pathlib import Path
from typing import Any

import retrofit

WORDS_PATH = Path(__file__).with_name("data") / "short-words.txt"
NEIGHBOUR_COUNT = 10
SUFFIXES = ("", "s", "es", "d", "ed", "ing", "er", "est")


def list_related_forms(word: str, wordnet: retrofit.Lexicon) -> set[str]:
    """`word`, the terms of its senses, and the regular inflections of both."""
    senses = wordnet.word_index[word] == wordnet.senses.head
    terms = {
        wordnet.words[term].lower() for term in wordnet.links.term[senses[wordnet.links.sense]]
    }
    stems = {stem for term in {word, *terms} for stem in (term, term + term[-1])}
    return {stem + suffix for stem in stems for suffix in SUFFIXES}


def print_neighbours(model: Any) -> None:
    """Print each word's neighbours, with * after each spelling match, and then the match rate."""
    wordnet = retrofit.Lexicon.load("wordnet")
    words = WORDS_PATH.read_text("utf-8").split()
    match_count = 0
    for word, results in zip(words, model.most_similar_batch(words, NEIGHBOUR_COUNT), strict=True):
        neighbours = [key for key, _ in results]
        matches = {key for key in neighbours if word in key or key.startswith(word[:3])}
        matches -= list_related_forms(word, wordnet)
        match_count += len(matches)
        print(f"{word}:", ", ".join(f"{key}*" if key in matches else key for key in neighbours))
    match_rate = match_count / (len(words) * NEIGHBOUR_COUNT)
    print(f"{match_rate:.1%} spelling matches, in a table of {len(model):,} words")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="a source to fit, such as hf:NAME or encoder:NAME")
    print_neighbours(retrofit.fit(parser.parse_args().vectors))
