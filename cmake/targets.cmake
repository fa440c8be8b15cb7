# The targets that users link. The build tree and the installed package both define them here.

# semspace::<name>, for a header that needs more libraries than the rest.
function(semspace_add_extra name)
  add_library(semspace::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(semspace::${name} INTERFACE semspace::semspace ${ARGN})
endfunction()

# The same, where it is found, for a library that distributions ship without a CMake package.
function(semspace_add_plain_library name library header)
  string(TOUPPER SEMSPACE_${library} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header})
  find_library(${prefix}_LIBRARY ${library})
  if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY)
    semspace_add_extra(${name} ${${prefix}_LIBRARY})
    target_include_directories(semspace::${name} INTERFACE ${${prefix}_INCLUDE_DIR})
  endif()
endfunction()

# semspace::mpi is made only on request, because finding MPI is slow and fills the user's cache.
function(semspace_add_mpi) # the arguments go to find_package
  if(NOT TARGET semspace::mpi)
    find_package(MPI ${ARGN} COMPONENTS CXX)
    if(MPI_CXX_FOUND)
      semspace_add_extra(mpi MPI::MPI_CXX)
    endif()
  endif()
endfunction()

# Eigen 3.4 or 5. It takes two requests, since one for 3.4 rejects 5.
macro(semspace_find_eigen)
  find_package(Eigen3 3.4 QUIET NO_MODULE)
  if(NOT Eigen3_FOUND)
    find_package(Eigen3 5 QUIET NO_MODULE)
  endif()
endmacro()

function(semspace_define_targets) # the arguments are the include folders
  add_library(semspace::semspace INTERFACE IMPORTED GLOBAL)
  target_compile_features(semspace::semspace INTERFACE cxx_std_20)
  target_include_directories(semspace::semspace INTERFACE ${ARGN})

  find_package(Threads REQUIRED)
  target_link_libraries(semspace::semspace INTERFACE Threads::Threads)
  if(DEFINED SEMSPACE_OPENMP AND NOT SEMSPACE_OPENMP)
    target_compile_definitions(semspace::semspace INTERFACE SEMSPACE_NO_THREADS)
  endif()
  foreach(dependency Eigen3::Eigen Spectra::Spectra)
    if(TARGET ${dependency})
      target_link_libraries(semspace::semspace INTERFACE ${dependency})
    endif()
  endforeach()

  find_package(ZLIB QUIET)
  if(ZLIB_FOUND)
    semspace_add_extra(gzip ZLIB::ZLIB)
  endif()
  semspace_add_plain_library(prose utf8proc utf8proc.h)
  semspace_add_plain_library(stem stemmer libstemmer.h)

  # The solver's source joins the user's own target, so that it is compiled with the same flags.
  semspace_add_extra(solver)
  target_sources(semspace::solver INTERFACE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/svd_solver.cpp)
  target_compile_definitions(semspace::solver INTERFACE SEMSPACE_PRECOMPILED_SOLVER)
endfunction()
