"""Each call that users wait for, beside its fastest peer if it has one.

Arguments choose folders. benchmarks/operations/<folder>.cpp times our side and writes the inputs.
In operations/<folder>.py, `peers(inputs)` yields (operation, library, call) for the same work.
"""

import runpy
import subprocess
import sys
import timeit
from collections import defaultdict
from pathlib import Path

import harness

import numpy as np
import scipy.sparse as sp

SIZES = ("small", "large")


class Inputs:
    """What `Timer::share` wrote at one size, in the scalar that is being timed."""

    def __init__(self, size, scalar):
        self.size = size
        self.dtype = np.dtype(np.float32 if scalar == "float" else np.float64)

    def pick(self, small, large):
        return small if self.size == "small" else large

    def file(self, name):
        return harness.SCRATCH / self.size / name

    def lines(self, name):
        return self.file(name).read_text(encoding="utf-8").splitlines()

    def dense(self, name):
        shape, values = self._read(name)
        return values.reshape(shape).astype(self.dtype)

    def sparse(self, name):
        shape, cells = self._read(name)
        rows, cols = cells[0::3].astype(np.int32), cells[1::3].astype(np.int32)
        return sp.csr_array((cells[2::3].astype(self.dtype), (rows, cols)), shape)

    def _read(self, name):
        with open(self.file(name), "rb") as file:
            return tuple(np.fromfile(file, np.int64, 2)), np.fromfile(file, np.float64)


def time_programs(folder, presets):
    """Maps operation, then (size, scalar), then library or preset, to seconds."""
    times = defaultdict(lambda: defaultdict(dict))
    for preset in presets:
        program = harness.program(f"operations_{folder}", preset)
        output = subprocess.run([program], stdout=subprocess.PIPE, check=True, encoding="utf-8")
        for line in output.stdout.splitlines():
            name, size, scalar, library, seconds = line.split("\t")
            case = times[name][size, scalar]
            key = preset if library == "semspace" else library
            case[key] = min(float(seconds), case.get(key, np.inf))
    return times


def time_call(call):
    """As our side is timed: the median of three rounds of at least 4 ms. A slow call runs once."""
    first = timeit.timeit(call, number=1)
    if first > 0.5:
        return first
    calls = 1 + int(0.004 / min(first, timeit.timeit(call, number=1)))
    return np.median(timeit.repeat(call, number=calls, repeat=3)) / calls


def time_peers(folder, times):
    script = Path(__file__).with_suffix("") / f"{folder}.py"
    if not script.exists():
        return
    peers = runpy.run_path(str(script))["peers"]
    scalars = {scalar for cases in times.values() for _, scalar in cases}
    for size in SIZES:
        for scalar in ("float", "double") if "float" in scalars else ("double",):
            for name, library, call in peers(Inputs(size, scalar)):
                if name not in times:
                    raise SystemExit(f"{script.name} names {name}, which was not timed")
                cases = times[name]
                case = cases.get((size, scalar)) or (scalar == "double" and cases.get((size, "any")))
                if case:
                    case[library] = min(time_call(call), case.get(library, np.inf))


def compare(cases, presets):
    """Over one size's scalars and builds: the least speed-up with its peer, if there is one."""
    ours = [(case, max(case[preset] for preset in presets)) for case in cases]
    speedups = [
        (seconds / slower, library)
        for case, slower in ours
        for library, seconds in case.items()
        if library not in presets
    ]
    if not speedups:
        return ""
    speedup, library = min(speedups)
    return f"{harness.ratio(speedup)} {library}"


def main(folders, presets=("release", "native")):
    for folder in folders:
        times = time_programs(folder, presets)
        time_peers(folder, times)
        harness.table(
            f"operations-{folder}", "Operation", "Small", "Against", "Large", "Native", "Against"
        )
        for name, by_case in times.items():
            small, large = ([c for key, c in by_case.items() if key[0] == size] for size in SIZES)
            shown = [
                ", ".join(harness.duration(case[preset]) for case in cases)
                for cases, preset in ((small, "release"), (large, "release"), (large, presets[-1]))
            ]
            against = [compare(cases, presets) if cases else "" for cases in (small, large)]
            harness.print_row(name, shown[0], against[0], *shown[1:], against[1])


if __name__ == "__main__":
    every = sorted(path.stem for path in (harness.ROOT / "benchmarks/operations").glob("*.cpp"))
    chosen = [word for word in sys.argv[1:] if word != "--no-native"] or every
    main(chosen, ("release",) if "--no-native" in sys.argv else ("release", "native"))
