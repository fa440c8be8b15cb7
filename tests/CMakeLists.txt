find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  semspace_fetch_headers(Catch2::Catch2 catch2 https://github.com/catchorg/Catch2.git v2.13.10
                         single_include)
endif()

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_include_directories(test_main PUBLIC .)
target_compile_features(test_main PUBLIC cxx_std_20)
target_compile_options(test_main PRIVATE -O0)

set(SEMSPACE_TEST_FLAGS "" CACHE STRING "More compiler flags, for the tests alone")
separate_arguments(test_flags NATIVE_COMMAND "${SEMSPACE_TEST_FLAGS}")
add_compile_options(${test_flags})

# The sources are compiled as one unit, so that the templates which they share are compiled once.
function(semspace_add_tests target)
  semspace_add_program(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE test_main)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# One program for the given folders. Each folder also has its own, which is built on request.
function(semspace_add_suite name)
  foreach(folder IN LISTS ARGN)
    file(GLOB found CONFIGURE_DEPENDS ${folder}/*.cpp)
    semspace_add_tests(test_${folder} EXCLUDE_FROM_ALL ${found})
    list(APPEND sources ${found})
  endforeach()
  semspace_add_tests(suite_${name} ${sources})
  add_test(NAME ${name} COMMAND suite_${name})
  add_test(NAME ${name}.public_data COMMAND suite_${name} [data])
  set_tests_properties(${name}.public_data PROPERTIES SKIP_RETURN_CODE 77)
  set(all_sources ${all_sources} ${sources} PARENT_SCOPE)
endfunction()

semspace_add_suite(algebra core kernels matrix network svd space)
semspace_add_suite(models reasoning text io threads)
semspace_add_suite(geometry hierarchy poincare vsa plot)

add_test(NAME threads.fork COMMAND suite_models [fork])
if(LINUX)
  add_test(NAME threads.alone COMMAND suite_models [alone])
endif()

# For `./run sanitize`, where compiling is dear: every test, and the files that speak of threads.
# A test that replaces the allocator would blind the sanitizers.
list(FILTER all_sources EXCLUDE REGEX "/allocation.cpp$")
foreach(source IN LISTS all_sources)
  file(STRINGS ${source} mentions REGEX "[Tt]hread")
  if(mentions)
    list(APPEND threaded_sources ${source})
  endif()
endforeach()
semspace_add_tests(test_all EXCLUDE_FROM_ALL ${all_sources})
semspace_add_tests(test_threaded EXCLUDE_FROM_ALL ${threaded_sources})

add_subdirectory(mpi)
include(manual.cmake)
