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

# The sources are compiled as one unit, so that Eigen is compiled once.
function(semspace_add_tests target)
  semspace_add_program(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE test_main)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# One program for each folder of headers.
file(GLOB folders RELATIVE ${PROJECT_SOURCE_DIR}/include/semspace ${PROJECT_SOURCE_DIR}/include/semspace/*)
list(REMOVE_ITEM folders mpi) # its program needs a launcher
list(APPEND folders threads)  # promises that hold across folders
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  semspace_add_tests(test_${folder} ${sources})
  list(APPEND all_sources ${sources})
  add_test(NAME ${folder} COMMAND test_${folder})

  foreach(source IN LISTS sources)
    file(STRINGS ${source} public_data_tests REGEX "\\[\\.data\\]")
    if(public_data_tests)
      add_test(NAME ${folder}.public_data COMMAND test_${folder} [data])
      set_tests_properties(${folder}.public_data PROPERTIES SKIP_RETURN_CODE 77)
      break()
    endif()
  endforeach()
endforeach()

add_test(NAME threads.fork COMMAND test_threads [fork])
if(LINUX)
  add_test(NAME threads.alone COMMAND test_threads [alone])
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
