#!/bin/sh
# For `./run sanitize`. The two builds are of a few long units each, so they go side by side.
set -eu

build() {
  preset=$1
  shift
  cmake --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build --preset "$preset" --target "$@"
}

# Threads that spin while they wait would starve the other program.
export OMP_WAIT_POLICY=passive

addresses() {
  build address test_all tests/mpi/all
  # Two frames of each stack, so that only what the OpenMP runtime itself allocates is excused.
  LSAN_OPTIONS=malloc_context_size=2:suppressions=$PWD/tests/support/expected_leaks.txt \
    build/address/tests/test_all
  # Open MPI does not free all that it allocates.
  ASAN_OPTIONS=detect_leaks=0 ctest --test-dir build/address --output-on-failure -R '^mpi'
}

# Archer, which Clang's OpenMP runtime loads, tells the sanitizer how that runtime synchronises.
races() {
  build thread test_threaded
  OMP_TOOL_LIBRARIES=$(clang++-19 -print-resource-dir)/../../libarcher.so \
    TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1" build/thread/tests/test_threaded
}

addresses &
first=$!
races &
second=$!
status=0
wait "$first" || status=$?
wait "$second" || status=$?
exit "$status"
