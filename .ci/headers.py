"""Compiles each header alone with each compiler, warnings as errors, and checks the layering."""

import functools
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path("include/semspace")
HEADERS = sorted(str(path.relative_to(ROOT)) for path in ROOT.rglob("*.hpp"))
COMPILERS = {"g++": ".gch", "clang++-19": ".pch"}
FLAGS = "-std=c++20 -Wall -Wextra -Wpedantic -Wshadow -Werror -Iinclude".split()
FLAGS += ["-isystem", "/usr/include/eigen3", "-DOMPI_SKIP_MPICXX"]
for flag in subprocess.getoutput("pkg-config --silence-errors --cflags-only-I mpi-c").split():
    FLAGS += ["-isystem", flag[2:]]

LAYERS = ["core", "kernels", "matrix", "svd network hierarchy", "space", "reasoning text vsa poincare",
          "io plot mpi", "semspace.hpp"]
OPT_IN = ("io/gzip.hpp", "text/prose.hpp", "text/stem.hpp", "mpi/")
VECTOR_CODE = re.compile(r"\b(dispatch\(|Pack<|Isa\b|InstructionSet|AVX|Avx|SSE|NEON|_mm\d*_|gnu::target|"
                         r"vector_size|__builtin_(ia32|shuffle|convertvector))|intrin\.h")

# Most of the time goes on reading the same headers again. So each header is compiled on top of the
# largest of these that it includes anyway, which cannot hide a missing include.
PRECOMPILED = ["core/label_index.hpp", "core/line_reader.hpp", "matrix/storage.hpp",
               "matrix/dense_matrix.hpp", "matrix/sparse_matrix.hpp", "space/embedding.hpp",
               "svd/svd.hpp", "vsa/item_memory.hpp", "io/save/matrix.hpp"]


@functools.cache
def text(header):
    return (ROOT / header).read_text(encoding="utf-8")


def uses_spectra(header):
    return "#include <Spectra/" in text(header)


@functools.cache
def includes(header):
    """The project's headers that `header` includes, directly or not."""
    direct = re.findall(r"^#include <semspace/(.+)>", text(header), re.MULTILINE)
    return frozenset(direct).union(*map(includes, direct))


def folder(header):
    return header.split("/")[0]


def layer(header):
    return next(i for i, names in enumerate(LAYERS) if folder(header) in names.split())


def structure_faults():
    for header in HEADERS:
        for other in sorted(includes(header)):
            if folder(other) != folder(header) and layer(other) >= layer(header):
                yield f"{header} includes {other}, which is not in a layer above it"
        if folder(header) in ("vsa", "poincare") and any(map(uses_spectra, includes(header))):
            yield f"{header} includes Spectra"
        if folder(header) == "kernels":
            if "core/label.hpp" in includes(header):
                yield f"{header} knows about labels"
        elif mention := VECTOR_CODE.search(text(header)):
            yield f"{header} has {mention[0]}, but vector instructions belong in kernels/"
        elif header not in ("semspace.hpp", "svd/precompiled.hpp") and "/detail/" not in header:
            if header.startswith(OPT_IN) == (header in includes("semspace.hpp")):
                yield f"semspace.hpp should include {header} unless it is opt-in"


def source_for(header, suffix):
    path = Path("build/headers") / (header.replace("/", "-") + suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#include <semspace/{header}>\n")
    return str(path)


def run(command):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return result.stdout if result.returncode else ""


def compile_faults(compiler, pool):
    bases = {header: source_for(header, f".{compiler}.h") for header in PRECOMPILED}

    def precompile(base):
        return run([compiler, *FLAGS, "-x", "c++-header", base, "-o", base + COMPILERS[compiler]])

    def check(header):
        usable = sorted(includes(header) & bases.keys(), key=lambda base: len(includes(base)))
        base = ["-include", bases[usable[-1]]] if usable else []
        return run([compiler, *FLAGS, *base, "-fsyntax-only", source_for(header, ".cpp")])

    yield from pool.map(precompile, bases.values())
    yield from pool.map(check, HEADERS)
    for base in bases.values():
        Path(base + COMPILERS[compiler]).unlink(missing_ok=True)


faults = list(structure_faults())
with ThreadPoolExecutor(os.cpu_count()) as threads:
    for name in COMPILERS:
        faults += filter(None, compile_faults(name, threads))
print("\n".join(faults) or f"{len(HEADERS)} headers compile alone")
sys.exit(1 if faults else 0)
