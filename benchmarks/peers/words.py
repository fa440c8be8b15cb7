"""Word vectors and document indexes beside gensim and scikit-learn, on the text in SEMSPACE_CORPUS.

Name "indexes", "vectors" or "xapian" to run only that.
"""

import itertools
import sys

import harness
import numpy as np
from gensim.models import Word2Vec
from scipy.stats import spearmanr
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

CORPUS = str(harness.corpus())
MIN_COUNT = 10  # the default of word_vectors


def compare(work, ours, peer, seconds):
    ratio = harness.ratio(seconds / ours["seconds"])
    harness.print_row(work, harness.duration(ours["seconds"]), peer, harness.duration(seconds), ratio)


def skip_gram(**options):
    return Word2Vec(
        vector_size=300, window=5, min_count=MIN_COUNT, sg=1, epochs=5, workers=harness.THREADS,
        **options,
    )


def indexes():
    ours = harness.ours("words", "counts|_index", repeats=5)
    with open(CORPUS, encoding="utf-8") as lines:
        texts = list(itertools.islice(lines, 50_000))
    tf_idf = TfidfVectorizer(analyzer=str.split)
    # ARPACK, because the default randomized solver does not reach the same singular vectors.
    lsa = TruncatedSVD(100, algorithm="arpack", tol=1e-4)

    def keyword_index(count):
        return tf_idf.fit_transform(texts[:count]).T.tocsr()

    def lsa_index(count):
        return normalize(lsa.fit_transform(tf_idf.fit_transform(texts[:count]).astype(np.float32)))

    def row(work, name, run, **options):
        compare(work, ours[name], "scikit-learn", harness.median_time(run, **options)[0])

    harness.table("words-indexes", "Work", "semspace", "Peer", "Its time", "Ratio")
    seconds, _ = harness.median_time(lambda: skip_gram().build_vocab(corpus_file=CORPUS))
    compare("Vocabulary and window-5 counts", ours["counts"], "gensim `build_vocab` alone", seconds)
    row("Tf-idf index of 100 lines", "keyword_index/100", lambda: keyword_index(100), calls=10)
    row("The same of 50,000", "keyword_index/50000", lambda: keyword_index(50_000))
    row("LSA of 500 lines, 100 axes", "lsa_index/500", lambda: lsa_index(500))
    row("The same of 50,000", "lsa_index/50000", lambda: lsa_index(50_000))


def xapian():
    runs = harness.ours("xapian", repeats=1)
    ours, peers = runs["keyword_index"], (runs["xapian_in_memory"], runs["xapian_on_disk"])
    harness.table("words-xapian", "BM25", "semspace", "Xapian in memory", "On disk", "Ratio")
    work = {f"query_{n}_s": f"Top 10 for a {n}-word query" for n in (1, 3, 20)}
    for key, name in {"build_s": "Building the index", **work}.items():
        times = (harness.duration(run[key]) for run in (ours, *peers))
        harness.print_row(name, *times, harness.ratio(min(run[key] for run in peers) / ours[key]))


def agreement(words, name):
    """Spearman's correlation on the pairs that are known."""
    given, cosines = [], []
    for line in harness.public_data(f"word-similarity/{name}").read_text().lower().splitlines():
        *pair, score = line.split()
        pair = [word.split("-")[0] for word in pair]  # MEN writes "berry-n"
        if len(pair) == 2 and all(word in words for word in pair):
            given.append(float(score))
            cosines.append(words.similarity(*pair))
    return spearmanr(given, cosines)[0]


def vectors():
    questions = harness.public_data("word-similarity/questions-words.txt")
    ours = harness.ours("words", "vectors")["vectors"]
    seconds, words = harness.median_time(lambda: skip_gram(corpus_file=CORPUS).wv, repeats=1)
    columns = ("Time", "Ratio", "Peak memory", "WordSim-353", "MEN (development)", "Analogies")
    harness.table("words-vectors", "File to 300 dimensions", *columns)

    def row(name, time, memory, wordsim, men, analogies):
        speed = harness.duration(time), harness.ratio(seconds / time)
        harness.print_row(name, *speed, memory, f"{wordsim:.3f}", f"{men:.3f}", f"{analogies:.1%}")

    row(
        "`word_vectors`, default options",
        ours["seconds"],
        f"{ours['process_peak_mb']:.0f} MB",
        *(ours[score] for score in ("wordsim", "men", "analogies")),
    )
    row(
        "gensim skip-gram, window 5, 5 epochs",
        seconds,
        "Not measured",
        agreement(words, "wordsim353.tsv"),
        agreement(words, "men-dev.txt"),
        words.evaluate_word_analogies(str(questions))[0],
    )


for part in (vectors, indexes, xapian):
    if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
        part()
