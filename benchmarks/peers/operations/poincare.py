"""Peers of benchmarks/operations/poincare.cpp. Training is compared in peers/poincare.py."""

import numpy as np
from gensim.models.poincare import PoincareKeyedVectors
from scipy.spatial.distance import cdist


def gap(x):
    return 1 - x @ x


def distance(x, y):
    return np.arccosh(1 + 2 * ((x - y) @ (x - y)) / (gap(x) * gap(y)))


def mobius_add(x, y):
    xx, xy, yy = x @ x, x @ y, y @ y
    return ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy)


def exp_map(x, v):
    length = np.sqrt(v @ v)
    return mobius_add(x, np.tanh(length / gap(x)) / length * v)


def log_map(x, y):
    step = mobius_add(-x, y)
    length = np.sqrt(step @ step)
    return gap(x) * np.arctanh(length) / length * step


def gradient(x, y):
    squared, gaps = (x - y) @ (x - y), gap(x) * gap(y)
    cosh = 1 + 2 * squared / gaps
    return 4 / (gaps * np.sqrt(cosh * cosh - 1)) * (x - y + squared / gap(x) * x)


def least(values, n):
    found = np.argpartition(values, n)[:n]
    return found[np.argsort(values[found])]


def peers(inputs):
    points, (u, v) = inputs.dense("ball"), inputs.lines("ball_pair")
    ball = PoincareKeyedVectors(points.shape[1], 0, dtype=np.float64)
    ball.add_vectors(inputs.lines("ball_labels"), points)
    yield "`point`", "gensim", lambda: ball[u]
    yield "`norm`", "gensim", lambda: ball.norm(u)
    yield "`norm_difference`", "gensim", lambda: ball.difference_in_hierarchy(u, v)
    yield "`distance`", "gensim", lambda: ball.distance(u, v)
    yield "`similarity`", "gensim", lambda: ball.similarity(u, v)
    yield "`distances`", "gensim", lambda: ball.distances(u)
    yield "`nearest` 10", "gensim", lambda: ball.most_similar(u, topn=10)
    yield "`rank`", "gensim", lambda: ball.rank(u, v)
    yield "`nearer_than`", "gensim", lambda: ball.closer_than(u, v)
    yield "`likely_ancestors` 10", "gensim", lambda: ball.closest_parent(u)
    yield "`likely_descendants` 10", "gensim", lambda: ball.closest_child(u)

    # Faster than gensim: the gaps are kept, and a search needs no inverse cosh.
    gaps = 1 - np.einsum("ij,ij->i", points, points)
    x, y, other = ball[u], ball[v], ball.get_index(v)

    def spreads():
        return cdist(x[None], points, "sqeuclidean")[0] / gaps

    def rank(all_spreads):
        return np.count_nonzero(all_spreads < all_spreads[other])

    yield "`distances`", "SciPy", lambda: np.arccosh(1 + 2 / gap(x) * spreads())
    yield "`nearest` 10", "SciPy", lambda: least(spreads(), 11)
    yield "`rank`", "SciPy", lambda: rank(spreads())

    tangent = log_map(x, y)
    yield "`PoincareEmbedding` from points", "NumPy", lambda: (
        1 - np.einsum("ij,ij->i", points, points) > 0
    ).all()
    yield "`rim_gap`", "NumPy", lambda: gap(x)
    yield "`depth`", "NumPy", lambda: 2 * np.arctanh(np.sqrt(x @ x))
    yield "`kind_of`", "NumPy", lambda: (
        -(1 + 1000 * (np.sqrt(y @ y) - np.sqrt(x @ x))) * distance(x, y)
    )
    yield "`poincare_distance`", "NumPy", lambda: distance(x, y)
    yield "`poincare_distance_gradient`", "NumPy", lambda: gradient(x, y)
    yield "`mobius_add`", "NumPy", lambda: mobius_add(x, y)
    yield "`exp_map`", "NumPy", lambda: exp_map(x, tangent)
    yield "`log_map`", "NumPy", lambda: log_map(x, y)
    yield "`geodesic`", "NumPy", lambda: exp_map(x, 0.3 * log_map(x, y))
