#!/usr/bin/env bash
# The processor time that compiling a small program for each part takes. Run it from the root.
set -eu
TIMEFORMAT='%0U s |'

measure() { # name, statement, headers...
  printf '| %s | ' "$1"
  {
    printf '#include <semspace/%s.hpp>\n' "${@:3}"
    echo "namespace ss = semspace; int main() { $2; }"
  } | { time ${CXX:-g++} -std=c++20 -O2 -w -fopenmp -Iinclude $(pkg-config --cflags eigen3) \
    -x c++ -c - -o /dev/null; } 2>&1
}

build='ss::SparseMatrixBuilder<> b; b.add("a", "x", 1); auto m = std::move(b).build()'
measure "Hypervectors" 'ss::ItemMemory<> m(1000, 1); m.winner(m.add("a") * m.add("b") + m.add("c"))' \
  vsa/item_memory
measure "A labelled matrix" "$build" matrix/builder
measure "Search" 'ss::read_vectors("v.txt").nearest("a")' io/vectors
measure "Poincaré" 'ss::embed_poincare(ss::Hierarchy<>{{"a", "b"}})' poincare/train
measure "SVD, solver precompiled" "$build; ss::svd(m, 1)" svd/precompiled matrix/builder svd/svd
measure "SVD" "$build; ss::svd(m, 1)" matrix/builder svd/svd
measure "SVD with two types of label" \
  "$build; ss::svd(m, 1); ss::svd(ss::SparseMatrix<int>(), 1)" matrix/builder svd/svd
measure "Word vectors" 'ss::word_vectors(ss::read_corpus("c.txt"))' text/read_corpus text/word_vectors
measure "Including everything, calling nothing" "" semspace
