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

# The first Eigen on the search path that is 3.4 or later. No one request matches both 3.4 and 5, so
# one that matches nothing lists the candidates.
function(semspace_find_eigen)
  find_package(Eigen3 1000 QUIET NO_MODULE)
  foreach(config version IN ZIP_LISTS Eigen3_CONSIDERED_CONFIGS Eigen3_CONSIDERED_VERSIONS)
    if(version VERSION_GREATER_EQUAL 3.4)
      get_filename_component(folder ${config} DIRECTORY)
      find_package(Eigen3 QUIET NO_MODULE PATHS ${folder} NO_DEFAULT_PATH)
      return()
    endif()
  endforeach()
endfunction()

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
