import copy
import os
from importlib.util import find_spec

import pytest
import synthetic_data
from hypothesis import HealthCheck, settings
from lucene_parser import HAS_LUCENE

import retrofit

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), max_examples=1000, derandomize=False
)
settings.load_profile("seeded")

HAS_GENSIM = find_spec("gensim") is not None


def pytest_addoption(parser):
    description = "fail a skipped test, unless it is marked `gensim` and gensim is not installed"
    parser.addoption("--strict-skips", action="store_true", help=description)


def is_missing_gensim(item):
    return not HAS_GENSIM and item.get_closest_marker("gensim") is not None


def pytest_runtest_setup(item):
    if is_missing_gensim(item):
        pytest.skip("needs gensim")
    if item.get_closest_marker("model2vec") and "MODEL2VEC_PYTHON" not in os.environ:
        pytest.skip("needs MODEL2VEC_PYTHON, the path of an interpreter that has model2vec")
    if item.get_closest_marker("lucene") and not HAS_LUCENE:
        pytest.skip("needs Debian's liblucene8-java and default-jdk-headless")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--strict-skips") and not is_missing_gensim(item):
        report.outcome, report.longrepr = "failed", f"Unexpected skip: {report.longrepr}"
    return report


@pytest.fixture
def table():
    return synthetic_data.create_table(synthetic_data.build_dataset()[0])


@pytest.fixture
def entries():
    return synthetic_data.build_dataset()[1]


@pytest.fixture
def model(table, entries):
    return retrofit.fit(table, entries)


@pytest.fixture(scope="session")
def _cached_large_dataset():
    return synthetic_data.build_dataset(extra_topic_count=900)


@pytest.fixture
def large_dataset(_cached_large_dataset):
    """A table and entries that are enough for every step of `contrast`, and for two threads."""
    vectors, entries = _cached_large_dataset
    return synthetic_data.create_table(vectors), copy.copy(entries)


@pytest.fixture
def write_file(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file
