"""A small fitted table for the tests of relations and sentence comparison."""

import numpy as np
import synthetic_data

import retrofit


def fit_sample(**options):
    vectors, entries = synthetic_data.build_dataset()
    rng = np.random.default_rng(0)
    for word in "turn", "lock", "sign", "play", "display", "up", "down":
        vectors[word] = rng.standard_normal(synthetic_data.DIMENSION)
    vectors["unlock"] = vectors["lock"] + 0.3 * rng.standard_normal(synthetic_data.DIMENSION)
    vectors |= {"enable": vectors["up"], "disable": vectors["down"]}
    entries["turn"] = [{"related": ["turn on", "turn off"]}]
    entries["sign"] = [{"related": ["sign up", "sign out"]}]
    entries["cheap"][0]["synonyms"].append("low cost")
    return retrofit.fit(vectors, entries, **options)
