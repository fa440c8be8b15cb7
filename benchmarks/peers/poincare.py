"""Poincaré embeddings against gensim's PoincareModel, whose trainer has only one thread.

Both sides are scored by semspace's evaluator, since gensim's counts a node as its own neighbour.
Name "quality", "answers", "nouns" or "small" on the command line to run only that part.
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


def scores(run, prefix=""):
    return f"{run[prefix + 'mean_rank']:.3f} / {run[prefix + 'map']:.3f}"


def measure_quality():
    runs = ours("^quality/", SEMSPACE_DATA_DIR=harness.public_data("."))
    nouns, updates = runs["quality/nouns/d10"], runs["quality/ten_updates"]
    harness.table("poincare-quality", "Task", "Mean rank / MAP", "Published")
    for title, name, published in (
        ("WordNet's nouns, d = 10", "nouns/d10", "4.02 / 0.851"),
        ("Nouns, d = 5", "nouns/d5", "4.9 / 0.823"),
        ("Nouns, link prediction, d = 10", "link_prediction", "4.3 / 0.852"),
        ("Mammals, d = 5", "mammals/d5", "1.26 / 0.927"),
        ("Mammals, d = 2", "mammals/d2", ""),
        ("Mammals, d = 5, with `paper_recipe`", "mammals/paper_recipe", "1.26 / 0.927"),
        ("WordNet's verbs, a forest, d = 5", "verbs/d5", ""),
        ("A binary tree of 16,383 nodes, d = 5", "binary_tree/d5", ""),
        ("A random forest of 100 trees and 10,000 nodes, d = 5", "random_forest/d5", ""),
    ):
        harness.print_row(title, scores(runs[f"quality/{name}"]), published)

    harness.table("poincare-hyperlex", "Nouns, d = 10", "Pairs used", "Spearman", "Published")
    used = f"{nouns['hyperlex_pairs']:,.0f}"
    harness.print_row("HyperLex", used, f"{nouns['hyperlex']:.3f}", 0.512)

    harness.table("poincare-updates", "Nouns after ten edits of 1%", "Mean rank / MAP", "Time")
    kept = runs["quality/keep_points"]
    for title, run in (("Updated after each", updates), ("With `keep_points`", kept)):
        harness.print_row(title, scores(run), f"{run['dearest_update']:.1%} for the slowest")
    harness.print_row("Retrained", scores(updates, "retrained_"), "100%")


def measure_answers():
    runs = ours("^answers/", SEMSPACE_DATA_DIR=harness.public_data("."))
    heads = "`kind_of`: R-precision", "First of `likely_parents` right", "`is_a`: F1"
    harness.table("poincare-answers", "d = 10", *heads)
    for title in ("Mammals", "HPO"):
        run = runs[f"answers/{title}"]
        harness.print_row(title, *(f"{run[key]:.3f}" for key in ("r_precision", "parent", "f1")))

    heads = "MAP", "Adamic-Adar", "Reconstruction"
    harness.table("poincare-links", "10% held out, d = 10", *heads)
    for title in ("grqc", "diseases"):
        run = runs[f"answers/{title}"]
        harness.print_row(title, *(f"{run[key]:.3f}" for key in ("map", "adamic_adar", "training")))
    harness.print_row("HPO's second parents", f"{runs['answers/hidden_parents']['map']:.3f}", "", "")

    harness.table("poincare-parts", "HPO, d = 10, 50 epochs", "Mean rank / MAP")
    for title, name in (
        ("Default", "nothing"),
        ("A random start", "layout"),
        ("Uniform negatives", "mining"),
        ("Plain steps", "preconditioning"),
    ):
        harness.print_row(title, scores(runs[f"answers/without/{name}"]))


def compare_on_nouns():
    closure = harness.SCRATCH / "noun_closure.tsv"
    runs = ours("^(write_closure|train/nouns|evaluate|query)", SEMSPACE_CLOSURE=closure)
    model = PoincareModel(read_pairs(closure), size=10, burn_in=0)
    epoch, _ = harness.median_time(lambda: model.train(epochs=1), repeats=1)

    harness.table("poincare-nouns", "Nouns, d = 10", "Time", "In gensim epochs", "Mean rank / MAP")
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

    harness.table("poincare-queries", "Query on the nouns", "semspace", "gensim", "Speed-up")
    for name, query in {
        "distance": lambda: model.kv.distance("dog.n.01", "mammal.n.01"),
        "distances": lambda: model.kv.distances("dog.n.01"),
        "nearest": lambda: model.kv.most_similar("dog.n.01", topn=10),
        "ancestors": lambda: model.kv.closest_parent("dog.n.01"),
        "descendants": lambda: model.kv.closest_child("dog.n.01"),
    }.items():
        theirs, _ = harness.median_time(query, calls=20)
        mine = runs[f"query/{name}"]["seconds"]
        times = map(harness.duration, (mine, theirs))
        harness.print_row(name.capitalize(), *times, harness.ratio(theirs / mine))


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
    harness.table("poincare-small", "d = 5", "Nodes", "Pairs", "semspace", "Time", "gensim", "Time")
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


PARTS = {
    "quality": measure_quality,
    "answers": measure_answers,
    "nouns": compare_on_nouns,
    "small": compare_on_small,
}
for part in sys.argv[1:] or PARTS:
    PARTS[part]()
