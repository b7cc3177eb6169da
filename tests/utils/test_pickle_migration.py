"""Pickles written by release 0.1.0."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import retrofit
from retrofit import SenseVectors

DATA_DIRECTORY = Path(__file__).parents[1] / "data"


def load_pickle(name):
    return pickle.loads((DATA_DIRECTORY / name).read_bytes())


def test_version_1_model_pickle():
    model = load_pickle("version-1-model.pkl")
    assert isinstance(model, SenseVectors)
    assert model.similarity("hot", "cold") == pytest.approx(0.147942, abs=2e-5)
    assert model.transform(np.linspace(-1, 1, 16))[0] == pytest.approx(-0.90952, abs=2e-5)
    assert model.senses("bank")[0].id == "bank.n.01"
    assert model.report.settings["freeze"] == ["iron"]


def test_version_1_lexicon_and_sense_pickles():
    assert load_pickle("version-1-lexicon.pkl")["bank"][0]["id"] == "bank-1"
    sense = load_pickle("version-1-senses.pkl")[0]
    assert isinstance(sense, retrofit.Sense)
    assert (sense.key, sense.pos) == ("bank#0", "n")
