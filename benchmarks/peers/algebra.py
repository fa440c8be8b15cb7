"""Algebra by label against the same work on bare Eigen matrices, both in benchmarks/algebra.cpp."""

import harness


def main():
    results = harness.ours("algebra", min_time=0.03)
    columns = "Operation", "Eigen", "Shared index", "Equal indexes", "Ours over Eigen's"
    harness.table("algebra-eigen", *columns)
    for operation in dict.fromkeys(name.split("/")[0] for name in results):
        eigen, shared, equal = (
            results.get(f"{operation}/{kind}", {}).get("seconds")
            for kind in ("eigen", "shared", "equal")
        )
        times = (harness.duration(seconds) if seconds else "" for seconds in (eigen, shared, equal))
        harness.print_row(operation, *times, f"{max(shared, equal or 0) / eigen:.2f}")


if __name__ == "__main__":
    main()
