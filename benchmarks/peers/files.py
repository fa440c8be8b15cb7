"""Reading and writing files, beside gensim, SciPy and pandas, which read the very same files."""

import math

import harness

import pandas as pd
import scipy.io
import scipy.sparse
from gensim.models import KeyedVectors

FILES = harness.SCRATCH / "files"
OURS = harness.ours("files", repeats=5, min_time=0.15)


def compare(work, name, peer, run, last_row, repeats=3):
    """Times the peer on the file that benchmark `name` reads, and checks that both agree."""
    seconds, result = harness.median_time(lambda: run(str(FILES / name.split("/")[1])), repeats)
    ours = OURS[name]
    if not math.isclose(last_row(result).astype(float).sum(), ours["sum"], rel_tol=1e-9):
        raise SystemExit(f"{name}: {peer} reads other values")
    times = harness.duration(ours["seconds"]), peer, harness.duration(seconds)
    harness.print_row(work, *times, harness.ratio(seconds / ours["seconds"]))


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


harness.table("files-reading", "Work", "semspace", "Peer", "Peer's time", "Speed-up")
for work, file, read, repeats in (
    ("50,000 × 300 as text, five decimals", "short.txt", read_text, 1),
    ("50,000 × 300 as text, every digit", "full.txt", read_text, 1),
    ("50,000 × 300 as binary", "words.bin", read_binary, 5),
):
    compare(work, f"read_vectors/{file}", "gensim", read, last_vector, repeats)
for work, file in (
    ("Matrix Market, 3 million entries of 13 digits, by columns", "columns.mtx"),
    ("The same by rows", "rows.mtx"),
    ("The same with every digit", "rows.full.mtx"),
):
    compare(work, f"read_matrix_market/{file}", "SciPy", read_market, last_sparse_row, 5)
compare("The 13 digits as TSV", "read_matrix_table/rows.tsv", "pandas", read_table, last_sparse_row)

harness.table("files-load", "Saved file", "`load`", "Reading its bytes", "Ratio")
for work, file in (("Embedding, 50,000 × 300", "words"), ("Sparse, 3 million entries", "rows")):
    load, read = (OURS[f"{task}/{file}.semspace"]["seconds"] for task in ("load", "read_bytes"))
    harness.print_row(work, *map(harness.duration, (load, read)), harness.ratio(load / read))

harness.table("files-memory", "50,000 × 300 floats", "Peak of the process", "Over the values")
for work, file in (("As text", "full.txt"), ("As binary", "words.bin")):
    name = f"read_vectors/{file}"
    peak = harness.ours("files", name, repeats=1, min_time=0.001)[name]["peak_bytes"]
    harness.print_row(work, f"{peak / 1e6:.0f} MB", f"{peak / (50_000 * 300 * 4):.2f}×")
