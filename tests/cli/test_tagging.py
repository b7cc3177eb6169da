import pytest

from retrofit.cli.tagging import format_tagged_line


@pytest.mark.parametrize(
    ("tokens", "keys", "expected"),
    [
        ("he gave up", [None, "give up#0", "give up#0"], "he give up#0"),
        ("ice cream ice cream", ["ice_cream#0"] * 4, "ice_cream#0 ice_cream#0"),
        ("well-known well-known", ["well-known#0"] * 2, "well-known#0 well-known#0"),
        ("bank bank , ,", ["bank#0", "bank#0", None, None], "bank#0 bank#0 , ,"),
    ],
)
def test_each_occurrence_prints_one_key(tokens, keys, expected):
    line = [(token, key, None) for token, key in zip(tokens.split(), keys, strict=True)]
    assert format_tagged_line(line) == expected
