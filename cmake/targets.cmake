# The targets that users link. The build tree and the installed package both define them here.

# semspace::<name>, for a header that needs more libraries than the rest.
function(semspace_add_extra name)
  add_library(semspace::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(semspace::${name} INTERFACE semspace::semspace ${ARGN})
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

function(semspace_define_targets) # the arguments are the include folders
  add_library(semspace::semspace INTERFACE IMPORTED GLOBAL)
  target_compile_features(semspace::semspace INTERFACE cxx_std_20)
  target_include_directories(semspace::semspace INTERFACE ${ARGN})

  if(SEMSPACE_OPENMP OR NOT DEFINED SEMSPACE_OPENMP)
    find_package(OpenMP QUIET COMPONENTS CXX)
    if(OpenMP_CXX_FOUND)
      target_link_libraries(semspace::semspace INTERFACE OpenMP::OpenMP_CXX)
    endif()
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

  # Most distributions ship utf8proc without a CMake package.
  find_path(SEMSPACE_UTF8PROC_INCLUDE_DIR utf8proc.h)
  find_library(SEMSPACE_UTF8PROC_LIBRARY utf8proc)
  if(SEMSPACE_UTF8PROC_INCLUDE_DIR AND SEMSPACE_UTF8PROC_LIBRARY)
    semspace_add_extra(prose ${SEMSPACE_UTF8PROC_LIBRARY})
    target_include_directories(semspace::prose INTERFACE ${SEMSPACE_UTF8PROC_INCLUDE_DIR})
  endif()
endfunction()
