"""Peers of benchmarks/operations/matrix.cpp: SciPy and NumPy on the values, pandas on the labels.

Where labels agree, the peer is spared them altogether. Results are brought to the form that ours
have: a new index can be looked up in, and a sparse row is in column order.
"""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.linalg import lsmr
from sklearn.preprocessing import normalize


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
    """Row i goes to rows[i] and column j to cols[j], or nowhere if that is negative."""
    rows, cols = per_entry(a, rows.astype(np.int32)), cols.astype(np.int32)[a.indices]
    kept = (rows >= 0) & (cols >= 0)
    return sp.csr_array((a.data[kept], (rows[kept], cols[kept])), shape)


def making(m):
    cells = m.a.tocoo()
    order = np.random.default_rng(3).permutation(cells.nnz)
    facts = m.rows.values[cells.row[order]], m.cols.values[cells.col[order]], cells.data[order]

    def build():
        (i, rows), (j, cols) = pd.factorize(facts[0]), pd.factorize(facts[1])
        return sp.csr_array((facts[2], (i, j))), indexed(rows), indexed(cols)

    full, by_cols = m.corner.toarray(), m.a.tocsc()
    other = np.float64 if m.a.dtype == np.float32 else np.float32
    yield "`SparseMatrixBuilder`", "pandas", build
    yield "`to_dense`", "SciPy", m.corner.toarray
    yield "`to_sparse`", "SciPy", lambda: sp.csr_array(full)
    yield "Sparse `transpose`", "SciPy", lambda: m.a.T.tocsr()
    yield "Dense `transpose`", "NumPy", lambda: np.ascontiguousarray(m.u.T)
    yield "Sparse `cast`", "SciPy", lambda: m.a.astype(other)
    yield "Dense `cast`", "NumPy", lambda: m.u.astype(other)
    yield "`copy` of wrapped columns", "SciPy", by_cols.tocsr
    yield "Wrapped columns × vector", "SciPy", lambda: by_cols @ m.z


def reading(m):
    def top():
        best = np.argpartition(m.x, -10)[-10:]
        return m.rows.values[best[np.argsort(-m.x[best])]]

    yield "One cell", "SciPy", lambda: m.a[7, 7]
    yield "Sparse `row`", "SciPy", lambda: m.a[7:8].toarray()
    yield "Sparse `col`", "SciPy", lambda: m.a[:, 7:8].toarray()
    yield "Dense `row`", "NumPy", lambda: m.u[7].copy()
    yield "Dense `col`", "NumPy", lambda: m.u[:, 3].copy()
    yield "`top(10)` or `bottom(10)`", "NumPy", top


def arithmetic(m):
    def add_by_label():
        (rows, i), (cols, j) = union(m.rows, m.other_rows), union(m.cols, m.other_cols)
        shape = len(rows), len(cols)
        starts = np.pad(m.a.indptr, (0, len(rows) - len(m.rows)), "edge")
        return sp.csr_array((m.a.data, m.a.indices, starts), shape) + moved(m.b, i, j, shape)

    def add_vectors():
        rows, places = union(m.rows, m.other_rows)
        total = np.pad(m.x, (0, len(rows) - len(m.x)))
        total[places] += m.y
        return total

    def dot_by_label():
        places = m.rows.get_indexer(m.other_rows)
        return m.x[places[places >= 0]] @ m.y[places >= 0]

    twice = m.u * 2
    yield "Sparse + sparse", "SciPy", lambda: m.a + m.b
    yield "Sparse + sparse, other labels", "SciPy", add_by_label
    yield "Sparse `elementwise_product`", "SciPy", lambda: m.a.multiply(m.b)
    yield "Sparse × number", "SciPy", lambda: m.a * 3
    yield "Sparse `transform_values`", "SciPy", m.a.sqrt
    yield "Dense + dense", "NumPy", lambda: m.u + twice
    yield "Dense × number", "NumPy", lambda: m.u * 3
    yield "Vector + vector", "NumPy", lambda: m.x + m.y
    yield "Vector + vector, other labels", "pandas", add_vectors
    yield "`dot`", "NumPy", lambda: m.x @ m.y
    yield "`dot`, other labels", "pandas", dot_by_label


def products(m):
    flipped, wide = m.corner.T.tocsr(), np.ascontiguousarray(m.u.T)
    square, axes = wide @ m.u, m.u[7].copy()
    four, ones = [1, 2, 3, 4], np.ones(4, m.a.dtype)
    indicator = np.bincount(four, ones, len(m.z)).astype(ones.dtype)
    yield "Sparse × sparse", "SciPy", lambda: m.corner @ flipped  # left unsorted
    yield "Sparse × dense", "SciPy", lambda: m.a @ m.v
    yield "Dense × sparse", "SciPy", lambda: wide @ m.a
    yield "Dense × dense", "NumPy", lambda: m.u @ square
    yield "Sparse × vector", "SciPy", lambda: m.a @ m.z
    yield "Vector × sparse", "SciPy", lambda: m.x @ m.a
    yield "Dense × vector", "NumPy", lambda: m.u @ axes
    yield "Vector × dense", "NumPy", lambda: m.x @ m.u
    yield "Category × sparse", "SciPy", lambda: ones @ m.a[four]
    yield "Sparse × category", "SciPy", lambda: m.a @ indicator


def prune(m, cutoff):
    a, rows, cols = m.a, m.rows.values, m.cols.values
    while True:
        i, j = np.diff(a.indptr) >= cutoff, np.bincount(a.indices, minlength=len(cols)) >= cutoff
        if i.all() and j.all():
            break
        a, rows, cols = a[i][:, j], rows[i], cols[j]
        if cutoff == 1:
            break
    sides = (m.rows, rows), (m.cols, cols)
    return a, [old if len(new) == len(old) else indexed(new) for old, new in sides]


def parts(m):
    def filtered(labels, take):
        kept = labels.values < "n"
        return take(kept), indexed(labels.values[kept])

    def filter_entries():
        a = holding(m.a, m.a.data * (m.a.data > 1))
        a.eliminate_zeros()
        return a

    def grouping(labels):
        groups, names = pd.factorize(np.array([label[:3] for label in labels.values], dtype=object))
        starts = np.arange(len(labels) + 1, dtype=np.int32)
        return sp.csr_array((np.ones(len(labels), m.a.dtype), groups.astype(np.int32), starts))

    def reindex():
        places = m.rows.get_indexer(m.other_rows), m.cols.get_indexer(m.other_cols)
        return moved(m.b, *places, m.a.shape)

    def stack(join, both, first, second):
        return lambda: (join(both), indexed(first.append(second)))

    yield "Sparse `select_rows`", "SciPy", lambda: m.a[m.rows.get_indexer(m.some_rows)]
    yield "Sparse `select_cols`", "SciPy", lambda: in_order(m.a[:, m.cols.get_indexer(m.some_cols)])
    yield "Dense `select_rows`", "NumPy", lambda: m.u.take(m.rows.get_indexer(m.some_rows), axis=0)
    yield "`reindex`", "SciPy", reindex
    yield "`label_union`", "pandas", lambda: union(m.rows, m.other_rows)
    yield "`filter_rows`", "SciPy", lambda: filtered(m.rows, lambda kept: m.a[kept])
    yield "`filter_cols`", "SciPy", lambda: filtered(m.cols, lambda kept: m.a[:, kept])
    yield "`filter_entries`", "SciPy", filter_entries
    yield "`prune`", "SciPy", lambda: prune(m, 5)
    yield "`drop_empty`", "SciPy", lambda: prune(m, 1)
    yield "`rename_rows` or `rename_cols`", "pandas", lambda: indexed(m.rows.values + "!")
    yield "`merge_rows`", "SciPy", lambda: in_order(grouping(m.rows).T.tocsr() @ m.a)
    yield "`merge_cols`", "SciPy", lambda: in_order(m.a @ grouping(m.cols))
    yield "Sparse `stack_rows`", "SciPy", stack(sp.vstack, [m.a, m.b], m.rows, m.new_rows)
    yield "Sparse `stack_cols`", "SciPy", stack(sp.hstack, [m.a, m.b], m.cols, m.new_cols)
    yield "Dense `stack_rows`", "NumPy", stack(np.vstack, [m.u, m.u], m.rows, m.new_rows)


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

    def normalize_cols():
        return holding(a, a.data / np.sqrt(col_sums(a, a.data**2)).astype(a.dtype)[a.indices])

    def normalize_all():
        squares = a.data**2
        rows, cols = row_sums(a, squares) ** 0.25, col_sums(a, squares).astype(a.dtype) ** 0.25
        return holding(a, a.data / (per_entry(a, rows) * cols[a.indices]))

    def center_rows():
        return holding(a, a.data - per_entry(a, a.sum(axis=1) / np.maximum(np.diff(a.indptr), 1)))

    def center_cols():
        means = col_sums(a, a.data) / np.maximum(col_sums(a, None), 1)
        return holding(a, a.data - means.astype(a.dtype)[a.indices])

    yield "Sparse `normalize_rows`", "scikit-learn", lambda: normalize(a)
    yield "`normalize_cols`", "NumPy", normalize_cols
    yield "`normalize_all`", "NumPy", normalize_all
    yield "Dense `normalize_rows`", "scikit-learn", lambda: normalize(m.u)
    yield "`center` by rows", "NumPy", center_rows
    yield "`center` by columns", "NumPy", center_cols
    yield "`center` by both", "SciPy", lambda: center_both(a)


def peers(inputs):
    m = SimpleNamespace(u=inputs.dense("matrix-u"), v=inputs.dense("matrix-v"))
    m.x, m.y, m.z = m.u[:, 0].copy(), m.u[:, 1].copy(), m.v[:, 0].copy()
    m.a, m.b, m.corner = (inputs.sparse(f"matrix-{name}") for name in ("a", "b", "corner"))
    for kind in ("", "other-", "some-", "new-"):
        for name in (f"{kind}rows", f"{kind}cols"):
            setattr(m, name.replace("-", "_"), indexed(inputs.lines(f"matrix-{name}")))
    for group in (making, reading, arithmetic, products, parts, weighting):
        yield from group(m)
