# Settings for our own tests, examples and benchmarks. None of this reaches a user's project.
find_package(ZLIB REQUIRED)
find_package(utf8proc REQUIRED MODULE)
set(CMAKE_CXX_EXTENSIONS OFF)
set(SEMSPACE_WORDNET_DIR /usr/share/wordnet CACHE PATH "The folder of WordNet 3.0's data.noun")

add_library(semspace_program INTERFACE)
target_link_libraries(semspace_program INTERFACE semspace::gzip semspace::prose)
target_compile_options(semspace_program INTERFACE -Wall -Wextra -Wpedantic -Wshadow)
target_compile_definitions(semspace_program INTERFACE
  SEMSPACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SEMSPACE_WORDNET_DIR="${SEMSPACE_WORDNET_DIR}")

function(semspace_add_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE semspace_program)
endfunction()
