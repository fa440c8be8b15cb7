"""Peers of benchmarks/operations/core.cpp."""

import numpy as np
import pandas as pd
import scipy.stats


def indexed(labels):
    """pandas builds its hash table at the first look-up."""
    index = pd.Index(labels, dtype=object)
    index.get_loc(labels[0])
    return index


def top(scores, n):
    best = np.argpartition(scores, -n)[-n:]
    return best[np.argsort(-scores[best])]


def peers(inputs):
    labels = np.array(inputs.lines("labels"), dtype=object)
    shuffled = np.array(inputs.lines("shuffled"), dtype=object)
    index, reordered = indexed(labels), indexed(shuffled)
    half = index.get_indexer(reordered)[: len(labels) // 2]
    yield "`LabelIndex` from labels", "pandas", lambda: indexed(shuffled)
    yield "`positions`", "pandas", lambda: index.get_indexer(reordered)
    yield "`subset` of half", "pandas", lambda: indexed(labels[half])

    a, b = inputs.dense("scores")
    yield "`TopN` of 10", "NumPy", lambda: top(a, 10)
    # Equal scores must keep their order.
    yield "`TopN` of all", "NumPy", lambda: np.argsort(-a, kind="stable")
    yield "`average_ranks`", "SciPy", lambda: scipy.stats.rankdata(a)
    yield "`spearman`", "SciPy", lambda: scipy.stats.spearmanr(a, b)

    random, drawn = np.random.default_rng(1), a.copy()
    yield "`Random::uniform`", "NumPy", lambda: random.random(out=drawn)
    yield "`Random::normal`", "NumPy", lambda: random.standard_normal(out=drawn)
    yield "`Random::shuffle`", "NumPy", lambda: random.shuffle(drawn)
