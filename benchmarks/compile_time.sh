#!/usr/bin/env bash
# The processor time and memory that compiling a few small programs takes. Run it from the root.
set -eu

measure() { # name, flags...; the program is on the standard input
  /usr/bin/time -f "| $1 | %U s | %M kB |" ${CXX:-g++} -std=c++20 -O2 -w -Iinclude "${@:2}" \
    $(pkg-config --cflags eigen3) -x c++ -c - -o /dev/null 2>&1
}

readme() { sed -n '/^#include <iostream>/,/^}/p' README.md; }

calling() { # header, statement
  echo "#include <semspace/$1.hpp>"
  echo "namespace ss = semspace; int main() { $2; }"
}

measure "Spectra's \`PartialSVDSolver\` alone" <<'END'
#include <Eigen/SparseCore>
#include <Spectra/contrib/PartialSVDSolver.h>
int main() {
  Eigen::SparseMatrix<double> a(100, 100);
  Spectra::PartialSVDSolver<Eigen::SparseMatrix<double>> svd(a, 5, 11);
  svd.compute();
  return svd.singular_values()[0] > (svd.matrix_U(5).sum() + svd.matrix_V(5).sum());
}
END
readme | measure "The README's program"
readme | measure "The same with \`semspace::solver\`" -DSEMSPACE_PRECOMPILED_SOLVER
calling vsa/item_memory 'ss::ItemMemory<> m(1000); m.winner(m.add("a") * m.add("b") + m.add("c"))' |
  measure "Hypervectors, by their own header"
calling poincare/train 'ss::embed_poincare(ss::Hierarchy<>{{"a", "b"}})' |
  measure "A Poincaré embedding, by its own header"
calling semspace '' | measure "Including everything, calling nothing"
