"""From ConceptNet on disk to the ten concepts most like "dog", against pandas and SciPy.

The script is vectorised throughout, makes no names for features, and is timed with each of SciPy's
solvers. Starting Python and importing are not counted.
"""

import harness

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import norm, svds

NETWORK = harness.public_data("conceptnet4/en.tsv")
TOLERANCE = {"float": 1e-4, "double": 1e-8}  # the residuals that semspace allows


def concept_feature_matrix(cutoff, dtype):
    edges = pd.read_csv(
        NETWORK, sep="\t", quoting=3, na_filter=False, dtype={"relation": "category"}
    )
    ends, concepts = pd.factorize(pd.concat([edges.source, edges.target]))
    source, target = np.split(ends, 2)
    relation = edges.relation.cat.codes.to_numpy(np.int64) * 2 * len(concepts)
    features, _ = pd.factorize(np.concatenate([relation + 2 * target + 1, relation + 2 * source]))
    a = sparse.csr_matrix((np.tile(edges.weight.to_numpy(dtype), 2), (ends, features)))
    while cutoff:
        rows, cols = a.getnnz(axis=1) >= cutoff, a.getnnz(axis=0) >= cutoff
        if rows.all() and cols.all():
            break
        a, concepts = a[rows][:, cols], concepts[rows]
    return a, concepts


def tenth_score(cutoff, scalar, solver):
    a, concepts = concept_feature_matrix(cutoff, np.float32 if scalar == "float" else np.float64)
    a = sparse.diags(norm(a, axis=1) ** -0.5) @ a @ sparse.diags(norm(a, axis=0) ** -0.5)
    # svds squares the tolerance for ARPACK, which then bounds a relative residual.
    tolerance = TOLERANCE[scalar] ** 0.5
    u, s, _ = svds(a, 100, tol=tolerance, solver=solver, random_state=1)
    scores = u @ (u[concepts.get_loc("dog")] * s**2)
    best = np.argpartition(scores, -10)[-10:]
    return scores[best].min()


def main():
    results = harness.ours("reasoning", "first_answer")
    columns = "Cutoff", "Scalar", "semspace", "With ARPACK", "With PROPACK", "Ratio"
    harness.table("reasoning-first-answer", *columns)
    for cutoff in (5, 0):
        for scalar in TOLERANCE:
            name = f"first_answer/{scalar}/{cutoff}"
            times = []
            for solver in ("arpack", "propack"):
                seconds, score = harness.median_time(lambda: tenth_score(cutoff, scalar, solver))
                if abs(score / results[name]["tenth_score"] - 1) > 1e-3:
                    raise SystemExit(f"{name}: {solver} answers {score}, and semspace does not")
                times.append(seconds)
            ours = results[name]["seconds"]
            shown = map(harness.duration, (ours, *times))
            harness.print_row(cutoff, scalar, *shown, harness.ratio(min(times) / ours))


if __name__ == "__main__":
    main()
