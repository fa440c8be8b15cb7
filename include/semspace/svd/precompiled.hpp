#pragma once

// The solver takes most of the time of compiling a file that calls `svd`. To compile it once for a
// whole program, include this header before every such call, and put this in one source file:
//
//   #include <semspace/svd/svd.hpp>
//   template struct semspace::SvdSolver<float>;
//   template struct semspace::SvdSolver<double>;
//
// Compile that file with the same -march and sanitizer flags as the rest, or linking fails with an
// undefined reference to `SvdSolver<..., EigenSettings<...>>`.
//
// The CMake target semspace::solver does all this, by defining SEMSPACE_PRECOMPILED_SOLVER.

#include <semspace/svd/detail/solution.hpp>

extern template struct semspace::SvdSolver<float>;
extern template struct semspace::SvdSolver<double>;
