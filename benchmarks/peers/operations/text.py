"""Peers of benchmarks/operations/text.cpp."""

import re
from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd
import scipy.sparse as sp
from gensim.models.phrases import Phrases
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

WINDOW, DIMENSIONS = 5, 32
WORD = re.compile(r"\w+(?:'\w+)*")


def top(scores, n=10):
    best = np.argpartition(scores, -n)[-n:]
    return best[np.argsort(-scores[best])]


def cooccurrence(path, weights, min_count=1):
    sentences = [line.split() for line in path.read_text().splitlines()]
    words, _ = pd.factorize(np.array(list(chain.from_iterable(sentences)), dtype=object))
    lines = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    frequent = np.bincount(words) >= min_count
    kept = frequent[words]
    words, lines = (np.cumsum(frequent, dtype=np.int32) - 1)[words[kept]], lines[kept]
    rows, cols, values = [], [], []
    for distance, weight in enumerate(weights, 1):
        same = lines[distance:] == lines[:-distance]
        rows.append(words[distance:][same])
        cols.append(words[:-distance][same])
        values.append(np.full(len(rows[-1]), weight))
    cells = np.concatenate(values), (np.concatenate(rows), np.concatenate(cols))
    left = sp.csr_array(cells, (frequent.sum(),) * 2)
    return left + left.T


def ppmi(counts):
    contexts = counts.sum(axis=0) ** 0.75
    result = counts.copy()
    result.data *= (contexts.sum() / contexts)[result.indices]
    result.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    np.log(np.maximum(result.data, 1, out=result.data), out=result.data)
    result.eliminate_zeros()
    return result


def log_entropy(counts):
    shares = counts.data / counts.sum(axis=0)[counts.indices]
    weights = 1 + np.bincount(counts.indices, shares * np.log(shares)) / np.log(counts.shape[0])
    result = counts.log1p()
    result.data *= weights[result.indices]
    return normalize(result, copy=False)


def counting(inputs):
    path, lines = inputs.file("text.txt"), inputs.lines("text.txt")

    def ranked(tokens):
        return Counter(tokens).most_common()

    yield "`build_vocabulary` of a file", "Python", lambda: ranked(path.read_text().split())
    yield "Of prose", "Python", lambda: ranked(WORD.findall(path.read_text().casefold()))
    yield "`cooccurrence`", "SciPy", lambda: cooccurrence(path, [1.0] * WINDOW)
    yield "`find_phrases`", "gensim", lambda: Phrases(
        map(str.split, lines), min_count=5, threshold=0.5, scoring="npmi"
    ).export_phrases()
    counter = CountVectorizer(analyzer=str.split)
    yield "`document_counts`", "scikit-learn", lambda: counter.fit_transform(lines)
    folder = inputs.file("documents")
    yield "`read_documents`, a twentieth", "Python", lambda: [
        (file.name, file.read_bytes()) for file in sorted(folder.iterdir())
    ]


def indexes(inputs):
    weigh, query = TfidfVectorizer(analyzer=str.split), inputs.lines("query")
    postings = weigh.fit_transform(inputs.lines("text.txt")).T.tocsr()
    axes, documents = (inputs.dense(f"lsa-{x}").astype(np.float32) for x in ("axes", "documents"))
    documents = normalize(documents)

    def fold():
        terms = weigh.transform(query)
        return terms.data.astype(np.float32) @ axes[terms.indices]

    yield "`KeywordIndex::search`", "scikit-learn", lambda: top(
        (weigh.transform(query) @ postings).toarray()[0]
    )
    yield "The same as pure LSA", "scikit-learn", lambda: top(documents @ fold())


def weighting(inputs):
    pairs, counts = inputs.sparse("pair-counts"), inputs.sparse("document-counts")
    yield "`ppmi`", "SciPy", lambda: ppmi(pairs)
    yield "`tf_idf`", "scikit-learn", lambda: TfidfTransformer().fit_transform(counts)
    yield "`log_entropy`", "SciPy", lambda: log_entropy(counts)

    def word_vectors():
        harmonic = 1 / np.arange(1, WINDOW + 1)
        a = ppmi(cooccurrence(inputs.file("text.txt"), harmonic, 3).astype(inputs.dtype))
        u, s, vt = randomized_svd(a, DIMENSIONS, n_iter=4, random_state=1)
        return (u + vt.T) * np.sqrt(s)

    yield "`word_vectors`", "scikit-learn", word_vectors

    unit = normalize(inputs.dense("word-vectors"))
    a, b, c, d = ((np.arange(500) + i) % len(unit) for i in range(4))

    def accuracy():
        scores = (unit[b] - unit[a] + unit[c]) @ unit.T
        np.put_along_axis(scores, np.column_stack([a, b, c]), -np.inf, 1)
        return np.mean(scores.argmax(1) == d)

    yield "`evaluate_analogies`, 500", "NumPy", accuracy


def peers(inputs):
    if inputs.dtype == np.float64:
        yield from counting(inputs)
        yield from indexes(inputs)
    yield from weighting(inputs)
