#pragma once

#include <semspace/matrix/sparse_matrix.hpp>

semspace::SparseMatrix<> fruit_colours();
