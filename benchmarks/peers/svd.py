"""Times svd beside SciPy's ARPACK and PROPACK, on the same matrices and threads.

Arguments choose matrices by name. Each solver computes both factors to semspace's default
tolerance. svds squares its `tol` before passing it on, which can buy far more accuracy than was
asked for, so a peer is first given the square root, and keeps that if its residual is in tolerance.
"""

import functools
import gzip
import statistics
import sys

import harness

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sp
from scipy.sparse.linalg import norm, svds
from sklearn.feature_extraction.text import TfidfVectorizer

TOLERANCES = {"float32": 1e-4, "float64": 1e-8}


def from_cells(rows, cols, values):
    return sp.csr_array((values, (pd.factorize(rows)[0], pd.factorize(cols)[0])))


def conceptnet():
    path = harness.public_data("conceptnet4/en.tsv")
    edges = pd.read_csv(path, sep="\t", keep_default_na=False, quoting=3)
    features = [edges.relation + "/" + edges.target, edges.source + "\\" + edges.relation]
    concepts = pd.concat([edges.source, edges.target])
    return from_cells(concepts, pd.concat(features), np.tile(edges.weight, 2))


def normalized():
    a = conceptnet()
    return sp.diags_array(norm(a, axis=1) ** -0.5) @ a @ sp.diags_array(norm(a, axis=0) ** -0.5)


def ppmi():
    """Words seen ten times, window 5 with linear weights, context counts to the power 0.75."""
    lines = [line.split() for line in open(harness.corpus(), encoding="utf-8")]
    words = pd.Series([word for line in lines for word in line])
    line_of = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    counts = words.value_counts()
    ids = counts.index[counts >= 10].get_indexer(words)
    ids, line_of = ids[ids >= 0], line_of[ids >= 0]
    pairs = sp.csr_array((ids.max() + 1,) * 2)
    for d in range(1, 6):
        near = line_of[d:] == line_of[:-d]
        cells = (np.full(near.sum(), (6 - d) / 5), (ids[d:][near], ids[:-d][near]))
        pairs += sp.csr_array(cells, pairs.shape)
    pairs = (pairs + pairs.T).tocoo()
    totals = pairs.sum(axis=1)
    contexts = totals**0.75 / (totals**0.75).sum()
    pairs.data = np.maximum(np.log(pairs.data / totals[pairs.row] / contexts[pairs.col]), 0)
    pairs.eliminate_zeros()
    return pairs


def documents():
    """Terms by documents: tf-idf of the corpus's first 50,000 lines."""
    lines = harness.corpus().read_text(encoding="utf-8").splitlines()[:50_000]
    return TfidfVectorizer(min_df=2).fit_transform(lines).T


def graph():
    """The undirected graph of Japanese ConceptNet."""
    with gzip.open(harness.public_data("conceptnet4/ja.graph.gz"), "rt", encoding="utf-8") as lines:
        ends = np.array([line.split("\t")[:2] for line in lines if line.strip()])
    nodes = pd.factorize(ends.ravel())[0].reshape(-1, 2)
    return sp.csr_array((np.ones(nodes.size), (nodes.ravel(), nodes[:, ::-1].ravel())))


def suitesparse(name):
    file = f"matrix-market/{name}.mtx"
    return lambda: scipy.io.mmread(harness.public_data(file), spmatrix=False)


SMALL_KS = (2, 10, 50)
MATRICES = {
    "ConceptNet": (conceptnet, [2, 10, 50, 100]),
    "ConceptNet, normalised": (normalized, [2, 10, 50, 100]),
    "PPMI": (ppmi, [2, 10, 50, 300]),
    "Terms by documents": (documents, [2, 10, 50, 100]),
    "Graph": (graph, [2, 10, 50, 150]),
    "cryg2500": (suitesparse("cryg2500"), [2, 10, 50]),
    "zenios": (suitesparse("zenios"), [2, 10, 50]),
    "west0067": (suitesparse("west0067"), [2, 10, 50]),
    "karate": (suitesparse("karate"), [2, 10]),
    "lp_afiro": (suitesparse("lp_afiro"), [2, 10]),
}


def residual(a, u, s, vt):
    u, v = u.astype(float), vt.T.astype(float)
    errors = (a @ v - u * s, a.T @ u - v * s)
    return max(np.linalg.norm(error, axis=0).max() for error in errors) / s.max()


def tuned(a, k, solver):
    """The cheapest call that is accurate, its seconds and its residual; None if it gives up."""
    tolerance = TOLERANCES[a.dtype.name]
    # PROPACK cannot restart, and its default of 10 k steps is too few for a small k.
    steps = max(10 * k, 300) if solver == "propack" else None
    try:
        for tol in (tolerance**0.5, tolerance):
            call = functools.partial(svds, a, k, tol=tol, solver=solver, maxiter=steps, rng=1)
            seconds, factors = harness.median_time(call, repeats=1)
            error = residual(a, *factors)
            if error <= tolerance:
                break
    except np.linalg.LinAlgError:
        return None
    return call, seconds, error


def time_peer(a, k, solver):
    """Median seconds and the largest residual over the first value; None if the solver gives up."""
    if not (found := tuned(a, k, solver)):
        return None
    call, first, error = found
    more = [harness.median_time(call, repeats=1)[0] for _ in range(2 if first > 0.01 else 14)]
    return statistics.median([first, *more]), error


def cell(result):
    return f"{harness.duration(result[0])} ({result[1]:.0e})" if result else "failed"


def compare(name):
    """Maps (k, type) to the peers' results, then ours from the native and the -O2 build."""
    make, ks = MATRICES[name]
    path = harness.SCRATCH / "svd.mtx"
    scipy.io.mmwrite(path, make(), symmetry="general")
    a = scipy.io.mmread(path, spmatrix=False).tocsr()
    env = {"SEMSPACE_MATRIX": path, "SEMSPACE_K": " ".join(map(str, ks))}
    builds = [harness.ours("svd", preset=preset, env=env) for preset in ("native", "release")]
    return {
        (k, scalar): (
            [time_peer(a.astype(dtype), k, solver) for solver in ("arpack", "propack")],
            *(build[f"{dtype}/{k}"] for build in builds),
        )
        for k in ks
        for scalar, dtype in (("float", "float32"), ("double", "float64"))
    }


def speedup(peers, ours):
    return harness.ratio(min(peer[0] for peer in peers if peer) / ours["seconds"])


def main(names):
    results = {name: compare(name) for name in names}
    columns = ("ARPACK", "PROPACK", "semspace", "Ratio", "At `-O2`")
    harness.table("svd-large-k", "Matrix", "k", "Type", *columns)
    for name, cases in results.items():
        for (k, scalar), (peers, native, plain) in cases.items():
            if k not in SMALL_KS:
                times = map(cell, [*peers, (native["seconds"], native["residual"])])
                ratios = speedup(peers, native), speedup(peers, plain)
                harness.print_row(name, k, scalar, *times, *ratios)

    harness.table("svd-small-k", "Matrix", *(f"k = {k}" for k in SMALL_KS))
    for name, cases in results.items():
        cells = (
            ", ".join(speedup(*case[:2]) for key, case in cases.items() if key[0] == k)
            for k in SMALL_KS
        )
        harness.print_row(name, *cells)


if __name__ == "__main__":
    main(sys.argv[1:] or MATRICES)
