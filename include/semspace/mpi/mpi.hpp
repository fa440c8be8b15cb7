#pragma once

// Counting, PPMI and the SVD on several machines. Link semspace::mpi, and start with mpirun.

#include <semspace/mpi/cooccurrence.hpp>
#include <semspace/mpi/error.hpp>
#include <semspace/mpi/ppmi.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/mpi/read_corpus.hpp>
#include <semspace/mpi/svd.hpp>
#include <semspace/mpi/vocabulary.hpp>
#include <semspace/mpi/word_vectors.hpp>
