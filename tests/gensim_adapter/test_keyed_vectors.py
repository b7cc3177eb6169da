"""gensim's save and load, with sidecar files."""

import shutil

import pytest
from numpy.testing import assert_array_equal

import retrofit
from retrofit import RetrofitError, SenseVectors

pytestmark = pytest.mark.gensim


@pytest.fixture
def other_model(table, entries):
    return retrofit.fit(table, entries, method="faruqui")


def test_save_through_a_symlink_replaces_the_sidecar(model, other_model, tmp_path):
    from gensim.models import KeyedVectors

    (tmp_path / "real").mkdir()
    path, link = tmp_path / "real" / "m.kv", tmp_path / "link.kv"
    model.save(path, separately=["vectors"])
    link.symlink_to(path)
    other_model.save(link, separately=["vectors"])
    for load in retrofit.load, SenseVectors.load, KeyedVectors.load:
        for source in path, link:
            loaded = load(str(source))
            assert_array_equal(loaded.vectors, other_model.vectors)
            assert loaded.report == other_model.report


def test_sidecar_of_another_save_is_rejected(model, other_model, tmp_path):
    model.save(tmp_path / "a.kv", separately=["vectors"])
    other_model.save(tmp_path / "b.kv", separately=["vectors"])
    shutil.copy(tmp_path / "b.kv.vectors.npy", tmp_path / "a.kv.vectors.npy")
    with pytest.raises(RetrofitError, match="different saves"):
        retrofit.load(tmp_path / "a.kv")


def test_save_to_a_file_object_does_not_refer_to_earlier_sidecars(model, tmp_path):
    model.save(tmp_path / "a.kv", separately=["vectors"])
    with (tmp_path / "b.kv").open("wb") as stream:
        model.save(stream)
    assert_array_equal(retrofit.load(tmp_path / "b.kv").vectors, model.vectors)


def test_lifecycle_event_has_the_name_that_was_passed(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.save("saved.kv")
    assert SenseVectors.load("saved.kv").lifecycle_events[0]["fname_or_handle"] == "saved.kv"
    assert b".partial-" not in (tmp_path / "saved.kv").read_bytes()


def test_failed_save_word2vec_format_preserves_the_vocabulary_file(model, write_file, tmp_path):
    model.set_vecattr("hot", "count", 1)
    vocabulary_path = write_file("vocabulary.txt", "old")
    with pytest.raises(RetrofitError, match="does not exist"):
        model.save_word2vec_format(tmp_path / "absent" / "a.txt", vocabulary_path)
    assert vocabulary_path.read_text() == "old"
    model.save_word2vec_format(tmp_path / "a.txt", vocabulary_path)
    assert vocabulary_path.read_text().startswith("hot 1\n")


def test_sort_after_loading_text_keeps_the_row_order(table, entries, tmp_path):
    retrofit.export(table, path := tmp_path / "a.txt")
    assert retrofit.load(path).get_vecattr(table.index_to_key[0], "count") == len(table)
    for vectors in retrofit.load(path), retrofit.fit(path, entries):
        vectors.sort_by_descending_frequency()
        assert vectors.index_to_key == table.index_to_key
