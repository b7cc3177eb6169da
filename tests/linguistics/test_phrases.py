import numpy as np
import pytest

from retrofit.linguistics.phrases import PhraseExpansion


def test_expansion_omits_function_words_and_headword():
    key_to_row = {"bank": 0, "of": 1, "river": 2, "shore": 3}
    expansion = PhraseExpansion.build(["bank of river", "shore"], np.array([-1, 3]), key_to_row)
    term_indices, rows, weights = expansion.expand(np.array([1, 0]), np.array([0, 0]))
    assert (term_indices.tolist(), rows.tolist()) == ([0, 1], [3, 2])
    assert weights == pytest.approx([1, 1 / 3])
