"""Measures the time and peak memory of a call, and compares it with a baseline."""

import gc
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import markdown
import psutil

_TIME_BUDGET_SECONDS = 10
_MAX_RUN_COUNT = 5
_SAMPLING_INTERVAL_SECONDS = 0.05

type Call = Callable[[], object]


class Measurement(NamedTuple):
    seconds: float
    megabytes: float  # Peak resident memory, minus its value at the start.


def _get_resident_bytes(process: psutil.Process) -> int:
    total = process.memory_info().rss
    for child in process.children():
        with suppress(psutil.Error):
            # Between fork and exec, a child reports the parent's memory.
            if child.cmdline() != process.cmdline():
                total += child.memory_info().rss
    return total


def measure_once(call: Call) -> Measurement:
    gc.collect()
    process, finished = psutil.Process(), threading.Event()
    memory_samples = [process.memory_info().rss]

    def sample_memory() -> None:
        while not finished.wait(_SAMPLING_INTERVAL_SECONDS):
            memory_samples.append(_get_resident_bytes(process))

    sampler = threading.Thread(target=sample_memory, daemon=True)
    sampler.start()
    start_time = time.perf_counter()
    result = call()
    seconds = time.perf_counter() - start_time
    finished.set()
    sampler.join()
    memory_samples.append(process.memory_info().rss)
    del result  # Kept until now so that the last sample includes it.
    return Measurement(seconds, (max(memory_samples) - memory_samples[0]) / 1e6)


def measure_best(*calls: Call) -> list[Measurement]:
    """Return each call's minimum time and maximum memory over two to five consecutive runs."""
    measurements = []
    for call in calls:
        runs = [measure_once(call), measure_once(call)]
        while len(runs) < _MAX_RUN_COUNT and sum(r.seconds for r in runs) < _TIME_BUDGET_SECONDS:
            runs.append(measure_once(call))
        seconds, megabytes = zip(*runs, strict=True)
        measurements.append(Measurement(min(seconds), max(megabytes)))
    return measurements


def print_header(title: str) -> None:
    markdown.print_header(title, "Operation", "Time", "Baseline", "Ratio", "Peak memory")


def print_comparison(
    name: str, measurement: Measurement, baseline_name: str, baseline_seconds: float
) -> None:
    """Print one row of the table that `print_header` starts."""
    speedup = baseline_seconds / measurement.seconds
    markdown.print_row(
        name,
        _format_duration(measurement.seconds),
        f"{baseline_name}, {_format_duration(baseline_seconds)}",
        f"{speedup:.1f}x faster" if speedup >= 1 else f"{1 / speedup:.1f}x as long",
        f"{measurement.megabytes:,.0f} MB",
    )


def compare_calls(
    name: str, call: Call, baseline_name: str, baseline_call: Call, scale: float = 1
) -> None:
    """Measure and print both calls. `baseline_call` processes 1/`scale` of the input."""
    measurement, baseline = measure_best(call, baseline_call)
    if scale > 1:
        baseline_name += f" (1/{scale:.0f} of it, scaled)"
    print_comparison(name, measurement, baseline_name, scale * baseline.seconds)


def create_python_call(*arguments: object) -> Call:
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def create_cli_call(*arguments: object) -> Call:
    return create_python_call("-m", "retrofit", *arguments)


def _format_duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"
