semspace_add_mpi(QUIET)
find_program(SEMSPACE_MPIRUN NAMES mpirun.openmpi mpirun)
if(SEMSPACE_MPIRUN)
  execute_process(COMMAND ${SEMSPACE_MPIRUN} --version OUTPUT_VARIABLE launcher ERROR_QUIET)
endif()

if(NOT TARGET semspace::mpi OR NOT launcher MATCHES "Open MPI|OpenRTE")
  foreach(name 1 2 3 single escape)
    add_test(NAME mpi.${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: Open MPI is not installed")
    set_tests_properties(mpi.${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  endforeach()
  return()
endif()

set(page ${PROJECT_SOURCE_DIR}/docs/mpi.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} rest)
while(rest MATCHES "```c\\+\\+\n([^`]*)```(.*)")
  string(APPEND manual_code "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
endwhile()
configure_file(manual.cpp.in manual.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
semspace_add_program(test_mpi ${sources} ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp)
target_link_libraries(test_mpi PRIVATE test_main semspace::mpi)
set_target_properties(test_mpi PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The ranks stay on this machine and talk through shared memory, however few cores it has.
function(add_mpi_test name ranks)
  add_test(NAME mpi.${name}
           COMMAND ${SEMSPACE_MPIRUN} -n ${ranks} --host localhost --oversubscribe --bind-to none
                   --mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1
                   $<TARGET_FILE:test_mpi> ${ARGN})
  set_tests_properties(mpi.${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 120 ENVIRONMENT
    "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMP_NUM_THREADS=1")
endfunction()

foreach(ranks 1 2 3)
  add_mpi_test(${ranks} ${ranks})
endforeach()
add_mpi_test(single 2 [single])
add_mpi_test(escape 3 [escape])
set_tests_properties(mpi.escape PROPERTIES PASS_REGULAR_EXPRESSION "the disk of rank 1 is full")
