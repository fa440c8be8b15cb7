# Compiles the code shown in the README and the manual, and runs each page beside a copy of data/.
find_package(Python3 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(WARNING "Without Python 3, the manual's code is not tested")
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT manual.cpp DEPENDS manual.py ${pages}
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual.py manual.cpp ${pages})
semspace_add_program(manual manual.cpp)
target_compile_options(manual PRIVATE -O1 -Wno-unused) # the manual names what calls return

foreach(page IN LISTS pages)
  file(STRINGS ${page} blocks REGEX "^```cpp")
  if(blocks)
    get_filename_component(name ${page} NAME_WE)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/pages/${name})
    file(COPY ${PROJECT_SOURCE_DIR}/data DESTINATION ${folder})
    add_test(NAME manual.${name} COMMAND manual ${name} WORKING_DIRECTORY ${folder})
  endif()
endforeach()
