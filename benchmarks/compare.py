"""Runs the comparison of one part, with any further arguments, and prints its tables.

Without a part it runs them all, and if all succeed it writes their tables to docs/performance.md.
"""

import re
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent / "peers"
PAGE = SCRIPTS.parents[1] / "docs" / "performance.md"
TABLE = re.compile(r"^<!-- table (\S+) -->\n(?:\|.*\n)*", re.MULTILINE)


def run(part, *arguments):
    command = [sys.executable, SCRIPTS / f"{part}.py", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as script:
        lines = []
        for line in script.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    if script.returncode:
        raise SystemExit(f"the comparison of {part} failed")
    return "".join(lines)


def record(output):
    tables = {table[1]: table[0] for table in TABLE.finditer(output)}
    page = PAGE.read_text(encoding="utf-8")
    if unmatched := tables.keys() ^ set(TABLE.findall(page)):
        raise SystemExit(f"the page and the run do not share the tables {sorted(unmatched)}")
    PAGE.write_text(TABLE.sub(lambda old: tables[old[1]], page), encoding="utf-8")


if __name__ == "__main__":
    if sys.argv[1:]:
        run(*sys.argv[1:])
    else:
        parts = [script.stem for script in sorted(SCRIPTS.glob("*.py")) if script.stem != "harness"]
        record("".join(map(run, parts)))
