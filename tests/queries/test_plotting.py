import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
import synthetic_data

import retrofit
from retrofit import RetrofitError


def test_plot_renders_terms_as_plain_text(table, entries, tmp_path):
    markup_key = "$\\bad{$ <b>"
    table[markup_key] = np.ones(synthetic_data.DIMENSION)
    model = retrofit.fit(table, entries | {"hot": {"synonyms": [markup_key], "antonyms": ["cold"]}})
    figure = model.plot(["hot", "bank"], tmp_path / "a.svg", before=True)
    assert {markup_key, "cold", "hot#0"} <= {text.get_text() for text in figure.axes[1].texts}
    assert len(figure.axes) == 4
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    model.plot("hot", tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"), [(["loan"], "no senses"), (["bank", "a.gif"], "suffix")]
)
def test_invalid_argument_raises(arguments, message, model):
    with pytest.raises(RetrofitError, match=message):
        model.plot(*arguments)
