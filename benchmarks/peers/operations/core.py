"""Peers of benchmarks/operations/core.cpp."""

import numpy as np
import pandas as pd


def indexed(labels):
    """pandas builds its hash table at the first look-up."""
    index = pd.Index(labels, dtype=object)
    index.get_loc(labels[0])
    return index


def peers(inputs):
    labels = np.array(inputs.lines("labels"), dtype=object)
    shuffled = np.array(inputs.lines("shuffled"), dtype=object)
    index, reordered = indexed(labels), indexed(shuffled)
    yield "`LabelIndex` from labels", "pandas", lambda: indexed(shuffled)
    yield "`positions`", "pandas", lambda: index.get_indexer(reordered)
