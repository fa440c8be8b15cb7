include(FetchContent)

# Downloads a release of a header-only library without running its CMake project,
# and defines `target` for the headers in its folder `headers`.
function(semspace_fetch_headers target name repository tag headers)
  message(STATUS "semspace found no ${name} of a version that it can use, and fetches ${tag}")
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
                       SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${name})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${${name}_SOURCE_DIR}/${headers})
  set(${name}_SOURCE_DIR ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

if(NOT TARGET Eigen3::Eigen)
  semspace_find_eigen()
endif()
if(NOT TARGET Eigen3::Eigen)
  semspace_fetch_headers(Eigen3::Eigen eigen https://gitlab.com/libeigen/eigen.git 3.4.0 .)
endif()

if(NOT TARGET Spectra::Spectra)
  find_package(Spectra 1.0.1 QUIET NO_MODULE)
endif()
if(NOT TARGET Spectra::Spectra)
  semspace_fetch_headers(Spectra::Spectra spectra https://github.com/yixuan/spectra.git v1.2.0 include)
endif()
