"""Classifying tables, against OnlineHD written in PyTorch and against logistic regression.

The peer follows Hernandez-Cano, Matsumoto, Ping and Imani (2021) with the settings of their
example: class sums, then 20 epochs at rate 0.035 in batches of 1,024. It is also timed for 120
epochs, their library's default. Its inputs are standardised and divided by the
root of the number of columns, as their documentation advises. Both sides have 10,000 dimensions.
"""

import harness  # isort: skip

import math

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

DIMENSIONS = 10_000
torch.set_num_threads(harness.THREADS)


class OnlineHD:
    def __init__(self, rows, labels, epochs=20, rate=0.035, batch=1024):
        torch.manual_seed(1)
        self.basis = torch.randn(rows.shape[1], DIMENSIONS)
        self.phases = 2 * math.pi * torch.rand(DIMENSIONS)
        codes = self.encode(rows)
        norms = codes.norm(dim=1)
        self.classes = torch.zeros(int(labels.max()) + 1, DIMENSIONS)
        self.classes.index_add_(0, labels, codes, alpha=rate)
        for _ in range(epochs):
            for part in zip(codes.split(batch), norms.split(batch), labels.split(batch)):
                self.correct(*part, rate)

    def encode(self, rows):
        """In small batches, which stay in the cache."""
        codes = torch.empty(len(rows), DIMENSIONS)
        for some, out in zip(rows.split(64), codes.split(64)):
            angles = some @ self.basis
            torch.add(angles, self.phases, out=out).cos_().mul_(angles.sin_())
        return codes

    def products(self, codes):
        return codes @ self.classes.T / self.classes.norm(dim=1)

    def correct(self, codes, norms, labels, rate):
        """Moves each mistaken row into its class and out of the guess, by 1 less the cosine."""
        cosines = self.products(codes) / norms[:, None]
        guesses = cosines.argmax(1)
        wrong = (guesses != labels).nonzero()[:, 0]
        for targets, step in ((labels[wrong], rate), (guesses[wrong], -rate)):
            weights = step * (1 - cosines[wrong, targets])
            self.classes.index_add_(0, targets, weights[:, None] * codes[wrong])

    def classify(self, rows):
        return torch.cat([self.products(self.encode(some)).argmax(1) for some in rows.split(256)])


def read(name):
    """Standardised training and test rows, each with its labels."""
    parts = [
        np.loadtxt(harness.public_data(f"tables/{name}-{part}.csv"), delimiter=",")
        for part in ("train", "test")
    ]
    classes = np.unique(parts[0][:, 0])
    mean, deviation = parts[0][:, 1:].mean(0), parts[0][:, 1:].std(0)
    deviation[deviation == 0] = 1
    return [((part[:, 1:] - mean) / deviation, classes.searchsorted(part[:, 0])) for part in parts]


def tensors(rows, labels):
    return torch.from_numpy(rows / math.sqrt(rows.shape[1])).float(), torch.from_numpy(labels)


def against(ours, *theirs):
    ratios = "; ".join(harness.ratio(seconds / ours) for seconds in theirs)
    return f"{harness.duration(ours)} ({ratios})"


def compare(name):
    training, test = read(name)
    baseline = LogisticRegression(max_iter=1000).fit(*training).score(*test)
    (rows, labels), (queries, truth) = tensors(*training), tensors(*test)
    fitting, peer = harness.median_time(lambda: OnlineHD(rows, labels))
    by_default, longer = harness.median_time(lambda: OnlineHD(rows, labels, 120), repeats=1)
    classifying, guesses = harness.median_time(lambda: peer.classify(queries))
    runs = harness.ours("tables", f"/{name}")
    fit, classify = runs[f"fit/{name}"], runs[f"classify/{name}"]
    right = [float((found == truth).float().mean()) for found in (guesses, longer.classify(queries))]
    harness.print_row(
        name,
        f"{classify['right']:.1%}",
        f"{right[0]:.1%}; {right[1]:.1%}",
        f"{baseline:.1%}",
        f"{classify['rejected']:.1%}",
        against(fit["seconds"], fitting, by_default),
        against(classify["seconds"], classifying),
    )


if __name__ == "__main__":
    harness.table(
        "tables",
        *("Table", "Accuracy", "OnlineHD: 20; 120 epochs", "Logistic regression", "Rejected"),
        *("Fitting (over OnlineHD)", "Classifying the test rows"),
    )
    for table in ("digits", "pendigits", "isolet"):
        compare(table)
