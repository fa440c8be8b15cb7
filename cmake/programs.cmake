# Settings for our own tests, examples and benchmarks. None of this reaches a user's project.
if(NOT TARGET semspace::gzip OR NOT TARGET semspace::prose OR NOT TARGET semspace::stem)
  message(FATAL_ERROR "The tests and examples need zlib, utf8proc and libstemmer, with their headers")
endif()
set_target_properties(semspace::semspace PROPERTIES SYSTEM OFF) # we want our own warnings
set(CMAKE_CXX_EXTENSIONS OFF)
set(SEMSPACE_WORDNET_DIR /usr/share/wordnet CACHE PATH "The folder of WordNet 3.0's data.noun")

add_library(semspace_program INTERFACE)
target_link_libraries(semspace_program INTERFACE semspace::gzip semspace::prose semspace::stem)
target_compile_options(semspace_program INTERFACE -Wall -Wextra -Wpedantic -Wshadow)
target_compile_definitions(semspace_program INTERFACE
  SEMSPACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SEMSPACE_WORDNET_DIR="${SEMSPACE_WORDNET_DIR}")

# The SVD solver is compiled once for every program.
add_library(svd_solver STATIC ${CMAKE_CURRENT_LIST_DIR}/svd_solver.cpp)
target_link_libraries(svd_solver PRIVATE semspace_program)
target_compile_definitions(svd_solver INTERFACE SEMSPACE_PRECOMPILED_SOLVER)

function(semspace_add_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE semspace_program svd_solver)
endfunction()
