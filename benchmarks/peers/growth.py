"""Each main job at its usual size and at ten times that. Arguments choose jobs."""

import os
import subprocess
import sys

import harness

JOBS = {
    "corpus": "50 million tokens",
    "network": "3 million edges",
    "hierarchy": "1 million nodes",
    "vectors": "4 million vectors",
    "items": "100,000 items",
}


def run(job, scale, threads):
    """Maps each step to its seconds, its seconds in user mode and its peak bytes."""
    output = subprocess.run(
        [harness.program("growth"), job, str(scale)],
        env={**os.environ, "OMP_NUM_THREADS": str(threads)},
        stdout=subprocess.PIPE,
        check=True,
        encoding="utf-8",
    ).stdout
    rows = (line.split("\t") for line in output.splitlines())
    return {step: tuple(map(float, figures)) for step, *figures in rows}


def main(jobs):
    columns = ("Time", "Growth", "In user mode", "Peak memory", "Growth", "Two threads")
    harness.table("growth", "Input", "Step", *columns)
    for job in jobs:
        alone, usual, tenfold = run(job, 1, 1), run(job, 1, 2), run(job, 10, 2)
        for number, (step, (seconds, user, peak)) in enumerate(tenfold.items()):
            harness.print_row(
                "" if number else JOBS[job],
                step,
                harness.duration(seconds),
                f"{seconds / usual[step][0]:.1f}×",
                f"{user / usual[step][1]:.1f}×",
                f"{peak / 1e6:,.0f} MB",
                f"{peak / usual[step][2]:.1f}×",
                f"{alone[step][0] / usual[step][0]:.2f}×",
            )


if __name__ == "__main__":
    main(sys.argv[1:] or JOBS)
