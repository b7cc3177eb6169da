import numpy as np
import pytest

import retrofit
from retrofit import RetrofitError


def test_dimension_limit_is_checked_at_the_first_row():
    with pytest.raises(RetrofitError, match="65,536 values"):
        retrofit.load({"a": np.zeros(65_537), "b": "not a vector"})


def test_empty_mapping_raises():
    with pytest.raises(RetrofitError, match="no vectors"):
        retrofit.load({})
