"""Peers of benchmarks/operations/network.cpp, on edges that are already arrays of positions.

A feature or a pair is named by a pandas MultiIndex, which copies no text.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp


def indexed(index):
    """pandas builds its hash table at the first look-up."""
    index.get_indexer(index[:1])
    return index


def named(levels, codes):
    return indexed(pd.MultiIndex(levels, codes, verify_integrity=False))


def prune(a, cutoff):
    rows, cols = np.arange(a.shape[0]), np.arange(a.shape[1])
    while True:
        i, j = np.diff(a.indptr) >= cutoff, np.bincount(a.indices, minlength=len(cols)) >= cutoff
        if i.all() and j.all():
            return a, rows, cols
        a, rows, cols = a[i][:, j], rows[i], cols[j]


def peers(inputs):
    table = inputs.dense("network-edges")
    source, relation, target = (table[:, i].astype(np.int32) for i in range(3))
    weight = table[:, 3].copy()
    concepts, relations = (
        indexed(pd.Index(inputs.lines(f"network-{name}"), dtype=object))
        for name in ("concepts", "relations")
    )
    size = len(concepts)
    ends = np.concatenate([source, target])
    names = concepts.values[ends], relations.values[relation]

    def subnetwork(kept):
        places, used = pd.factorize(np.concatenate([source[kept], target[kept]]))
        return places, indexed(concepts[used]), pd.factorize(relation[kept]), weight[kept]

    def filter_by_options():
        return subnetwork((relation != 0) & (weight >= 0.8))

    def associations(kept=slice(None)):
        both = source[kept], target[kept]
        cells = np.concatenate(both), np.concatenate(both[::-1])
        return sp.csr_array((np.tile(weight[kept], 2), cells), (size, size))

    def k_core(k):
        neighbours = associations(source != target)
        neighbours.data[:] = 1
        inside = np.ones(size, bool)
        while (still := inside & (neighbours @ inside >= k)).sum() < inside.sum():
            inside = still
        return subnetwork(inside[source] & inside[target])

    def concept_features(cutoff):
        kind = relation.astype(np.int64) * 2 * size
        cols, keys = pd.factorize(np.concatenate([kind + 2 * target + 1, kind + 2 * source]))
        a, rows = sp.csr_array((np.tile(weight, 2), (ends, cols.astype(np.int32)))), concepts
        if cutoff:
            a, kept_rows, kept_cols = prune(a, cutoff)
            rows, keys = indexed(concepts[kept_rows]), keys[kept_cols]
        codes = keys % 2, keys // (2 * size), keys // 2 % size
        return a, rows, named([["left", "right"], relations, concepts], codes)

    def pair_relations():
        rows, keys = pd.factorize(source.astype(np.int64) * size + target)
        a = sp.csr_array((weight, (rows.astype(np.int32), relation)))
        return a, named([concepts, concepts], np.divmod(keys, size))

    yield "`add` each edge", "pandas", lambda: [pd.factorize(column) for column in names]
    yield "`filter_edges`", "pandas", filter_by_options
    yield "`k_core`", "SciPy", lambda: k_core(8)
    yield "`concept_feature_matrix`", "SciPy", lambda: concept_features(0)
    yield "`concept_feature_matrix`, cutoff 3", "SciPy", lambda: concept_features(3)
    yield "`association_matrix`", "SciPy", associations
    yield "`pair_relation_matrix`", "SciPy", pair_relations
