"""Peers of benchmarks/operations/reasoning.cpp, by position and with no labels to look up."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import svds
from scipy.stats import kendalltau


def row_of_each(a):
    return np.repeat(np.arange(a.shape[0]), np.diff(a.indptr))


def stored(a, row):
    return slice(a.indptr[row], a.indptr[row + 1])


def prepare(a, power):
    values = a.data if power == 1 else np.copysign(np.sqrt(np.abs(a.data)), a.data)
    squares = sp.csr_array((values**2, a.indices, a.indptr), a.shape)
    rows, cols = squares.sum(axis=1) ** 0.25, squares.sum(axis=0) ** 0.25
    values = values / (np.repeat(rows, np.diff(a.indptr)) * cols[a.indices])
    return sp.csr_array((values, a.indices.copy(), a.indptr.copy()), a.shape)


def top(scores, without):
    scores[without] = -np.inf
    best = np.argpartition(scores, -10)[-10:]
    return best[np.argsort(-scores[best])]


def ranks(left, v, held_out, known):
    """Scores 128 rows at a time, by one matrix product."""
    rows = np.flatnonzero(np.diff(held_out.indptr))
    found = []
    for band in np.split(rows, range(128, len(rows), 128)):
        for row, scores in zip(band, left[band] @ v.T):
            wanted = held_out.indices[stored(held_out, row)]
            thresholds = scores[wanted]
            scores[wanted] = scores[known.indices[stored(known, row)]] = -np.inf
            found += [1 + np.count_nonzero(scores >= least) for least in thresholds]
    return np.sort(found)


def peers(inputs):
    a, held_out, first, second = (
        inputs.sparse(f"reasoning-{name}") for name in ("known", "held-out", "first", "second")
    )
    u, s, v = (inputs.dense(f"reasoning-{name}") for name in "usv")
    s = s.ravel()
    weights, left, prepared = s**2, u * s**2, prepare(a, 0.5)
    col_scales = abs(a).sum(axis=0) ** -0.25
    known, three = a.indices[stored(a, 7)], [1, 2, 3]
    # svds squares the tolerance, which then matches our residual.
    tolerance = (1e-4 if a.dtype == np.float32 else 1e-8) ** 0.5
    random = np.random.default_rng(1)

    def largest_value(m):
        return svds(m, 1, tol=tolerance, return_singular_vectors=False, rng=1)[0]

    def blend():
        return first / largest_value(first) + second / largest_value(second)

    def hold_out():
        drawn = random.random(a.nnz) < 0.1
        sides = [
            sp.csr_array((a.data * kept, a.indices.copy(), a.indptr.copy()), a.shape)
            for kept in (~drawn, drawn)
        ]
        for side in sides:
            side.eliminate_zeros()
        return sides

    def agreement():
        rows, cuts = row_of_each(a), range(2048, a.nnz, 2048)  # pieces that stay in the cache
        pieces = zip(np.split(rows, cuts), np.split(a.indices, cuts))
        scores = [np.einsum("ij,ij->i", left[i], v[j]) for i, j in pieces]
        return kendalltau(a.data, np.concatenate(scores))

    def explain():
        terms = prepared.data[stored(a, 7)] * (v[known] @ (v[7] * s))
        return left[7] @ v[7], known[np.argsort(-terms)]

    def new_concept():
        point = col_scales[three] * 3**-0.25 @ v[three] / s
        return top(v @ (point * weights), three)

    yield "`analogy_space`, 8 axes", "SciPy", lambda: svds(prepare(a, 1), 8, tol=tolerance, rng=1)
    yield "`blend`", "SciPy", blend
    yield "`hold_out` of a matrix", "SciPy", hold_out
    yield "`agreement`", "SciPy", agreement
    yield "`rank_held_out`", "NumPy", lambda: ranks(left, v, held_out, a)
    yield "Ten `neighbours`", "NumPy", lambda: top(u @ left[7], 7)
    yield "Ten from `predict`", "NumPy", lambda: top(v @ left[7], known)
    yield "`explain`", "NumPy", explain
    yield "Ten from `new_concept`", "NumPy", new_concept
