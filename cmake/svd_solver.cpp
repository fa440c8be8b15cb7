// The SVD solver for a whole program: see svd/precompiled.hpp.

#include <semspace/svd/detail/inputs.hpp>

template struct semspace::SvdSolver<float>;
template struct semspace::SvdSolver<double>;
