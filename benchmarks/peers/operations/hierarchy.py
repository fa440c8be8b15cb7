"""Peers of benchmarks/operations/hierarchy.cpp: SciPy for whole graphs, NetworkX for look-ups."""

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import breadth_first_order


def related_pairs(ends):
    codes, labels = pd.factorize(ends)
    cells = np.ones(len(codes) // 2, bool), (codes[0::2], codes[1::2])
    return labels, sp.csr_array(cells, (len(labels), len(labels)))


def close(edges):
    """The closure, by paths of one length after another, and the edges that no path implies."""
    longer = step = edges @ edges
    while step.nnz:
        step = step @ edges
        longer = longer + step
    return edges + longer, edges > longer


def peers(inputs):
    pairs = [line.split("\t") for line in inputs.lines("hierarchy")]
    ends = np.array(pairs, dtype=object).ravel()
    labels, edges = related_pairs(ends)
    closure, _ = close(edges)
    yield "`RelatedPairs` from labels", "pandas", lambda: related_pairs(ends)
    yield "`Hierarchy` from edges", "SciPy", lambda: close(edges)
    yield "`Hierarchy` from its closure", "SciPy", lambda: closure > closure @ closure

    (top,), asked = inputs.lines("top"), inputs.lines("asked")
    down, start = edges.T.tocsr().astype(float), list(labels).index(top)

    def below():
        return np.sort(breadth_first_order(down, start, return_predecessors=False))

    def subtree():
        kept = below()
        return labels[kept], close(edges[kept][:, kept])

    yield "`descendants` of a top node", "SciPy", lambda: labels[below()]
    yield "`subtree` of a top node", "SciPy", subtree

    graph = nx.DiGraph([(parent, child) for child, parent in pairs])
    yield "`is_a`", "NetworkX", lambda: [nx.has_path(graph, top, label) for label in asked]
    yield "`ancestors`", "NetworkX", lambda: [nx.ancestors(graph, label) for label in asked]
    yield "`descendants`", "NetworkX", lambda: [nx.descendants(graph, label) for label in asked]
