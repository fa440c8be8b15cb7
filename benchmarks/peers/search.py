"""Exact top 10 by cosine, against faiss's IndexFlatIP, on random and on real vectors.

The first run makes the vectors and keeps them in build/peers. Name data sets to run only those.
"""

import itertools
import os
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


def our_runs(path, score_sum):
    """Both builds, and the plain one with its narrower kernels."""
    env = {"SEMSPACE_VECTORS": path}
    plain = harness.ours("search", "^(one|batch).*/file", env=env)
    native = harness.ours("search", "^(one|batch)/file", "native", env=env)
    for case, run in (*plain.items(), *native.items()):
        if case.startswith("batch") and abs(run["score_sum"] - score_sum) > 1e-9:
            raise SystemExit(f"{path.name}, {case}: the scores are not those of brute force")
    return plain, native


def main():
    data = {name: prepared(name) for name in sys.argv[1:] or DATA}
    os.sync()  # or writing new files out would run beside the first timings
    titles = {name: "{}, {:,} × {}".format(name, *data[name][1].shape) for name in data}
    columns = ("faiss", "semspace", "Ratio", "`-march=native`", "AVX2 kernels", "SSE2 kernels")
    harness.table("search", "Vectors", "Queries", *columns)
    for name, (path, vectors, score_sum) in data.items():
        plain, native = our_runs(path, score_sum)
        for case, theirs in faiss_seconds(vectors).items():
            ours = plain[f"{case}/file"]
            others = native[f"{case}/file"], plain[f"{case}_avx2/file"], plain[f"{case}_baseline/file"]
            harness.print_row(
                titles[name],
                "1" if case == "one" else f"{QUERIES:,}",
                harness.duration(theirs),
                harness.duration(ours["seconds"]),
                harness.ratio(theirs / ours["seconds"]),
                *(harness.duration(run["seconds"]) for run in others),
            )

    harness.table("search-memory", "Vectors", "Their size", "Memory beside them")
    for name, (path, vectors, _) in data.items():
        if vectors.nbytes < 1e8:  # the allocator would reuse memory that is already resident
            continue
        env = {"SEMSPACE_VECTORS": path}
        extra = harness.ours("search", "^memory/file", repeats=1, env=env)["memory/file"]["extra"]
        harness.print_row(titles[name], f"{vectors.nbytes / 1e6:.0f} MB", f"{extra:.1%}")


if __name__ == "__main__":
    main()
