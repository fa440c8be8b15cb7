"""Runs the comparison of one part, with any further arguments, and prints its tables.

Without a part it runs them all. The whole output goes to build/comparison.md, and the tables that
docs/performance.md shows are replaced there.
"""

import re
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent / "peers"
ROOT = SCRIPTS.parents[1]
PAGE = ROOT / "docs" / "performance.md"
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
    (ROOT / "build" / "comparison.md").write_text(output, encoding="utf-8")
    tables = {table[1]: table[0] for table in TABLE.finditer(output)}
    page = PAGE.read_text(encoding="utf-8")
    if missing := set(TABLE.findall(page)) - tables.keys():
        raise SystemExit(f"the run did not give the page's tables {sorted(missing)}")
    PAGE.write_text(TABLE.sub(lambda old: tables[old[1]], page), encoding="utf-8")


if __name__ == "__main__":
    if sys.argv[1:]:
        run(*sys.argv[1:])
    else:
        parts = [script.stem for script in sorted(SCRIPTS.glob("*.py")) if script.stem != "harness"]
        record("".join(map(run, parts)))
