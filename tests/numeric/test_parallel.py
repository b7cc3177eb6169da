import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from threadpoolctl import LibController, ThreadpoolController, threadpool_limits

from retrofit.numeric import parallel


def get_blas_thread_counts():
    return [library["num_threads"] for library in parallel._get_blas_controller().info()]


class ThreadLocalBlas(LibController):
    """Simulates an OpenMP build of BLAS, whose limit applies only to the calling thread."""

    user_api, internal_api, threading_layer = "blas", "openblas", "openmp"
    prefix = filepath = "simulated"

    def __init__(self):
        self.state = threading.local()

    def get_num_threads(self):
        return getattr(self.state, "thread_count", 8)

    def set_num_threads(self, num_threads):
        self.state.thread_count = num_threads

    def get_version(self):
        return None


@pytest.fixture(params=["installed", "thread-local"])
def _select_blas(request, monkeypatch):
    if request.param == "thread-local":
        controller = ThreadpoolController().select()
        controller.lib_controllers = [ThreadLocalBlas()]
        monkeypatch.setattr(parallel, "_get_blas_controller", lambda: controller)


@pytest.mark.usefixtures("_select_blas")
def test_limit_lasts_until_last_overlapping_caller_exits():
    initial_counts = get_blas_thread_counts()
    first_context, second_context = ExitStack(), ExitStack()
    with ThreadPoolExecutor(1) as first_thread, ThreadPoolExecutor(1) as second_thread:
        first_thread.submit(first_context.enter_context, parallel.limit_threads()).result()
        second_thread.submit(second_context.enter_context, parallel.limit_threads()).result()
        first_thread.submit(first_context.close).result()
        limited_counts = second_thread.submit(get_blas_thread_counts).result()
        second_thread.submit(second_context.close).result()
        assert limited_counts == [1] * len(initial_counts)
        for thread in first_thread, second_thread:
            assert thread.submit(get_blas_thread_counts).result() == initial_counts
    assert get_blas_thread_counts() == initial_counts


@pytest.mark.usefixtures("_select_blas")
def test_pool_workers_are_limited_only_inside_limit_threads():
    initial_counts = get_blas_thread_counts()
    with parallel.limit_threads(2):
        worker_counts = list(parallel.map_in_threads(lambda _: get_blas_thread_counts(), range(8)))
    assert worker_counts == [[1] * len(initial_counts)] * 8
    with parallel.create_executor(1) as executor:
        assert executor.submit(get_blas_thread_counts).result() == initial_counts


def test_user_limit_is_overridden_and_restored():
    initial_counts = get_blas_thread_counts()
    with threadpool_limits(3, user_api="blas"):
        user_counts = get_blas_thread_counts()
        with parallel.limit_threads():
            assert get_blas_thread_counts() == [1] * len(initial_counts)
        assert get_blas_thread_counts() == user_counts
    assert get_blas_thread_counts() == initial_counts
