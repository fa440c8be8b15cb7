include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/semspace)

install(DIRECTORY include/semspace TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

# Headers that were fetched go in a folder of ours, where they replace nobody else's.
set(bundled_dir ${CMAKE_INSTALL_INCLUDEDIR}/semspace/third_party)
set(pkg_config_requires eigen3)
if(eigen_SOURCE_DIR)
  install(DIRECTORY ${eigen_SOURCE_DIR}/Eigen ${eigen_SOURCE_DIR}/unsupported DESTINATION ${bundled_dir})
  set(pkg_config_requires "")
endif()
if(spectra_SOURCE_DIR)
  install(DIRECTORY ${spectra_SOURCE_DIR}/include/Spectra DESTINATION ${bundled_dir})
endif()

# The package looks for the dependencies again where it is used, so it records none of our paths.
configure_package_config_file(cmake/semspace-config.cmake.in semspace-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(semspace-config-version.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/semspace-config.cmake
              ${PROJECT_BINARY_DIR}/semspace-config-version.cmake cmake/targets.cmake
              cmake/svd_solver.cpp
        DESTINATION ${package_dir})

file(RELATIVE_PATH pkg_config_to_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pkg_config_cflags "-I\${includedir}")
if(NOT SEMSPACE_OPENMP)
  string(APPEND pkg_config_cflags " -DSEMSPACE_NO_THREADS")
endif()
if(eigen_SOURCE_DIR OR spectra_SOURCE_DIR)
  string(APPEND pkg_config_cflags " -I\${includedir}/semspace/third_party")
endif()
configure_file(cmake/semspace.pc.in semspace.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/semspace.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
