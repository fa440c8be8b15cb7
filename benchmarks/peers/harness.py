"""What the comparisons with other libraries share: running our benchmarks, timing, and tables.

Import this before NumPy, so that every peer gets the same number of threads as semspace.
"""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

THREADS = int(os.environ.setdefault("OMP_NUM_THREADS", str(os.cpu_count())))
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(THREADS)

ROOT = Path(__file__).resolve().parents[2]
SCRATCH = ROOT / "build" / "peers"
SCRATCH.mkdir(parents=True, exist_ok=True)
SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}


def setting(name, meaning):
    """The path in an environment variable that the comparison cannot do without."""
    if not os.environ.get(name):
        raise SystemExit(f"set {name} to {meaning}")
    return Path(os.environ[name])


def public_data(name):
    return setting("SEMSPACE_DATA_DIR", "the folder of public data sets") / name


def corpus():
    return setting("SEMSPACE_CORPUS", "a text file with one sentence a line")


def program(name, preset="release"):
    return ROOT / "build" / preset / "benchmarks" / f"bench_{name}"


def ours(part, pattern=".", preset="release", repeats=3, min_time=0.1, env=None):
    """Runs benchmarks/<part>.cpp. Maps each name to its median "seconds" and median counters."""
    output = subprocess.run(
        [
            program(part, preset),
            f"--benchmark_filter={pattern}",
            f"--benchmark_repetitions={repeats}",
            f"--benchmark_min_time={min_time}",
            "--benchmark_format=json",
        ],
        env={**os.environ, **{key: str(value) for key, value in (env or {}).items()}},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    runs = {}
    for run in json.loads(output)["benchmarks"]:
        if run.get("error_occurred"):
            raise SystemExit(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            run["seconds"] = run["real_time"] * SECONDS[run["time_unit"]]
            # Google Benchmark appends settings, such as /real_time and /iterations:1, to a name.
            words = run["run_name"].split("/")
            name = "/".join(w for w in words if ":" not in w and not w.endswith("_time"))
            runs.setdefault(name, []).append(run)
    return {
        name: {
            key: statistics.median(run[key] for run in same)
            for key, value in same[0].items()
            if isinstance(value, (int, float))
        }
        for name, same in runs.items()
    }


def median_time(work, repeats=3, calls=1):
    """The median seconds that a call of `work` takes, and its last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        for _ in range(calls):
            result = work()
        times.append((time.perf_counter() - start) / calls)
    return statistics.median(times), result


def duration(seconds):
    for unit, name in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= 0.9995 * unit:
            return f"{seconds / unit:.3g} {name}"
    return f"{seconds * 1e9:.3g} ns"


def ratio(value):
    return f"{value:,.0f}×" if value >= 9.95 else f"{value:.1f}×"


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(name, *columns):
    """Starts the table that stands under `<!-- table name -->` in docs/performance.md."""
    print(f"\n<!-- table {name} -->")
    print_row(*columns)
    print("|" + "---|" * len(columns))
