"""Peers of benchmarks/operations/space.cpp. NumPy and faiss search vectors normalised beforehand."""

import faiss
import numpy as np
from gensim.models import KeyedVectors
from scipy.linalg import orthogonal_procrustes


def top(scores, n=10):
    best = np.argpartition(scores, -n)[..., -n:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, -1)), -1)


def lengths(vectors):
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def flat_index(rows):
    index = faiss.IndexFlatIP(rows.shape[1])
    index.add(rows)
    return index


def batch(name, rows, queries):
    yield name, "NumPy", lambda: top(queries @ rows.T)
    if rows.dtype == np.float32:
        index = flat_index(rows)
        yield name, "faiss", lambda: index.search(queries, 10)


def embedding(vectors, labels):
    words = KeyedVectors(vectors.shape[1], dtype=vectors.dtype)
    words.add_vectors(labels, vectors)
    at, tenth, names = words.key_to_index, labels[::10], np.array(labels)
    unit = vectors / lengths(vectors)[:, None]
    a, b, c = unit[[at["re"], at["ne"], at["se"]]]

    def one_by_one():
        index = faiss.IndexFlatIP(unit.shape[1])
        for row in unit[::10, None]:
            index.add(row)

    def above(least):
        scores = unit @ b
        chosen = np.flatnonzero(scores >= least)
        return chosen[np.argsort(-scores[chosen])]

    def by_multiplication():
        moved = (1 + unit @ np.array([a, b, c]).T) / 2
        return top(moved[:, 1] * moved[:, 2] / (moved[:, 0] + 1e-6))

    def filtered():
        chosen = np.flatnonzero(np.strings.startswith(names, "te"))
        return chosen[top(unit[chosen] @ b)]

    yield "`Embedding` from a matrix", "NumPy", lambda: lengths(vectors)
    yield "That and a first search", "NumPy", lambda: top(vectors @ b / lengths(vectors))
    yield "`select` a tenth", "NumPy", lambda: vectors[[at[label] for label in tenth]]
    if vectors.dtype == np.float32:
        yield "`add` a tenth, one by one", "faiss", one_by_one
    yield "`procrustes`", "SciPy", lambda: vectors @ orthogonal_procrustes(unit[::10], unit[::10])[0]
    yield "`nearest` to a label", "gensim", lambda: words.most_similar("ne")
    yield from batch("`nearest` to a label", unit, b[None])
    yield from batch("`analogy` by addition", unit, (b + c - a)[None])
    yield "`nearest`, top 500", "NumPy", lambda: top(unit @ b, 500)
    yield "`nearest`, filter passing 2%", "NumPy", filtered
    yield "`nearest`, all above 0.4", "NumPy", lambda: above(0.4)
    yield "`analogy` by multiplication", "NumPy", by_multiplication
    yield "`rank` of an unrelated label", "NumPy", lambda: np.count_nonzero(unit @ b > b @ c)

    points, part = unit[:1000:10].copy(), unit[: len(unit) // 2 : 10].copy()
    yield from batch("`nearest_each` label", unit, points)
    yield from batch("`analogy_each`", unit, points + b - a)
    yield from batch("`nearest_all` of a twentieth", part, part)


def views(vectors, labels):
    at = {label: i for i, label in enumerate(labels)}
    s = np.linspace(2, 1, vectors.shape[1], dtype=vectors.dtype)
    row = vectors[at["ne"]] * s

    yield "`cosine_similarity` view", "NumPy", lambda: np.sqrt(
        np.einsum("ij,ij,j->i", vectors, vectors, s * s)
    )
    yield from batch("`row().top`", vectors, row[None])
    yield from batch("`top_each`", vectors, vectors[:1000:10] * s)
    yield "`row().to_dense`", "NumPy", lambda: vectors @ row
    shifts = vectors[:, 0].copy()
    yield "`row().top` with shifts", "NumPy", lambda: top(vectors @ row + shifts)
    left, right = vectors[::10].copy(), vectors[::10][: len(vectors) // 200 + 50].copy()
    yield "`to_dense`, 100 × 55 and 10,000 × 550", "NumPy", lambda: left @ (right * s).T


def peers(inputs):
    vectors, labels = inputs.dense("vectors"), inputs.lines("vector-labels")
    yield from embedding(vectors, labels)
    yield from views(vectors, labels)
