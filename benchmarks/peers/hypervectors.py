"""Hypervectors of 10,000 dimensions against PyTorch float tensors, and clean-up against faiss.

The PyTorch side makes the tensor calls that torchhd makes for its MAP model, on plain tensors, so
it leaves out the overhead of torchhd's tensor subclass. Clean-up is timed twice: by cosine, as
torchhd's cleanup does it, and by dot products alone, which is faster.
"""

import harness  # isort: skip

import math

import faiss
import numpy as np
import torch

DIMENSIONS = 10_000
torch.set_num_threads(harness.THREADS)
torch.manual_seed(1)


def random(count):
    return torch.where(torch.rand(count, DIMENSIONS) < 0.5, -1.0, 1.0)


def cosine(a, b):
    norms = torch.sum(a * a, dim=-1).sqrt() * torch.sum(b * b, dim=-1).sqrt()
    return torch.matmul(a, b) / norms.clamp(min=1e-8)


def best_by_cosine(queries, items):
    lengths = [torch.sum(x * x, dim=-1).sqrt() for x in (queries, items)]
    norms = lengths[0].unsqueeze(-1) * lengths[1]
    return (torch.matmul(queries, items.T) / norms.clamp(min=1e-8)).max(-1)


def best_by_dot(queries, items):
    return torch.matmul(queries, items.T).max(-1)


def trigrams(letters, text):
    x = letters[text]
    return (x[:-2].roll(2, -1) * x[1:-1].roll(1, -1) * x[2:]).sum(-2)


def packed(vectors):
    return np.packbits(vectors.numpy() < 0, axis=-1)


def seconds(work):
    """The median of three runs of about 0.1 s each, after one call to warm up and one to gauge."""
    work()
    once, _ = harness.median_time(work, repeats=1)
    return harness.median_time(work, calls=max(1, round(0.1 / once)))[0]


def compare_speed():
    items, queries, letters = random(10_000), random(256), random(27)
    a, b, c, d = (vector.clone() for vector in queries[:4])
    five = queries[:5].sum(0)
    order = torch.randperm(DIMENSIONS)
    text = torch.randint(27, (150,))
    index = faiss.IndexBinaryFlat(DIMENSIONS)
    index.add(packed(items))
    bits = packed(queries)

    cases = [
        ("Bind", "algebra/bind", "PyTorch", lambda: torch.mul(a, b)),
        ("Cosine", "algebra/cosine", "PyTorch", lambda: cosine(a, b)),
        ("Rotate", "algebra/rotate_4321", "PyTorch", lambda: torch.roll(a, 4321, -1)),
        ("`a * b + c * d`", "algebra/record", "PyTorch", lambda: a * b + c * d),
        ("Random permutation", "algebra/permute", "PyTorch", lambda: a[order]),
        ("Bind two bundles of 5", "algebra/bind_bundles", "PyTorch", lambda: torch.mul(five, five)),
        ("Bundle 1,000", "bundle/1000", "PyTorch", lambda: items[:1000].sum(-2)),
        ("Trigrams of 150 letters", "trigrams/150", "PyTorch", lambda: trigrams(letters, text)),
        ("Clean up among 10,000", "cleanup/10000", "PyTorch", lambda: best_by_cosine(a, items)),
        ("", "cleanup/10000", "PyTorch, no norms", lambda: best_by_dot(a, items)),
        ("", "cleanup/10000", "faiss", lambda: index.search(bits[:1], 1)),
        ("The same, 256 queries", "cleanup_batch", "PyTorch", lambda: best_by_cosine(queries, items)),
        ("", "cleanup_batch", "PyTorch, no norms", lambda: best_by_dot(queries, items)),
        ("", "cleanup_batch", "faiss", lambda: index.search(bits, 1)),
        ("The same, a bundle of 5", "cleanup_bundle/5", "PyTorch", lambda: best_by_cosine(five, items)),
        ("", "cleanup_bundle/5", "PyTorch, no norms", lambda: best_by_dot(five, items)),
    ]
    pattern = "^(" + "|".join(sorted({case[1] for case in cases})) + ")(/real_time)?$"
    plain = harness.ours("hypervectors", pattern)
    native = harness.ours("hypervectors", pattern, preset="native")

    harness.table(
        "hypervectors-speed", "Operation", "`-O2`", "`-march=native`", "Peer", "Its time", "Over `-O2`"
    )
    for title, name, peer, work in cases:
        times = plain[name]["seconds"], native[name]["seconds"], seconds(work)
        ours, ours_native, theirs = map(harness.duration, times)
        harness.print_row(title, ours, ours_native, peer, theirs, harness.ratio(times[2] / times[0]))


def measure_capacity():
    runs = harness.ours("hypervectors", "^(decode|factorize)", repeats=1)
    harness.table(
        "hypervectors-capacity", "Work", "Bits a dimension", "Exact", "Refused", "Time for one"
    )
    for name, run in runs.items():
        title, bits = "Factor a product of three codebooks of 300", ""
        if name.startswith("decode"):
            dimensions, length, alphabet = map(int, name.split("/")[1:])
            title = f"Decode {length} symbols of {alphabet}"
            bits = f"{length * math.log2(alphabet) / dimensions:.2f}"
        counts = round(run["exact"]), round(run["refused"])
        harness.print_row(title, bits, *counts, harness.duration(run["seconds"]))


if __name__ == "__main__":
    compare_speed()
    measure_capacity()
