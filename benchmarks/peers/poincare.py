"""Poincaré embeddings against gensim's PoincareModel, whose trainer has only one thread.

Both sides are scored by semspace's evaluator, since gensim's counts a node as its own neighbour.
Name "nouns" or "small" on the command line to run one half.
"""

import harness  # isort: skip

import importlib
import sys

from gensim.models.poincare import PoincareModel

GENSIM_EPOCHS = 50  # as in gensim's documentation, after its default burn-in of 10


def ours(pattern, **env):
    return harness.ours("poincare", pattern, repeats=1, env=env)


def read_pairs(path):
    return [tuple(line.split("\t")) for line in path.read_text().splitlines()[1:]]


def scores(run):
    return f"{run['mean_rank']:.3f} / {run['map']:.3f}"


def compare_on_nouns():
    closure = harness.SCRATCH / "noun_closure.tsv"
    runs = ours("^(write_closure|train/nouns|evaluate|query)", SEMSPACE_CLOSURE=closure)
    model = PoincareModel(read_pairs(closure), size=10, burn_in=0)
    epoch, _ = harness.median_time(lambda: model.train(epochs=1), repeats=1)

    harness.print_header("Nouns, d = 10", "Time", "In gensim epochs", "Mean rank / MAP")
    harness.print_row("gensim, one epoch", harness.duration(epoch), 1, "")
    for title, name in (
        ("Default run", "train/nouns"),
        ("10 epochs", "train/nouns_briefly"),
        ("Exact evaluation", "evaluate"),
    ):
        run = runs[name]
        quality = scores(run) if "map" in run else ""
        seconds = run["seconds"]
        harness.print_row(title, harness.duration(seconds), f"{seconds / epoch:.3f}", quality)

    harness.print_header("Query", "semspace", "gensim", "Ratio")
    for name, query in {
        "distance": lambda: model.kv.distance("dog.n.01", "mammal.n.01"),
        "distances": lambda: model.kv.distances("dog.n.01"),
        "nearest": lambda: model.kv.most_similar("dog.n.01", topn=10),
        "ancestors": lambda: model.kv.closest_parent("dog.n.01"),
        "descendants": lambda: model.kv.closest_child("dog.n.01"),
    }.items():
        theirs, _ = harness.median_time(query, calls=20)
        mine = runs[f"query/{name}"]["seconds"]
        harness.print_row(name, *map(harness.duration, (mine, theirs)), f"{theirs / mine:.1f}")


def mammals():
    parents = {}
    for child, parent in read_pairs(harness.ROOT / "data" / "mammals.tsv"):
        parents.setdefault(child, []).append(parent)

    def above(node):
        return {up for parent in parents.get(node, []) for up in {parent} | above(parent)}

    return [(node, up) for node in parents for up in sorted(above(node))]


def python_classes():
    """Inheritance among the loaded classes: a real hierarchy in which many have several parents."""
    for module in ("pandas", "scipy.stats", "sklearn.ensemble", "sklearn.linear_model"):
        importlib.import_module(module)
    classes = [object]
    for known in classes:
        classes.extend(set(type.__subclasses__(known)).difference(classes))
    name = {cls: f"class_{i}" for i, cls in enumerate(classes)}
    # Those that only derive from object would be a large star, which is too easy.
    return [(name[cls], name[up]) for cls in classes for up in cls.__mro__[1:-1]]


def compare_on_small():
    harness.print_header("d = 5", "Nodes", "Pairs", "semspace", "Time", "gensim", "Time")
    table, points = harness.SCRATCH / "hierarchy.tsv", harness.SCRATCH / "gensim_points.txt"
    for title, pairs in (("Mammals", mammals()), ("Python classes", python_classes())):
        table.write_text("child\tparent\n" + "".join(f"{u}\t{v}\n" for u, v in pairs))
        model = PoincareModel(pairs, size=5)
        seconds, _ = harness.median_time(lambda m=model: m.train(epochs=GENSIM_EPOCHS), repeats=1)
        model.kv.save_word2vec_format(str(points))
        runs = ours("^file/", SEMSPACE_HIERARCHY=table, SEMSPACE_POINTS=points)
        mine = runs["file/train"]
        harness.print_row(
            title,
            len(model.kv),
            len(pairs),
            scores(mine),
            harness.duration(mine["seconds"]),
            scores(runs["file/score"]),
            harness.duration(seconds),
        )


for half in sys.argv[1:] or ("nouns", "small"):
    {"nouns": compare_on_nouns, "small": compare_on_small}[half]()
