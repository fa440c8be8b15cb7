"""Missing facts against ComplEx in PyTorch, and recommendations against EASE and Surprise's SVD.

Arguments choose among graphs, complex, movielens and growth; the default is all but growth. This
script's own evaluators score the peers, and must agree with semspace's on semspace's answers.
"""

import harness

import sys
import time
from collections import defaultdict

import numpy as np
import pandas as pd
from scipy import linalg, sparse

EXCHANGE = {"SEMSPACE_EXCHANGE": harness.SCRATCH}
COMPLEX_SECONDS = 80


def ours(name, repeats=1):
    return harness.ours("predictions", f"^{name}/", repeats=repeats, env=EXCHANGE)[name]


def require_same(what, ours_value, script_value):
    if abs(ours_value - script_value) > 1e-4:
        raise SystemExit(f"{what}: semspace reports {ours_value}, and this script {script_value}")


def graphs():
    harness.table("predictions-graphs", "Graph", "MRR", "Hits at 1", "Hits at 10", "Time to fit")
    for name in ("umls", "codex_s", "codex_m", "wn18rr", "conceptnet"):
        run = ours(f"links/{name}")
        quality = (f"{run[key]:.3f}" for key in ("mrr", "hits1", "hits10"))
        harness.print_row(name.replace("_", "-"), *quality, harness.duration(run["seconds"]))


def growth():
    for edges in (300_000, 3_000_000):
        run = ours(f"made_up_links/{edges}")
        print(f"{edges:,} edges: {harness.duration(run['seconds'])}, {run['peak_mb']:.0f} MB")


def read_queries(name):
    """For each split, rows of (concept, role, answer): each edge forwards, then backwards."""
    concepts = pd.Index((harness.SCRATCH / "concepts.txt").read_text().split())
    relations, splits = {}, {}
    for split in ("train", "valid", "test"):
        rows = []
        for line in harness.public_data(f"knowledge-graphs/{name}/{split}.txt").open():
            source, relation, target = line.split()
            role = 2 * relations.setdefault(relation, len(relations))
            source, target = concepts.get_loc(source), concepts.get_loc(target)
            rows += [(source, role, target), (target, role + 1, source)]
        splits[split] = np.array(rows)
    return splits, len(concepts), 2 * len(relations)


def filtered_mrr(scores, queries, true_answers):
    total = 0
    for row, (concept, role, answer) in zip(scores, queries):
        wrong = np.delete(row, true_answers[concept, role])
        total += 1 / (1 + np.sum(wrong > row[answer]) + np.sum(wrong == row[answer]) / 2)
    return total / len(queries)


def train_complex(splits, concepts, roles, mrr, target):
    """ComplEx with inverse relations, full softmax, N3 and Adagrad, as in Lacroix et al. (2018).

    Returns the training time until the epoch of best validation MRR, or the first that reaches
    `target` on the test split, with that epoch and its test MRR. Scoring is not timed.
    """
    import torch

    torch.manual_seed(1)
    torch.set_num_threads(harness.THREADS)
    rank = 200
    nodes, links = (torch.nn.Parameter(1e-3 * torch.randn(n, 2 * rank)) for n in (concepts, roles))
    optimizer = torch.optim.Adagrad([nodes, links], lr=0.1)

    def scores(batch):
        (a, b), (c, d) = nodes[batch[:, 0]].chunk(2, 1), links[batch[:, 1]].chunk(2, 1)
        return torch.cat([a * c - b * d, a * d + b * c], 1) @ nodes.T

    def cubes(x):
        squares = x[:, :rank] ** 2 + x[:, rank:] ** 2
        return (squares * squares.sqrt()).sum()

    def quality(split):
        with torch.no_grad():
            return mrr(scores(torch.from_numpy(splits[split])).numpy(), split)

    train, seconds, epoch, best = torch.from_numpy(splits["train"]), 0, 0, (0, 0, 0, 0)
    while seconds < COMPLEX_SECONDS and epoch < best[2] + 8 and best[3] < target:
        start = time.perf_counter()
        for batch in train[torch.randperm(len(train))].split(1000):
            n3 = cubes(nodes[batch[:, 0]]) + cubes(links[batch[:, 1]]) + cubes(nodes[batch[:, 2]])
            loss = torch.nn.functional.cross_entropy(scores(batch), batch[:, 2])
            optimizer.zero_grad()
            (loss + 0.02 * n3 / len(batch)).backward()
            optimizer.step()
        seconds += time.perf_counter() - start
        epoch += 1
        valid = quality("valid")
        print(f"epoch {epoch}: {seconds:.1f} s, validation MRR {valid:.4f}", file=sys.stderr)
        if valid > best[0]:
            best = (valid, seconds, epoch, quality("test"))
    return best[1:]


def complex_embeddings():
    run = ours("links/codex_s", repeats=3)
    splits, concepts, roles = read_queries("codex-s")
    true_answers = defaultdict(list)
    for concept, role, answer in np.concatenate(list(splits.values())):
        true_answers[concept, role].append(answer)

    def mrr(scores, split):
        return filtered_mrr(scores, splits[split], true_answers)

    scores = np.fromfile(harness.SCRATCH / "scores.f32", np.float32).reshape(-1, concepts)
    require_same("MRR", run["mrr"], mrr(scores, "test"))
    seconds, epochs, reached = train_complex(splits, concepts, roles, mrr, run["mrr"])
    harness.table("predictions-complex", "On codex-s", "MRR", "Time", "Ratio")
    harness.print_row("semspace", f"{run['mrr']:.3f}", harness.duration(run["seconds"]), "")
    harness.print_row(
        f"ComplEx, {epochs} epochs",
        f"{reached:.3f}",
        harness.duration(seconds),
        harness.ratio(seconds / run["seconds"]),
    )


def ndcg(lists, test):
    discounts = 1 / np.log2(np.arange(2, 12))
    liked = test[test.rating >= 4].groupby("user").item.agg(set)
    return np.mean(
        [
            discounts[[item in items for item in lists[user]]].sum() / discounts[: len(items)].sum()
            for user, items in liked.items()
        ]
    )


def top_tens(train, score):
    """`score` maps the sparse matrix of ratings to a dense one of scores."""
    (rows, users), (cols, items) = pd.factorize(train.user), pd.factorize(train.item)
    ratings = sparse.csr_array((train.rating.to_numpy(np.float32), (rows, cols)))
    scores = score(ratings)
    scores[rows, cols] = -np.inf
    return dict(zip(users, items.to_numpy()[np.argsort(-scores, axis=1)[:, :10]]))


def ease(least, penalty):
    """On ratings from `least` up. Users are fewer than items here, so it solves over the users."""

    def score(ratings):
        x = (ratings >= least).astype(np.float32).toarray()
        gram = x @ x.T
        solved = linalg.solve(gram + penalty * np.eye(len(x), dtype=np.float32), x, assume_a="pos")
        return gram @ solved / (1 - np.einsum("ij,ij->j", x, solved))

    return score


def popularity(ratings):
    return np.tile((ratings > 0).sum(axis=0).astype(float), (ratings.shape[0], 1))


def movielens():
    import surprise

    ratings = pd.read_csv(harness.public_data("movielens/ratings.csv")).iloc[:, :3]
    ratings.columns = ["user", "item", "rating"]
    draws = np.random.default_rng(1).random(len(ratings))
    train, test = ratings[draws >= 0.2], ratings[draws < 0.2]
    train.to_csv(harness.SCRATCH / "train.csv", index=False)
    test.to_csv(harness.SCRATCH / "test.csv", index=False)
    run = ours("movielens", repeats=3)
    lists = {row[0]: row[1:] for row in np.loadtxt(harness.SCRATCH / "lists.txt", int)}
    require_same("nDCG", run["ndcg"], ndcg(lists, test))

    rest, valid = ratings[draws >= 0.3], ratings[(draws >= 0.2) & (draws < 0.3)]
    settings = [(least, penalty) for least in (0.5, 3, 4) for penalty in (50, 100, 200, 400, 800)]
    best = max(settings, key=lambda setting: ndcg(top_tens(rest, ease(*setting)), valid))
    ease_lists = top_tens(train, ease(*best))

    reader = surprise.Reader(rating_scale=(0.5, 5))
    trainset = surprise.Dataset.load_from_df(train, reader).build_full_trainset()
    svd_seconds, svd = harness.median_time(lambda: surprise.SVD(random_state=1).fit(trainset))
    errors = [svd.predict(user, item).est - x for user, item, x in test.itertuples(index=False)]

    harness.table("predictions-movielens", "Model", "nDCG at 10", "RMSE", "Time to fit")
    for name, gain, rmse, seconds in (
        ("semspace", run["ndcg"], run["rmse"], run["seconds"]),
        ("EASE, tuned", ndcg(ease_lists, test), None, None),
        ("Surprise's SVD", None, np.sqrt(np.mean(np.square(errors))), svd_seconds),
        ("The most rated films", ndcg(top_tens(train, popularity), test), None, None),
    ):
        shown = (f"{x:.3f}" if x else "" for x in (gain, rmse))
        harness.print_row(name, *shown, harness.duration(seconds) if seconds else "")


if __name__ == "__main__":
    parts = dict(graphs=graphs, complex=complex_embeddings, movielens=movielens, growth=growth)
    for part in sys.argv[1:] or ("graphs", "complex", "movielens"):
        parts[part]()
