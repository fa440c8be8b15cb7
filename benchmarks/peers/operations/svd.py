"""Peers of benchmarks/operations/svd.cpp, at the same accuracy."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from svd import tuned


def solvers(name, a, k):
    for solver in ("arpack", "propack"):
        if found := tuned(a, k, solver):
            yield name, solver.upper(), found[0]


def centred(a):
    means = a.mean(axis=0).astype(a.dtype)

    def multiply(x):
        return a @ x - means @ x

    def multiply_transposed(x, transposed=a.T):
        return transposed @ x - np.multiply.outer(means, x.sum(axis=0))

    return LinearOperator(
        a.shape, multiply, multiply_transposed, multiply, a.dtype, multiply_transposed
    )


def peers(inputs):
    a = inputs.sparse("svd-sparse")
    yield from solvers("`svd`, sparse, k = 3", a, 3)
    yield from solvers("`svd`, sparse, k = 30", a, 30)
    yield from solvers("`svd`, Spectra alone, k = 30", a, 30)
    yield from solvers("`svd`, centred, k = 30", centred(a), 30)
    yield from solvers("`svd` of an operator, k = 30", aslinearoperator(a), 30)

    more, s = inputs.sparse("svd-more"), inputs.dense("svd-s").ravel()
    u, v = inputs.dense("svd-u"), inputs.dense("svd-v")
    yield "`fold_rows`", "SciPy", lambda: more @ v / s
    yield "`fold_cols`", "SciPy", lambda: more.T @ u / s

    dense = inputs.dense("svd-dense")
    for name, k in (("k = 3", 3), ("a quarter", dense.shape[1] // 4), ("in full", None)):
        yield f"`svd`, dense, {name}", "LAPACK", lambda: np.linalg.svd(dense, full_matrices=False)
        if k:
            yield from solvers(f"`svd`, dense, {name}", dense, k)
