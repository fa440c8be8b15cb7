"""Peers of benchmarks/operations/io_save.cpp: NumPy's arrays and lists of labels in one file.

They keep no checksum and check nothing. Like ours, they replace a file only once it is on the disk.
"""

import os

import numpy as np


def save(path, indexes, arrays):
    temporary = path.with_suffix(".new")
    with open(temporary, "wb") as file:
        for labels in indexes:
            np.save(file, np.frombuffer("\n".join(labels).encode(), np.uint8))
        for array in arrays:
            np.save(file, array)
        file.flush()
        os.fsync(file.fileno())
    os.replace(temporary, path)


def load(path, indexes, arrays):
    with open(path, "rb") as file:
        lists = [np.load(file).tobytes().decode().split("\n") for _ in indexes]
        positions = [dict(zip(labels, range(len(labels)))) for labels in lists]
        return positions, [np.load(file) for _ in arrays]


def peers(inputs):
    path, labels = inputs.file("model.npy"), inputs.lines("saved_labels")
    sparse, dense = inputs.sparse("saved_sparse"), inputs.dense("saved_dense")
    count, random = len(labels), np.random.default_rng(1)
    edges = [random.integers(count, size=(10 * count, 3), dtype=np.int32), random.random(10 * count)]
    models = {
        "SparseMatrix": (2, [sparse.indptr, sparse.indices, sparse.data]),
        "DenseMatrix": (1, [dense]),
        "Embedding": (1, [dense]),
        "Vector": (1, [dense[:, 0].copy()]),
        "Svd": (2, [dense, dense[0], dense]),
    }
    if inputs.dtype == np.float64:
        models |= {
            "LabelIndex": (1, []),
            "Network": (1, edges),
            "RelatedPairs": (1, [edges[0][:count, :2].copy()]),
            "PoincareEmbedding": (1, [dense]),
            "ItemMemory": (1, [random.integers(256, size=(count, 256), dtype=np.uint8)]),
        }
    for name, (index_count, arrays) in models.items():
        indexes = [labels] * index_count
        yield f"`save` `{name}`", "NumPy", lambda: save(path, indexes, arrays)
        yield f"`load` `{name}`", "NumPy", lambda: load(path, indexes, arrays)
