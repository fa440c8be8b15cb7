"""The search for a recipe in benchmarks/recipe.cpp, as tables. It has no peer."""

import subprocess

import harness

RECIPE = ("Normalised", "Weight power", "Axes", "Axis power")
TABLES = {
    "search": (*RECIPE, "Mean reciprocal rank", "Hits at 10", "Mean rank"),
    "agreement": ("Recipe", *RECIPE, "Agreement"),
}


def main():
    harness.public_data("conceptnet4/ratings.tsv")
    output = subprocess.check_output([harness.program("recipe")], encoding="utf-8")
    rows = [line.split("\t") for line in output.splitlines()]
    for name, columns in TABLES.items():
        harness.table(f"recipe-{name}", *columns)
        for table, *cells in rows:
            if table == name:
                harness.print_row(*cells)


if __name__ == "__main__":
    main()
