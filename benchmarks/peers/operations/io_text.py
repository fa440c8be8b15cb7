"""Peers of benchmarks/operations/io_text.cpp. Each goes on to the same labels and positions."""

import csv
import gzip
import json
import os

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sp
from gensim.models import KeyedVectors


def count_lines(file):
    with file:
        return sum(1 for _ in file)


def read_labels(path):
    labels = path.read_text(encoding="utf-8").splitlines()
    return dict(zip(labels, range(len(labels))))


def write_labels(labels):
    with open(os.devnull, "w", encoding="utf-8") as file:
        file.write("\n".join(labels))


def table(path, sep="\t", **options):
    return pd.read_csv(path, sep=sep, na_filter=False, **options)


def number_ends(first, second):
    return pd.factorize(np.concatenate([first.to_numpy(object), second.to_numpy(object)]))


def read_network(path):
    edges = table(path)
    return number_ends(edges["source"], edges["target"]), pd.factorize(edges["relation"]), edges


def read_conceptnet(path):
    edges = table(path, header=None, usecols=[1, 2, 3, 4], quoting=csv.QUOTE_NONE)
    weights = [json.loads(text)["weight"] for text in edges[4].to_numpy(object)]
    return number_ends(edges[2], edges[3]), pd.factorize(edges[1]), weights


def read_ratings(path):
    keys = ["concept", "side", "relation", "other"]
    return table(path, ",").groupby(keys, sort=False)["rating"].mean()


def read_pairs(path):
    pairs = table(path)
    return number_ends(pairs["child"], pairs["parent"])


def read_cells(path, dtype):
    cells = table(path, dtype={"value": dtype})
    rows, cols = (pd.factorize(cells[name])[0] for name in ("row", "column"))
    return sp.csr_array((cells["value"].to_numpy(), (rows, cols)))


def write_market(matrix):
    with open(os.devnull, "wb") as file:
        scipy.io.mmwrite(file, matrix, symmetry="general")


def write_table(frame, index=False):
    return lambda: frame.to_csv(os.devnull, sep="\t", index=index)


def any_scalar(inputs):
    file = inputs.file
    labels = inputs.lines("labels.txt")
    yield "`LineReader`", "Python", lambda: count_lines(open(file("lines.txt"), encoding="utf-8"))
    yield (
        "`LineReader` through `gzip`",
        "Python",
        lambda: count_lines(gzip.open(file("lines.gz"), "rt", encoding="utf-8")),
    )
    yield "`read_labels`", "Python", lambda: read_labels(file("labels.txt"))
    yield "`write_labels`", "Python", lambda: write_labels(labels)
    yield "`write_tsv`, network", "pandas", write_table(table(file("network.tsv")))
    yield "`read_network`", "pandas", lambda: read_network(file("network.tsv"))
    yield "`read_conceptnet`", "pandas", lambda: read_conceptnet(file("conceptnet.csv"))
    yield "`read_ratings`", "pandas", lambda: read_ratings(file("ratings.csv"))
    yield "`write_tsv`, hierarchy", "pandas", write_table(table(file("tree.tsv")))
    yield "`read_related_pairs`", "pandas", lambda: read_pairs(file("tree.tsv"))
    yield (
        "`read_poincare`",
        "gensim",
        lambda: KeyedVectors.load_word2vec_format(str(file("ball.vec")), datatype=np.float64),
    )


def peers(inputs):
    dtype, file = inputs.dtype.type, inputs.file
    scalar = "float" if dtype == np.float32 else "double"
    if scalar == "double":
        yield from any_scalar(inputs)

    cells, market = file(f"cells.tsv.{scalar}"), file(f"{scalar}.mtx")
    matrix = scipy.io.mmread(market, spmatrix=False).tocsr().astype(dtype)
    yield "`write_tsv`, sparse", "pandas", write_table(table(cells, dtype={"value": dtype}))
    yield "`read_matrix_table`", "pandas", lambda: read_cells(cells, dtype)
    yield "`write_matrix_market`", "SciPy", lambda: write_market(matrix)
    yield "`read_matrix_market`", "SciPy", lambda: scipy.io.mmread(market, spmatrix=False).tocsr()

    grid = pd.DataFrame(inputs.dense("vectors"), inputs.lines("words"))
    words = KeyedVectors(grid.shape[1], dtype=dtype)
    words.add_vectors(list(grid.index), grid.to_numpy())

    def read_vectors(name, **options):
        return lambda: KeyedVectors.load_word2vec_format(str(file(name)), datatype=dtype, **options)

    yield "`write_tsv`, dense", "pandas", write_table(grid, index=True)
    yield "`read_npy`", "NumPy", lambda: np.linalg.norm(np.load(file(f"{scalar}.npy")), axis=1)
    yield "`write_word2vec_text`", "gensim", lambda: words.save_word2vec_format(os.devnull)
    yield "`read_vectors`, text", "gensim", read_vectors(f"{scalar}.vec")
    yield "`read_vectors`, binary", "gensim", read_vectors("vectors.bin", binary=True)
    if scalar == "float":
        yield (
            "`write_word2vec_binary`",
            "gensim",
            lambda: words.save_word2vec_format(os.devnull, binary=True),
        )
