"""Peers of benchmarks/operations/matrix.cpp: SciPy and NumPy on the values, pandas on the labels.

Where labels agree, the peer is spared them altogether. Results are brought to the form that ours
have: a new index can be looked up in, and a sparse row is in column order.
"""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.linalg import lsmr


def indexed(labels):
    """pandas builds its hash table at the first look-up."""
    index = pd.Index(labels, dtype=object)
    index.get_loc(index[0])
    return index


def in_order(a):
    a.sort_indices()
    return a


def holding(a, values):
    return sp.csr_array((values, a.indices.copy(), a.indptr.copy()), a.shape)


def per_entry(a, row_values):
    return np.repeat(row_values, np.diff(a.indptr))


def row_sums(a, values):
    return sp.csr_array((values, a.indices, a.indptr), a.shape).sum(axis=1)


def col_sums(a, values):
    return np.bincount(a.indices, values, a.shape[1])


def union(first, second):
    """The labels of both, and where those of the second go."""
    places = first.get_indexer(second)
    new = places < 0
    places[new] = len(first) + np.arange(new.sum())
    return indexed(first.append(second[new])), places


def moved(a, rows, cols, shape):
    """Row i goes to rows[i] and column j to cols[j]."""
    rows, cols = per_entry(a, rows.astype(np.int32)), cols.astype(np.int32)[a.indices]
    return sp.csr_array((a.data, (rows, cols)), shape)


def building(m):
    cells = m.a.tocoo()
    order = np.random.default_rng(3).permutation(cells.nnz)
    facts = m.rows.values[cells.row[order]], m.cols.values[cells.col[order]], cells.data[order]

    def build():
        (i, rows), (j, cols) = pd.factorize(facts[0]), pd.factorize(facts[1])
        return sp.csr_array((facts[2], (i, j))), indexed(rows), indexed(cols)

    def add_by_label():
        (rows, i), (cols, j) = union(m.rows, m.other_rows), union(m.cols, m.other_cols)
        shape = len(rows), len(cols)
        starts = np.pad(m.a.indptr, (0, len(rows) - len(m.rows)), "edge")
        return sp.csr_array((m.a.data, m.a.indices, starts), shape) + moved(m.other, i, j, shape)

    def merge_rows():
        groups, _ = pd.factorize(np.array([label[:3] for label in m.rows.values], dtype=object))
        starts = np.arange(len(m.rows) + 1, dtype=np.int32)
        ones = sp.csr_array((np.ones(len(m.rows), m.a.dtype), groups.astype(np.int32), starts))
        return in_order(ones.T.tocsr() @ m.a)

    yield "`SparseMatrixBuilder`", "pandas", build
    yield "Sparse `transpose`", "SciPy", lambda: m.a.T.tocsr()
    yield "Sparse + sparse, other labels", "SciPy", add_by_label
    yield "`prune`", "SciPy", lambda: prune(m, 5)
    yield "`merge_rows`", "SciPy", merge_rows


def products(m):
    flipped, square = m.corner.T.tocsr(), m.u.T @ m.u
    x, y = m.u[:, 0].copy(), m.v[:, 0].copy()
    yield "Sparse × sparse", "SciPy", lambda: m.corner @ flipped  # left unsorted
    yield "Sparse × dense", "SciPy", lambda: m.a @ m.v
    yield "Dense × dense", "NumPy", lambda: m.u @ square
    yield "Sparse × vector", "SciPy", lambda: m.a @ y
    yield "Vector × sparse", "SciPy", lambda: x @ m.a


def prune(m, cutoff):
    a, rows, cols = m.a, m.rows.values, m.cols.values
    while True:
        i, j = np.diff(a.indptr) >= cutoff, np.bincount(a.indices, minlength=len(cols)) >= cutoff
        if i.all() and j.all():
            break
        a, rows, cols = a[i][:, j], rows[i], cols[j]
    sides = (m.rows, rows), (m.cols, cols)
    return a, [old if len(new) == len(old) else indexed(new) for old, new in sides]


def center_both(a):
    """Least squares on a design matrix with columns of length 1, to our tolerance."""
    rows = per_entry(a, np.arange(a.shape[0], dtype=np.int32))
    lines = np.column_stack([rows, a.shape[0] + a.indices]).ravel()
    scales = np.maximum(np.bincount(lines), 1) ** -0.5
    design = sp.csr_array((scales[lines], lines, np.arange(0, len(lines) + 1, 2, dtype=np.int32)))
    rest = a.data - a.data.mean(dtype=np.float64)
    tolerance = 1e-7 if a.dtype == np.float32 else 1e-10
    return holding(a, rest - design @ lsmr(design, rest, atol=tolerance, btol=0)[0])


def weighting(m):
    a = m.a

    def normalize_all():
        squares = a.data**2
        rows, cols = row_sums(a, squares) ** 0.25, col_sums(a, squares).astype(a.dtype) ** 0.25
        return holding(a, a.data / (per_entry(a, rows) * cols[a.indices]))

    yield "`normalize_all`", "NumPy", normalize_all
    yield "`center`", "SciPy", lambda: center_both(a)


def peers(inputs):
    m = SimpleNamespace(u=inputs.dense("matrix-u"), v=inputs.dense("matrix-v"))
    m.a, m.other, m.corner = (inputs.sparse(f"matrix-{name}") for name in ("a", "other", "corner"))
    for kind in ("", "other-"):
        for name in (f"{kind}rows", f"{kind}cols"):
            setattr(m, name.replace("-", "_"), indexed(inputs.lines(f"matrix-{name}")))
    for group in (building, products, weighting):
        yield from group(m)
