import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import retrofit

pytestmark = pytest.mark.gensim


@pytest.fixture(params=[(1, 2), (3, 6)])
def fasttext_model(request):
    from gensim.models import FastText

    min_n, max_n = request.param
    sentences = [["hot", "warm", "cold", "café"]] * 5
    return FastText(sentences, vector_size=8, min_count=1, min_n=min_n, max_n=max_n, bucket=500)


@pytest.mark.parametrize("word", ["unseen", "naïve", "日本", "a"])
def test_unseen_word_gets_its_transformed_subword_vector(word, fasttext_model, tmp_path):
    model = retrofit.fit(fasttext_model, {"hot": {"synonyms": ["warm"]}})
    assert word not in model
    assert_allclose(model[word], model.transform(fasttext_model.wv[word]), atol=1e-6)
    assert len(model.most_similar(word, topn=4)) == 4

    expected = np.array(model[word])
    fasttext_model.wv.vectors_ngrams[:] = 0
    model.export(tmp_path / "model.safetensors")
    assert_array_equal(retrofit.load(tmp_path / "model.safetensors")[word], expected)
