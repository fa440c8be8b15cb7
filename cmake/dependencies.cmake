include(FetchContent)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})

# Downloads a release of a header-only library without running its CMake project,
# and defines `target` for the headers in its folder `headers`.
function(semspace_fetch_headers target name repository tag headers)
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
                       SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${name})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${${name}_SOURCE_DIR}/${headers})
endfunction()

if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 QUIET NO_MODULE) # no version, because a request for 3.4 rejects 5
endif()
if(NOT TARGET Eigen3::Eigen)
  semspace_fetch_headers(Eigen3::Eigen eigen https://gitlab.com/libeigen/eigen.git 3.4.0 .)
endif()

if(NOT TARGET Spectra::Spectra)
  find_package(Spectra QUIET NO_MODULE)
endif()
if(NOT TARGET Spectra::Spectra)
  semspace_fetch_headers(Spectra::Spectra spectra https://github.com/yixuan/spectra.git v1.2.0 include)
endif()

if(SEMSPACE_OPENMP)
  find_package(OpenMP QUIET COMPONENTS CXX)
endif()
find_package(ZLIB QUIET)
find_package(utf8proc QUIET MODULE)

function(semspace_link_dependencies target)
  target_link_libraries(${target} INTERFACE Eigen3::Eigen Spectra::Spectra)
  if(SEMSPACE_OPENMP AND TARGET OpenMP::OpenMP_CXX)
    target_link_libraries(${target} INTERFACE OpenMP::OpenMP_CXX)
  endif()
endfunction()

function(semspace_add_extra name library)
  if(TARGET ${library})
    add_library(semspace_${name} INTERFACE)
    add_library(semspace::${name} ALIAS semspace_${name})
    set_target_properties(semspace_${name} PROPERTIES EXPORT_NAME ${name})
    target_link_libraries(semspace_${name} INTERFACE semspace ${library})
  endif()
endfunction()
