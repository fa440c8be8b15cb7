"""Reading and writing files, beside gensim, SciPy and pandas, which read the very same files."""

import math

import harness

import pandas as pd
import scipy.io
import scipy.sparse
from gensim.models import KeyedVectors

FILES = harness.SCRATCH / "files"
OURS = harness.ours("files", repeats=3, min_time=0.3)


def compare(work, name, peer, run, last_row, repeats=3):
    """Times the peer on the file that benchmark `name` reads, and checks that both agree."""
    seconds, result = harness.median_time(lambda: run(str(FILES / name.split("/")[1])), repeats)
    ours = OURS[name]
    if not math.isclose(last_row(result).astype(float).sum(), ours["sum"], rel_tol=1e-9):
        raise SystemExit(f"{name}: {peer} reads other values")
    print_times(work, ours["seconds"], peer, seconds)
    return result


def print_times(work, ours, peer, theirs):
    harness.print_row(
        work, harness.duration(ours), peer, harness.duration(theirs), f"{theirs / ours:.2f}×"
    )


def read_text(path):
    return KeyedVectors.load_word2vec_format(path)


def read_binary(path):
    return KeyedVectors.load_word2vec_format(path, binary=True)


def read_market(path):
    return scipy.io.mmread(path, spmatrix=False).tocsr()


def read_table(path):
    cells = pd.read_csv(path, sep="\t")
    rows, cols = (pd.factorize(cells[name])[0] for name in ("row", "column"))
    return scipy.sparse.csr_matrix((cells["value"], (rows, cols)))


def last_vector(words):
    return words.vectors[-1]


def last_sparse_row(matrix):
    return matrix[[-1]].data


harness.print_header("Work", "semspace", "Peer", "Peer's time", "Speed-up")
for work, file, read, repeats in (
    ("50,000 × 300 as text, five decimals", "short.txt", read_text, 1),
    ("50,000 × 300 as text, every digit", "full.txt", read_text, 1),
    ("100 × 300 as text", "small.txt", read_text, 5),
    ("50,000 × 300 as binary", "words.bin", read_binary, 3),
):
    words = compare(work, f"read_vectors/{file}", "gensim", read, last_vector, repeats)
for order in ("columns", "rows"):
    work = f"Matrix Market, 3 million entries by {order}"
    compare(work, f"read_matrix_market/{order}.mtx", "SciPy", read_market, last_sparse_row, 5)
compare("The same as TSV", "read_matrix_table/rows.tsv", "pandas", read_table, last_sparse_row)

seconds, _ = harness.median_time(lambda: words.save_word2vec_format(str(FILES / "peer.txt")), 1)
ours = OURS["write_word2vec_text/words.semspace"]["seconds"]
print_times("Write 50,000 × 300 as text", ours, "gensim", seconds)

harness.print_header("Saved file", "`load`", "Bytes into a string", "Bytes into huge pages")
for work, file in (("Embedding, 50,000 × 300", "words"), ("Sparse, 3 million entries", "rows")):
    load, *reads = (
        OURS[f"{task}/{file}.semspace"]["seconds"]
        for task in ("load", "read_into_string", "read_bytes")
    )
    floors = (f"{harness.duration(read)} (`load` takes {load / read:.2f}×)" for read in reads)
    harness.print_row(work, harness.duration(load), *floors)
