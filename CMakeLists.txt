cmake_minimum_required(VERSION 3.25)
project(semspace VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Semantic vector spaces: labelled SVD, word vectors, hypervectors, Poincare embeddings")

option(SEMSPACE_OPENMP "Use OpenMP where the compiler has it" ON)
option(SEMSPACE_BUILD_TESTS "Build the tests" OFF)
option(SEMSPACE_BUILD_EXAMPLES "Build the example programs" OFF)
option(SEMSPACE_BUILD_BENCHMARKS "Build the benchmarks" OFF)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

add_library(semspace INTERFACE)
add_library(semspace::semspace ALIAS semspace)
target_compile_features(semspace INTERFACE cxx_std_20)
target_include_directories(semspace INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
semspace_link_dependencies(semspace)

# Headers that need a library to link have a target each, where that library is found.
semspace_add_extra(gzip ZLIB::ZLIB)
semspace_add_extra(prose utf8proc::utf8proc)

if(SEMSPACE_BUILD_TESTS OR SEMSPACE_BUILD_EXAMPLES OR SEMSPACE_BUILD_BENCHMARKS)
  include(cmake/programs.cmake)
endif()
if(SEMSPACE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SEMSPACE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(SEMSPACE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
