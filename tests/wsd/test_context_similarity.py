import pytest

from retrofit import RetrofitError
from retrofit.numeric.row_operations import normalize_rows

RIVER_CONTEXT = "we fished from the bank of the river"
MONEY_CONTEXT = "the bank gave a loan of cash"


def test_matching_context_increases_similarity(model):
    same_sense_similarity = model.context_similarity("bank", MONEY_CONTEXT, "lender", "the lender")
    other_sense_similarity = model.context_similarity("bank", RIVER_CONTEXT, "lender", "the lender")
    assert same_sense_similarity > other_sense_similarity + 0.2
    assert model.context_similarity("loan", "", "loan", "") == pytest.approx(1, abs=1e-5)


def test_maxsimc_and_avesimc_match_equations_18_and_19(model):
    sentence = "hot the the the the the loan of bank , lender"  # hot is out of the window
    first = normalize_rows(model[["bank#0", "bank#1", "bank#2"]])
    context_cosines = first @ normalize_rows(model["loan"] + model["lender#0"])
    other = normalize_rows(model["shore#0"])
    other_context_cosine = other @ normalize_rows(model["river"])
    arguments = "bank", sentence, "shore", "river shore"
    assert model.context_similarity(*arguments, "maxsimc") == pytest.approx(
        first[context_cosines.argmax()] @ other, abs=1e-5
    )
    assert model.context_similarity(*arguments, "avesimc") == pytest.approx(
        (context_cosines * other_context_cosine * (first @ other)).mean(), abs=1e-5
    )


def test_unknown_measure_raises(model):
    with pytest.raises(RetrofitError, match="measure"):
        model.context_similarity("bank", "", "hot", "", "max")
