find_package(CLI11 QUIET)
if(NOT CLI11_FOUND)
  semspace_fetch_headers(CLI11::CLI11 cli11 https://github.com/CLIUtils/CLI11.git v2.4.2 include)
endif()

# The plumbing that the examples share, compiled once.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(example_support STATIC ${support_sources})
target_link_libraries(example_support PUBLIC semspace_program PRIVATE CLI11::CLI11)
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Each example is a whole program. They use the same templates, so they build much sooner as one
# unit, in which each has a namespace of its own, and a `main` of one line calls into that.
function(semspace_add_examples unit)
  add_library(${unit} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${unit}.cpp)
  target_include_directories(${unit} PRIVATE .)
  target_link_libraries(${unit} PUBLIC example_support svd_solver)
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.cpp)
    file(STRINGS ${name}.cpp includes REGEX "^#include")
    list(JOIN includes "\n" includes)
    string(APPEND code "${includes}\nnamespace ${name}_example {\n#include <${name}.cpp>\n}\n")
    file(CONFIGURE OUTPUT ${name}_main.cpp CONTENT
         "namespace ${name}_example { int main(int, char**); }
          int main(int argc, char** argv) { return ${name}_example::main(argc, argv); }\n")
    add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}_main.cpp)
    target_link_libraries(${name} PRIVATE ${unit})
    add_dependencies(examples ${name})
    if(SEMSPACE_BUILD_TESTS)
      add_test(NAME example.${name} COMMAND ${name})
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${unit}.cpp CONTENT "${code}")
endfunction()

add_custom_target(examples)
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(TRANSFORM names REPLACE "\\.cpp$" "")
set(on_networks animals ask common_sense derive_data hierarchy)
list(REMOVE_ITEM names ${on_networks})
semspace_add_examples(network_examples ${on_networks})
semspace_add_examples(other_examples ${names})
if(SEMSPACE_BUILD_TESTS)
  add_test(NAME example.options
           COMMAND sh ${PROJECT_SOURCE_DIR}/tests/examples.sh ${CMAKE_CURRENT_BINARY_DIR})
endif()
