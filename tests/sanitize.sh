#!/bin/sh
# For `./run sanitize`. The two builds are of a few long units each, so they go side by side.
set -eu

build() {
  preset=$1
  shift
  cmake --preset "$preset" --log-level=WARNING >/dev/null
  cmake --build --preset "$preset" --target "$@"
}

addresses() {
  build address test_all tests/mpi/all
  build/address/tests/test_all
  # Open MPI does not free all that it allocates.
  ASAN_OPTIONS=detect_leaks=0 ctest --test-dir build/address --output-on-failure -R '^mpi'
}

races() {
  build thread test_threaded
  TSAN_OPTIONS=halt_on_error=1 build/thread/tests/test_threaded
}

addresses &
first=$!
races &
second=$!
status=0
wait "$first" || status=$?
wait "$second" || status=$?
exit "$status"
