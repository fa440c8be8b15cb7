"""Exact top 10 by cosine, against faiss's IndexFlatIP, on random and on real vectors.

The first run makes the vectors and keeps them in build/peers. Name data sets to run only those.
"""

import itertools
import sys

import harness

import faiss
import numpy as np

QUERIES = 1000


def random_vectors(size, dimensions):
    return np.random.default_rng(1).standard_normal((size, dimensions), dtype=np.float32)


def corpus_lines():
    """Latent semantic analysis of the corpus: a vector for each line."""
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer

    with open(harness.corpus()) as lines:
        chosen = (line for line in lines if len(line.split()) > 3)
        weights = TfidfVectorizer(min_df=5, dtype=np.float32).fit_transform(chosen)
    return TruncatedSVD(300, n_iter=1, random_state=1).fit(weights[::8]).transform(weights)


def corpus_words():
    """One epoch of word2vec, which leaves the vectors crowded in one direction."""
    from gensim.models import Word2Vec

    corpus = str(harness.corpus())
    return Word2Vec(corpus_file=corpus, epochs=1, max_final_vocab=22_500, workers=1).wv.vectors


DATA = {
    "random-large": lambda: random_vectors(400_000, 300),
    "lsa": corpus_lines,
    "random-small": lambda: random_vectors(22_000, 100),
    "word2vec": corpus_words,
}


def query_rows(vectors):
    return np.arange(QUERIES) * len(vectors) // QUERIES


def unit_rows(vectors):
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def brute_force_score_sum(vectors):
    unit = unit_rows(vectors.astype(np.float64))
    groups = np.array_split(unit[query_rows(vectors)], 10)
    return sum(np.partition(group @ unit.T, -10)[:, -10:].sum() for group in groups)


def prepared(name):
    """The vectors as a word2vec file and as an array, and the sum of their true top scores."""
    path, cache = (harness.SCRATCH / f"search-{name}.{suffix}" for suffix in ("bin", "npz"))
    if not cache.exists():
        vectors = DATA[name]().astype("<f4")
        with open(path, "wb") as out:
            out.write(b"%d %d\n" % vectors.shape)
            out.writelines(b"%d %s\n" % (i, row.tobytes()) for i, row in enumerate(vectors))
        np.savez(cache, vectors=vectors, score_sum=brute_force_score_sum(vectors))
    saved = np.load(cache)
    return path, saved["vectors"], saved["score_sum"]


def faiss_seconds(vectors):
    unit = unit_rows(vectors)
    index = faiss.IndexFlatIP(unit.shape[1])
    index.add(unit)
    queries = unit[query_rows(vectors)]
    singles = itertools.cycle(queries[:, None])
    calls = max(10, 4_000_000 // len(vectors))
    one, _ = harness.median_time(lambda: index.search(next(singles), 10), calls=calls)
    batch, _ = harness.median_time(lambda: index.search(queries, 10))
    return {"one": one, "batch": batch}


def main():
    data = {name: prepared(name) for name in sys.argv[1:] or DATA}
    harness.print_header("Vectors", "Queries", "faiss", "semspace", "Ratio", "`-march=native`")
    for name, (path, vectors, score_sum) in data.items():
        plain, native = (
            harness.ours("search", "^(one|batch)/file", preset, env={"SEMSPACE_VECTORS": path})
            for preset in ("release", "native")
        )
        for run in (plain, native):
            if abs(run["batch/file"]["score_sum"] - score_sum) > 1e-9:
                raise SystemExit(f"{name}: the scores are not those of brute force")
        for case, theirs in faiss_seconds(vectors).items():
            ours, tuned = (run[f"{case}/file"]["seconds"] for run in (plain, native))
            harness.print_row(
                f"{name}, {vectors.shape[0]:,} × {vectors.shape[1]}",
                "1" if case == "one" else f"{QUERIES:,}",
                harness.duration(theirs),
                harness.duration(ours),
                f"{theirs / ours:.1f}×",
                harness.duration(tuned),
            )


if __name__ == "__main__":
    main()
