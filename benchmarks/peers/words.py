"""Word vectors and document search beside gensim and scikit-learn, on the text in SEMSPACE_CORPUS.

Name any of "counts", "documents" and "vectors" to run only those.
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
QUERY = "a small animal with long ears"


def compare(work, ours, peer, seconds):
    ratio = f"{seconds / ours['seconds']:.1f}×"
    harness.print_row(work, harness.duration(ours["seconds"]), peer, harness.duration(seconds), ratio)


def skip_gram(**options):
    return Word2Vec(
        vector_size=300, window=5, min_count=MIN_COUNT, sg=1, epochs=5, workers=harness.THREADS,
        **options,
    )


def counts():
    ours = harness.ours("words", f"counts/{MIN_COUNT}/", repeats=5)[f"counts/{MIN_COUNT}"]
    seconds, _ = harness.median_time(lambda: skip_gram().build_vocab(corpus_file=CORPUS))
    harness.print_header("Work", "semspace", "Peer", "Its time", "Ratio")
    compare("Vocabulary and window-5 counts", ours, "gensim `build_vocab` alone", seconds)


def top_ten(scores):
    best = np.argpartition(-scores, 10)[:10]
    return best[np.argsort(-scores[best])]


def documents():
    ours = harness.ours("words", "_index|query")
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
        seconds, result = harness.median_time(run, **options)
        compare(work, ours[name], "scikit-learn", seconds)
        return result

    def by_keywords():
        return top_ten((tf_idf.transform([QUERY]) @ postings).toarray()[0])

    def by_lsa():
        terms = tf_idf.transform([QUERY])
        return top_ten(vectors @ (lsa.components_[:, terms.indices] @ terms.data.astype(np.float32)))

    harness.print_header("Work", "semspace", "Peer", "Its time", "Ratio")
    row("Tf-idf index of 100 lines", "keyword_index/100", lambda: keyword_index(100), calls=10)
    postings = row("The same of 50,000", "keyword_index/50000", lambda: keyword_index(50_000))
    row("One query", "query/keywords", by_keywords, calls=100)
    row("LSA of 500 lines, 100 axes", "lsa_index/500", lambda: lsa_index(500))
    vectors = row("The same of 50,000", "lsa_index/50000", lambda: lsa_index(50_000))
    row("One query", "query/lsa", by_lsa, calls=100)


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
    harness.print_header("300 dimensions", "Time", "WordSim-353", "MEN", "Analogies")

    def row(name, time, *scores):
        harness.print_row(name, harness.duration(time), *(f"{score:.3f}" for score in scores))

    row("semspace", ours["seconds"], ours["wordsim"], ours["men"], ours["analogies"])
    row(
        "gensim skip-gram, 5 epochs",
        seconds,
        agreement(words, "wordsim353.tsv"),
        agreement(words, "men-dev.txt"),
        words.evaluate_word_analogies(str(questions))[0],
    )
    print(f"\n{seconds / ours['seconds']:.1f}× as fast, in {ours['process_peak_mb']:.0f} MB")


for part in (counts, documents, vectors):
    if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
        part()
