"""Archives and text encodings."""

import gzip
import tracemalloc
import zipfile

import pytest
from samples import WORD2VEC_TEXT, assert_matches_sample

import retrofit
from retrofit import RetrofitError
from retrofit.utils.files import read_text


def test_zip_with_several_members_lists_them(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("README", "About")
        archive.writestr("50d.txt", WORD2VEC_TEXT)
    assert_matches_sample(retrofit.load(tmp_path / "all.zip"))
    with zipfile.ZipFile(tmp_path / "all.zip", "a") as archive:
        archive.writestr("100d.txt", "x 1 2")
    with pytest.raises(RetrofitError, match=r"50d.txt, 100d.txt.*all.zip/50d.txt"):
        retrofit.load(tmp_path / "all.zip")
    assert_matches_sample(retrofit.load(tmp_path / "all.zip" / "50d.txt"))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "café, bistro"),
        ("utf-8-sig", "café, bistro"),
        ("utf-16", "café, bistro"),
        ("cp1250", "mały, niewielki, drobny\nduży, wielki, potężny"),
        ("cp1251", "большой, крупный, огромный"),
        ("cp1252", "pequeño, chico\nniño, muchacho, bebé"),
        ("gb18030", "高兴, 快乐, 愉快\n美丽, 漂亮"),
        ("cp932", "うれしい, 楽しい, 幸せ\nきれい, 美しい"),
    ],
)
def test_encoding_is_detected(encoding, text, write_file):
    assert read_text(write_file("a.txt", text.encode(encoding))) == text


def test_detection_examines_the_whole_file(write_file):
    text = "big large\n" * 30_000 + "café bistro"
    assert read_text(write_file("a.txt", text.encode("cp1252"))) == text


def test_memory_is_proportional_to_the_file(write_file):
    path = write_file("a.txt", "big large")
    tracemalloc.start()
    try:
        assert read_text(path, "utf-8") == "big large"
        assert tracemalloc.get_traced_memory()[1] < 64 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_size_limit_applies_to_decompressed_bytes(compress, write_file, monkeypatch):
    monkeypatch.setattr("retrofit.utils.files.MAX_TEXT_BYTES", 100)
    assert read_text(write_file("a.txt", compress(b"a" * 100))) == "a" * 100
    with pytest.raises(RetrofitError, match="the limit"):
        read_text(write_file("a.txt", compress(b"a" * 101)))


def test_explicit_encoding_overrides_detection(write_file):
    assert read_text(write_file("a.txt", "μικρός\r\n".encode("cp1253")), "cp1253") == "μικρός\n"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [(bytes(range(256)), None), (b"a\0", "utf-8"), (b"\xe9", "utf-8"), (b"a", "unknown")],
)
def test_undecodable_file_is_rejected(content, encoding, write_file):
    with pytest.raises(RetrofitError, match=r"Cannot decode .*a\.txt"):
        read_text(write_file("a.txt", content), encoding)
