"""Mutation fuzzing of file parsers. For a long run: pytest -k fuzz --hypothesis-profile long"""

import contextlib

from hypothesis import strategies as st

from retrofit import RetrofitError

_SYNTAX_BYTES = [bytes([value]) for value in b" \t\n\r\0\"',;:|#%()[]{}\\.-e09\xff"]
_TOKENS = [*_SYNTAX_BYTES, b"=>", b"null", b"9" * 30, "²".encode()]
_insertions = st.binary(max_size=4) | st.sampled_from(_TOKENS)
# Each edit is (offset, number of bytes to delete, bytes to insert).
byte_edits = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 6), _insertions), min_size=1, max_size=4
)


def assert_loads_or_raises_retrofit_error(load, path, content, edits):
    """Apply `edits` to the bytes `content`, write them to `path`, and call `load(path)`."""
    for offset, deleted_count, insertion in edits:
        offset %= len(content) + 1
        content = content[:offset] + insertion + content[offset + deleted_count :]
    path.write_bytes(content)
    with contextlib.suppress(RetrofitError):
        assert load(path) is not None
