"""Peers of benchmarks/operations/poincare.cpp. Training is compared in peers/poincare.py."""

import numpy as np
from gensim.models.poincare import PoincareKeyedVectors
from scipy.spatial.distance import cdist


def gap(x):
    return 1 - x @ x


def least(values, n):
    found = np.argpartition(values, n)[:n]
    return found[np.argsort(values[found])]


def peers(inputs):
    points, (u, v) = inputs.dense("ball"), inputs.lines("ball_pair")
    ball = PoincareKeyedVectors(points.shape[1], 0, dtype=np.float64)
    ball.add_vectors(inputs.lines("ball_labels"), points)
    yield "`distances`", "gensim", lambda: ball.distances(u)
    yield "`nearest` 10", "gensim", lambda: ball.most_similar(u, topn=10)
    yield "`rank`", "gensim", lambda: ball.rank(u, v)
    yield "`likely_parents` 10", "gensim", lambda: ball.closest_parent(u)
    yield "`likely_ancestors` 10", "gensim", lambda: ball.closest_parent(u)
    yield "`likely_descendants` 10", "gensim", lambda: ball.closest_child(u)

    # Faster than gensim: the gaps are kept, and a search needs no inverse cosh.
    gaps = 1 - np.einsum("ij,ij->i", points, points)
    x, other = ball[u], ball.get_index(v)

    def keys():
        return cdist(x[None], points, "sqeuclidean")[0] / gaps

    def rank(all_keys):
        return np.count_nonzero(all_keys < all_keys[other])

    yield "`distances`", "SciPy", lambda: np.arccosh(1 + 2 / gap(x) * keys())
    yield "`nearest` 10", "SciPy", lambda: least(keys(), 11)
    yield "`rank`", "SciPy", lambda: rank(keys())
