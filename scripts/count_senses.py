"""Computes the corpus statistics of the disambiguator."""

import re
from collections import Counter
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, diags_array

from retrofit.lexicon.bundled import load_wordnet
from retrofit.linguistics.english import FUNCTION_WORDS, generate_lemmas
from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.numeric.arrays import build_membership_mask, enumerate_runs
from retrofit.wsd.corpus_statistics import (
    BOUNDARY_WORD,
    CONTEXT_SCORE_SCALE,
    LEXFILE_COUNT,
    SLOT_OFFSETS,
    CorpusStatistics,
    get_synset_indices,
)
from retrofit.wsd.features import GENERIC_WEIGHTS
from retrofit.wsd.sense_graph import normalize_sparse_rows

LEMMA_WEIGHT, EXAMPLE_WEIGHT = 0.7, 0.6
GLOSS_WORD_COUNT, USAGE_WORD_COUNT, WEIGHT_LEVELS = 32, 32, 7
CONTEXT_WORD_COUNT = 2000
USAGE_RADIUS = 25
MIN_TAGGED_FRACTION = 1 / 3


def quantize_rows(matrix, max_count):
    """Keep each row's `max_count` largest entries, as integers up to WEIGHT_LEVELS."""
    entries = matrix.tocoo()
    order = np.lexsort((-entries.data, entries.row))
    rows, columns, data = entries.row[order], entries.col[order], entries.data[order]
    ranks = enumerate_runs(rows)
    levels = np.rint(WEIGHT_LEVELS * data / (data[np.arange(len(data)) - ranks] + 1e-12))
    is_retained = (ranks < max_count) & (levels > 0)
    coordinates = rows[is_retained], columns[is_retained]
    return csr_array((levels[is_retained].astype(np.float32), coordinates), matrix.shape)


def count_pairs(rows, columns, shape):
    return csr_array((np.ones(len(rows), np.float32), (np.array(rows), np.array(columns))), shape)


class SenseCounter:
    """The constructor computes everything that does not depend on SemCor's sense tags."""

    def __init__(self, glosses, documents, senses_by_key):
        self.wordnet, self.synsets = load_wordnet(), get_synset_indices()
        self.glosses, self.documents = glosses, documents
        self.examples = [example for gloss in glosses for example in gloss.examples]
        self.synset_count = int(self.synsets.max()) + 1
        self.lexfiles = np.zeros(self.synset_count, np.uint8)
        for key, sense in senses_by_key.items():
            self.lexfiles[self.synsets[sense]] = int(key.split(":")[1])
        self.lemma_words = [re.split("[ -]", word.lower()) for word in self.wordnet.words]
        self._build_vocabulary()
        self.gloss_matrix = self._build_gloss_matrix()
        self.is_literal = self._mark_literal_phrases()
        self.has_senses = self._mark_tagged_words()
        # A synset whose words have no other sense competes with nothing, so it needs no counts.
        is_polysemous = np.diff(self.wordnet.sense_indptr)[self.wordnet.senses.head] > 1
        self.competition_mask = diags_array(
            build_membership_mask(self.synsets[is_polysemous], self.synset_count), dtype=np.float32
        )

    def _build_vocabulary(self):
        sentences = chain(self.examples, *(document.sentences for document in self.documents))
        counts = Counter(word.text.lower() for sentence in sentences for word in sentence)
        counts.update(word for gloss in self.glosses for word in gloss.definition)
        stems = {
            word: next((w for w, _ in generate_lemmas(word) if w in self.wordnet.word_index), word)
            for word in counts
        }
        stem_counts = Counter()
        for word, count in counts.items():
            stem_counts[stems[word]] += count
        counts.update(chain.from_iterable(self.lemma_words))
        # Words that occur once are mostly Latin names, which no table has.
        words = [w for w, count in counts.items() if w and (count > 1 or w in self.wordnet)]
        self.words = [BOUNDARY_WORD, *sorted(words, key=lambda word: (-counts[word], word))]
        self.word_index = {word: index for index, word in enumerate(self.words)}
        frequencies = np.array([stem_counts[stems.get(word, word)] for word in self.words])
        is_content = [w not in FUNCTION_WORDS and any(map(str.isalpha, w)) for w in self.words]
        self.idf = np.maximum(np.log(200_000 / (frequencies + 10)), 0) / 8 * is_content

    def _build_gloss_matrix(self):
        def build_bags(pairs):
            entries = [
                (self.synsets[s], self.word_index[w]) for s, w in pairs if w in self.word_index
            ]
            bags = count_pairs(*np.transpose(entries), (self.synset_count, len(self.words)))
            return normalize_sparse_rows(bags.multiply(self.idf).tocsr())

        heads = enumerate(self.wordnet.senses.head.tolist())
        lemmas = build_bags((s, word) for s, head in heads for word in self.lemma_words[head])
        definitions = build_bags((g.sense, word) for g in self.glosses for word in g.definition)
        examples = build_bags(
            (gloss.sense, word.text.lower())
            for gloss in self.glosses
            for word in chain.from_iterable(gloss.examples)
        )
        bags = definitions + LEMMA_WEIGHT * lemmas + EXAMPLE_WEIGHT * examples
        return quantize_rows(bags, GLOSS_WORD_COUNT)

    def _mark_literal_phrases(self):
        """SemCor makes one token of a phrase where it has the phrase's meaning."""
        separate_counts, joined_counts = Counter(), Counter()
        for sentence in chain.from_iterable(document.sentences for document in self.documents):
            texts = [word.text.lower() for word in sentence]
            joined_counts.update(text for text in texts if " " in text)
            for length in 2, 3, 4:
                ngrams = zip(*(texts[offset:] for offset in range(length)), strict=False)
                separate_counts.update(map(" ".join, ngrams))

        def is_literal(words):
            phrase = " ".join(words)
            is_risky = words[0] in FUNCTION_WORDS and words[0].isalpha()
            return len(words) > 1 and separate_counts[phrase] + is_risky > joined_counts[phrase]

        return np.array(list(map(is_literal, self.lemma_words)))

    def _mark_tagged_words(self):
        """Mark frequent words that usually have a sense: "only" does, and "will" does not."""
        words = [w for d in self.documents if d.is_fully_tagged for w in chain(*d.sentences)]
        counts = Counter(word.text.lower() for word in words)
        tagged_counts = Counter(word.text.lower() for word in words if word.sense >= 0)
        return np.array(
            [
                tagged_counts[w] > MIN_TAGGED_FRACTION * counts[w]
                for w in self.words[:CONTEXT_WORD_COUNT]
            ]
        )

    def compute_statistics(self, held_out=frozenset()):
        """Count everything but the SemCor documents whose indices are in `held_out`."""
        sentences, is_complete = [*self.examples], [False] * len(self.examples)
        sense_counts = self.wordnet.senses.frequency.astype(np.int32)
        for index, document in enumerate(self.documents):
            if index in held_out:
                senses = [w.sense for s in document.sentences for w in s if w.sense >= 0]
                np.subtract.at(sense_counts, senses, 1)
            else:
                sentences += document.sentences
                is_complete += [document.is_fully_tagged] * len(document.sentences)
        tokens = list(chain.from_iterable(sentences))
        lengths = list(map(len, sentences))
        words = np.array([self.word_index.get(token.text.lower(), -1) for token in tokens])
        senses = np.array([token.sense for token in tokens])
        sentence_indices = np.arange(len(sentences)).repeat(lengths)
        positions = np.flatnonzero(senses >= 0)
        synsets = self.synsets[senses[positions]]

        def get_neighbours(offset):
            """The word at `offset` from each tagged token: 0 beyond its sentence, -1 if unknown."""
            neighbours = (positions + offset) % len(tokens)
            return words[neighbours] * (sentence_indices[neighbours] == sentence_indices[positions])

        slots = np.array(list(map(get_neighbours, SLOT_OFFSETS)))
        slot_indices, occurrences = np.nonzero(slots >= 0)
        columns = len(SLOT_OFFSETS) * slots[slot_indices, occurrences] + slot_indices
        shape = self.synset_count, len(self.words)
        is_complete = np.repeat(is_complete, lengths)[positions]
        has_form = is_complete & (words[positions] >= 0)
        link_senses = np.array([(g.sense, s) for g in self.glosses for s in g.definition_senses]).T
        return CorpusStatistics(
            words=self.words,
            idf=self.idf.astype(np.float16),
            glosses=self.gloss_matrix,
            gloss_links=count_pairs(*self.synsets[link_senses], (self.synset_count,) * 2).sign(),
            usages=self.competition_mask
            @ self._compute_usages(synsets, words[positions], get_neighbours),
            collocations=self.competition_mask
            @ count_pairs(synsets[occurrences], columns, (shape[0], len(SLOT_OFFSETS) * shape[1])),
            forms=count_pairs(synsets[has_form], words[positions][has_form], shape),
            occurrence_counts=np.bincount(synsets, minlength=shape[0]).astype(np.uint16),
            lexfiles=self.lexfiles,
            context_scores=np.array(
                [self._score_contexts(senses[positions], slot, is_complete) for slot in slots[:2]]
            ),
            sense_counts=sense_counts.clip(0).astype(np.uint16),
            gloss_counts=np.bincount(link_senses[1], minlength=len(self.synsets)).astype(np.uint16),
            is_literal=self.is_literal,
            has_senses=self.has_senses,
            weights=GENERIC_WEIGHTS,
        )

    def _compute_usages(self, synsets, own_words, get_neighbours):
        offsets = np.r_[-USAGE_RADIUS:0, 1 : USAGE_RADIUS + 1]
        neighbours = np.array(list(map(get_neighbours, offsets))).clip(0)
        weights = self.idf[neighbours] * (neighbours != own_words) / np.abs(offsets[:, None]) ** 0.5
        slots, occurrences = np.nonzero(weights)
        entries = weights[slots, occurrences], (occurrences, neighbours[slots, occurrences])
        bags = normalize_sparse_rows(csr_array(entries, (len(synsets), len(self.words))))
        grouping = count_pairs(synsets, np.arange(len(synsets)), (self.synset_count, len(synsets)))
        return quantize_rows(grouping @ bags, USAGE_WORD_COUNT)

    def _score_contexts(self, senses, words, is_complete):
        """Return the scaled log ratios (CONTEXT_WORD_COUNT, classes) for one slot's `words`."""
        is_frequent = (words >= 0) & (words < CONTEXT_WORD_COUNT)
        pos, lexfiles = self.wordnet.senses.pos[senses], self.lexfiles[self.synsets[senses]]

        def compute_log_ratios(classes, class_count, is_selected, pseudocount):
            is_selected = is_selected & is_frequent
            shape = CONTEXT_WORD_COUNT, class_count
            counts = count_pairs(words[is_selected], classes[is_selected], shape).toarray()
            expected = np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
            return np.log((counts + pseudocount) / (expected + pseudocount))

        scores = [
            sum(
                compute_log_ratios(lexfiles, LEXFILE_COUNT, pos == code, 2) for code in range(1, 5)
            ),
            compute_log_ratios(pos, len(PARTS_OF_SPEECH), is_complete, 1),
        ]
        return np.rint(CONTEXT_SCORE_SCALE * np.hstack(scores)).clip(-127, 127).astype(np.int8)
