"""gensim's own tests of KeyedVectors, as installed, with SenseVectors substituted for it."""

import unittest
from importlib.util import find_spec

import pytest

from retrofit import SenseVectors

pytestmark = pytest.mark.gensim


def collect_cases():
    if find_spec("gensim") is None:
        return [None]
    suites = unittest.defaultTestLoader.loadTestsFromName("gensim.test.test_keyedvectors")
    return [
        pytest.param(case, id=case.id().split(".", 3)[-1]) for suite in suites for case in suite
    ]


def test_suite_is_collected():
    assert len(collect_cases()) > 30


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("case", collect_cases())
def test_gensim_case(case, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gensim.test.test_keyedvectors.KeyedVectors", SenseVectors)
    monkeypatch.setattr("gensim.models.KeyedVectors", SenseVectors)
    case.debug()
