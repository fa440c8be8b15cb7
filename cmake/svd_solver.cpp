// The SVD solver for all of our own programs: see svd/precompiled.hpp.

#include <semspace/svd/svd.hpp>

template struct semspace::SvdSolver<float>;
template struct semspace::SvdSolver<double>;
