"""Rebuild the links that "english" adds to WordNet, from the thesauri of Fallows and Soule.

Each pair of words is attached to the two WordNet senses that fit it best. A pair is dropped if
WordNet lacks a word (most misread and obsolete ones), if WordNet gives it the opposite sign,
or if only Soule, the older source, lists it and its words' senses have nothing in common.
"""

import argparse
import gzip
import re
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, diags_array
from thesaurus_sources import parse_fallows, parse_soule

from retrofit import Lexicon
from retrofit.lexicon.bundled import THESAURUS_LINKS_PATH, write_thesaurus_links
from retrofit.lexicon.schema import ANTONYM_RELATIONS, Links, Relation
from retrofit.linguistics.english import FUNCTION_WORDS
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.numeric.arrays import encode_pairs, mark_run_starts

MIN_SIMILARITY, MIN_DIRECT_SIMILARITY = 0.01, 0.02
# A weight is the base, plus shares for similar senses and for each further listing.
BASE_WEIGHT, SIMILARITY_WEIGHT, LISTING_WEIGHT, MAX_WEIGHT = 0.7, 0.15, 0.15, 0.99
PAIR_FIELDS = [(name, np.int32) for name in ("source", "entry", "head", "term", "is_antonym")]


def normalize_sparse_rows(matrix):
    return (diags_array((matrix.multiply(matrix).sum(axis=1) + 1e-9) ** -0.5) @ matrix).tocsr()


def build_sense_profiles(wordnet):
    """Return bags of words (senses, words) of each sense, and of each sense's antonyms."""
    links, shape = wordnet.links, (len(wordnet.senses), len(wordnet.words))
    groups = links.sense.astype(np.int64) * len(Relation) + links.relation
    weights = np.bincount(groups)[groups] ** -0.6
    is_antonym = links.has_relation(ANTONYM_RELATIONS)

    def build_matrix(selected, columns, column_count):
        coordinates = links.sense[selected], columns[selected]
        return csr_array((weights[selected], coordinates), (shape[0], column_count))

    senses, words = np.transpose(
        [
            (sense, wordnet.word_index[token])
            for sense, gloss in enumerate(wordnet.senses.definition)
            for token in re.findall("[a-z]+", gloss.partition('"')[0])
            if token in wordnet.word_index and token not in FUNCTION_WORDS
        ]
    )
    idf = np.log(shape[0] / (1 + np.bincount(words)))
    profiles = normalize_sparse_rows(
        normalize_sparse_rows(build_matrix(~is_antonym, links.term, shape[1]))
        + 0.7 * normalize_sparse_rows(csr_array((idf[words], (senses, words)), shape))
    )
    adjacency = build_matrix(~is_antonym & (weights >= 0.15), links.target, shape[0])
    profiles = normalize_sparse_rows(profiles + 0.7 * normalize_sparse_rows(adjacency @ profiles))
    # The headword itself is in the profiles of all its senses, so it tells them apart by chance.
    is_headword = csr_array(
        (np.ones(shape[0]), wordnet.senses.head, np.arange(shape[0] + 1)), shape
    )
    profiles = normalize_sparse_rows(profiles - profiles.multiply(is_headword))
    antonyms = build_matrix(is_antonym, links.target, shape[0])
    return profiles, normalize_sparse_rows(antonyms @ profiles)


def list_candidates(wordnet, sources):
    """Return the word pairs, and rows (3, n) of pair index, head sense and term sense."""
    indptr, pos = wordnet.sense_indptr.tolist(), wordnet.senses.pos.tolist()

    def find_word(term):
        spellings = term, term.replace("-", " "), term.replace("-", ""), term.replace(" ", "-")
        indices = (wordnet.word_index.get(word) for word in spellings if word not in FUNCTION_WORDS)
        return next((index for index in indices if index is not None), None)

    pairs, candidates = [], []
    entries = ((number, entry) for number, source in enumerate(sources) for entry in source)
    for entry_index, (source, entry) in enumerate(entries):
        if (head := find_word(entry.headword)) is None:
            continue
        head_senses = [
            sense
            for sense in range(indptr[head], indptr[head + 1])
            if entry.pos in (None, PARTS_OF_SPEECH[pos[sense]])
        ]
        for is_antonym, terms in enumerate((entry.synonyms, entry.antonyms)):
            for term in map(find_word, terms):
                if term not in (None, head):
                    candidates += [
                        (len(pairs), sense, target)
                        for sense in head_senses
                        for target in range(indptr[term], indptr[term + 1])
                        if pos[target] == pos[sense]
                    ]
                    pairs.append((source, entry_index, head, term, is_antonym))
    return np.array(pairs, PAIR_FIELDS), np.transpose(candidates)


def compute_sparse_dots(left, left_rows, right, right_rows):
    chunks = np.array_split(np.arange(len(left_rows)), len(left_rows) // 50_000 + 1)
    return np.concatenate(
        [left[left_rows[n]].multiply(right[right_rows[n]]).sum(1) for n in chunks]
    )


def select_senses(wordnet, pairs, candidates):
    """Return the pairs that have a candidate, with the senses and similarity of the best one."""
    pair_indices, senses, targets = candidates
    profiles, antonym_profiles = build_sense_profiles(wordnet)
    similarities = compute_sparse_dots(profiles, senses, profiles, targets)
    is_antonym = pairs["is_antonym"][pair_indices] == 1
    first, second = senses[is_antonym], targets[is_antonym]
    similarities[is_antonym] = np.maximum.reduce(
        [
            similarities[is_antonym] / 2,
            compute_sparse_dots(antonym_profiles, first, profiles, second),
            compute_sparse_dots(antonym_profiles, second, profiles, first),
        ]
    )

    # The other terms of an entry also vote for the headword's sense.
    codes, inverse = np.unique(pair_indices << 32 | senses, return_inverse=True)
    maxima = np.zeros(len(codes))
    np.maximum.at(maxima, inverse, similarities)
    entries = pairs["entry"][codes >> 32].astype(np.int64)
    _, groups = np.unique(entries << 32 | codes & 0xFFFFFFFF, return_inverse=True)
    votes = (np.bincount(groups, maxima)[groups] / np.bincount(pairs["entry"])[entries])[inverse]
    vote_powers = np.array([0.5, 1])[pairs["source"][pair_indices]]  # Only Soule separates senses.

    counts = wordnet.senses.frequency + 1 / (1 + wordnet.sense_ranks)
    priors = counts / np.bincount(wordnet.senses.head, counts)[wordnet.senses.head]
    scores = (similarities + 0.003) * (votes + 0.01) ** vote_powers
    scores *= (priors[senses] * priors[targets]) ** 0.3
    order = np.lexsort((-scores, pair_indices))
    best = order[mark_run_starts(pair_indices[order])]
    return pairs[pair_indices[best]], senses[best], targets[best], similarities[best]


def build_links(wordnet, sources):
    pairs, senses, targets, similarities = select_senses(
        wordnet, *list_candidates(wordnet, sources)
    )
    heads, terms = pairs["head"], pairs["term"]
    signed_codes = encode_pairs(heads, terms) << 1 | pairs["is_antonym"]
    listings = np.unique(signed_codes << 2 | pairs["source"] << 1 | (heads < terms)) >> 2
    listing_counts = listings.searchsorted(signed_codes, "right") - listings.searchsorted(
        signed_codes
    )

    existing = wordnet.links
    existing_codes = encode_pairs(wordnet.senses.head[existing.sense], existing.term) << 1
    existing_codes |= existing.has_relation(ANTONYM_RELATIONS)
    link_codes = senses << 32 | terms
    is_antonym, is_attested = pairs["is_antonym"] == 1, listing_counts > 1
    is_retained = (similarities >= MIN_SIMILARITY) | is_attested | (pairs["source"] == 0)
    is_retained &= ~np.isin(signed_codes ^ 1, existing_codes)
    is_retained &= is_antonym | ~np.isin(signed_codes ^ 1, signed_codes)
    is_retained &= ~np.isin(link_codes, existing.sense.astype(np.int64) << 32 | existing.term)
    weights = BASE_WEIGHT + LISTING_WEIGHT * (listing_counts - 1)
    weights += SIMILARITY_WEIGHT * np.minimum(5 * similarities, 1)
    is_direct = is_attested | (similarities >= MIN_DIRECT_SIMILARITY)
    antonym_relations = np.where(is_direct, Relation.ANTONYM, Relation.INDIRECT_ANTONYM)
    relations = np.where(is_antonym, antonym_relations, Relation.SIMILAR)
    links = Links(senses, terms, relations, np.minimum(weights, MAX_WEIGHT), targets)[is_retained]
    return links[np.unique(link_codes[is_retained], return_index=True)[1]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="the directory of WordNet 3.0")
    parser.add_argument("fallows", type=Path, help="gzipped text")
    parser.add_argument("soule", type=Path, help="gzipped text")
    parser.add_argument("-o", "--output", type=Path, default=THESAURUS_LINKS_PATH)
    arguments = parser.parse_args()
    wordnet = Lexicon.load(arguments.wordnet)
    if not np.array_equal(wordnet.senses.id, Lexicon.load("wordnet").senses.id):
        parser.error("the directory's senses differ from those of the bundled WordNet")
    fallows, soule = (
        gzip.decompress(path.read_bytes()).decode().replace("\r\n", "\n")
        for path in (arguments.fallows, arguments.soule)
    )
    links = build_links(wordnet, [parse_fallows(fallows), parse_soule(soule)])
    write_thesaurus_links(links, arguments.output)
    print(f"{len(links):,} links, {arguments.output.stat().st_size / 1e6:.2f} MB")
