"""Input limits, which are checked before memory is allocated."""

from retrofit.errors import RetrofitError

MAX_DIMENSION = 65_536
MAX_ROWS = 200_000_000
MAX_LINE_BYTES = 4 << 20


def validate_shape(name: object, row_count: int, dimension: int) -> None:
    if row_count < 1 or dimension < 1:
        raise RetrofitError(f"{name} contains no vectors. Use a table with at least one row.")
    if row_count > MAX_ROWS or dimension > MAX_DIMENSION:
        raise RetrofitError(
            f"{name} has {row_count:,} rows of {dimension:,} values; the limits are "
            f"{MAX_ROWS:,} rows and {MAX_DIMENSION:,} values. Check that it is a table of vectors."
        )
