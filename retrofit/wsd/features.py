"""The log-linear model: score = static features @ weights @ [1, context features].

Static features depend only on the token and the sense. _scoring.pyx computes the others.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from retrofit.linguistics.parts_of_speech import PARTS_OF_SPEECH
from retrofit.numeric.arrays import Floats, Ints, Mask
from retrofit.numeric.columns import Columns
from retrofit.wsd.corpus_statistics import CorpusStatistics, get_synset_indices
from retrofit.wsd.inventory import SenseInventory

STATIC_FEATURES = (
    *("constant", "rarity", "noun", "verb", "adjective"),
    *("prior", "rare prior", "gloss prior", "rare gloss prior", "unseen rank", "synset count"),
    *("lemma count", "form count", "form ratio", "form share", "headword cosine"),
    *("unexpected capital", "expected capital"),
)
CONTEXT_FEATURES = (
    *("constant", "near", "near alone", "wide"),
    *("previous word", "next word", "second previous word", "second next word"),
    *("lexfile after", "lexfile before", "pos after", "pos before"),
)
_PSEUDOCOUNT, _FORM_PSEUDOCOUNT = 0.5, 0.4


def create_weights(values: dict[tuple[str, str], float]) -> Floats:
    """Return the matrix (static features, context features) with these entries."""
    weights = np.zeros((len(STATIC_FEATURES), len(CONTEXT_FEATURES)), np.float32)
    for (static, context), value in values.items():
        weights[STATIC_FEATURES.index(static), CONTEXT_FEATURES.index(context)] = value
    return weights


# Without corpus statistics, the score is the log prior plus multiples of two cosines.
GENERIC_WEIGHTS = create_weights(
    {
        **{(name, "constant"): 1 for name in ("prior", "lemma count", "form share")},
        ("constant", "near"): 8,
        ("constant", "near alone"): 2,
        ("constant", "wide"): 4,
    }
)


@dataclass(frozen=True)
class CandidateBatch(Columns):
    """One row for each candidate sense of several tokens."""

    token: Ints  # ascending
    sense: Ints
    form_share: Floats
    word: Ints  # the token's index in the statistics, or -1
    is_token_capitalized: Mask
    is_sense_capitalized: Mask


class SenseAttributes:
    """Arrays (inventory senses,) from the lexicon and, if there are any, the statistics."""

    def __init__(self, inventory: SenseInventory, statistics: CorpusStatistics | None) -> None:
        self._statistics = statistics
        lexicon, wordnet = inventory.fit.lexicon, inventory.wordnet
        self._heads = inventory.senses.head.astype(np.int64)
        self._heads[inventory.fit_count :] += len(lexicon.words)
        self.pos = inventory.senses.pos.copy()
        self._counts = np.resize(lexicon.smoothed_counts, len(self.pos))
        self._gloss_counts = self._counts.copy()
        self._unseen_ranks, self.occurrence_counts = np.zeros((2, len(self.pos)))
        self.synsets, self.lexfiles = np.full((2, len(self.pos)), -1, np.int32)
        if wordnet is None or statistics is None:
            return
        is_wordnet = inventory.wordnet_senses >= 0
        senses = inventory.wordnet_senses[is_wordnet]
        self.synsets[is_wordnet] = synsets = get_synset_indices()[senses]
        self.lexfiles[is_wordnet] = statistics.lexfiles[synsets]
        self.occurrence_counts[is_wordnet] = statistics.occurrence_counts[synsets] + _PSEUDOCOUNT
        self._counts[is_wordnet] = statistics.sense_counts[senses] + _PSEUDOCOUNT
        self._gloss_counts[is_wordnet] = statistics.gloss_counts[senses] + _PSEUDOCOUNT
        groups = wordnet.senses.head.astype(np.int64) * len(PARTS_OF_SPEECH) + wordnet.senses.pos
        is_unseen = np.bincount(groups, wordnet.senses.frequency)[groups] == 0
        self._unseen_ranks[is_wordnet] = np.log1p(wordnet.sense_ranks * is_unseen)[senses]
        if not is_wordnet.all():
            self._promote_user_senses(np.flatnonzero(is_wordnet), np.flatnonzero(~is_wordnet))

    def _promote_user_senses(self, wordnet_senses: Ints, user_senses: Ints) -> None:
        """A sense added over WordNet competes as an equal of its word's most frequent sense."""
        order = wordnet_senses[np.argsort(self._counts[wordnet_senses], kind="stable")]
        most_frequent = np.full(self._heads.max() + 1, -1)
        most_frequent[self._heads[order]] = order
        rivals = most_frequent[self._heads[user_senses]]
        senses, rivals = user_senses[rivals >= 0], rivals[rivals >= 0]
        for counts in self._counts, self._gloss_counts:
            counts[senses] = np.maximum(counts[senses], counts[rivals])
        self.pos[senses] = np.where(self.pos[senses], self.pos[senses], self.pos[rivals])

    def compute_static_features(self, batch: CandidateBatch, headword_cosines: Floats) -> Floats:
        """Return the matrix (candidates, STATIC_FEATURES)."""
        senses, pos = batch.sense, self.pos[batch.sense]
        codes = batch.token.astype(np.int64) << 36 | self._heads[senses] << 3 | pos
        groups = np.unique(codes, return_inverse=True)[1]  # One lemma and part of speech.

        def sum_groups(values: Any) -> Any:
            return np.bincount(groups, values)[groups]

        counts, gloss_counts = self._counts[senses], self._gloss_counts[senses]
        lemma_counts = sum_groups(counts)
        priors = np.log(counts / lemma_counts)
        gloss_priors = np.log(gloss_counts / sum_groups(gloss_counts))
        rarities = (1 + np.maximum(sum_groups(counts - _PSEUDOCOUNT), 0)) ** -0.5

        synsets, form_counts = self.synsets[senses], np.zeros(len(senses), np.float32)
        is_wordnet = synsets >= 0
        if self._statistics and (is_known := is_wordnet & (batch.word >= 0)).any():
            form_counts[is_known] = self._statistics.forms[synsets[is_known], batch.word[is_known]]
        form_totals = sum_groups(form_counts)
        expected_forms = form_totals * counts * is_wordnet / lemma_counts
        synset_counts = np.where(is_wordnet, self.occurrence_counts[senses], counts)
        columns: list[Any] = [
            np.ones(len(senses)),
            rarities,
            *(pos == PARTS_OF_SPEECH.index(letter) for letter in "nva"),
            *(priors, rarities * priors, gloss_priors, rarities * gloss_priors),
            self._unseen_ranks[senses],
            np.log(synset_counts / sum_groups(synset_counts)),
            np.log(lemma_counts),
            np.log(form_totals + _FORM_PSEUDOCOUNT),
            np.log((form_counts + _FORM_PSEUDOCOUNT) / (expected_forms + _FORM_PSEUDOCOUNT)),
            np.log(batch.form_share),
            headword_cosines,
            batch.is_sense_capitalized & ~batch.is_token_capitalized,
            batch.is_sense_capitalized & batch.is_token_capitalized,
        ]
        return np.stack(columns, axis=1, dtype=np.float32)
