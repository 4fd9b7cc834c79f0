cmake_minimum_required(VERSION 3.18...4.1)
project(spare VERSION 0.1.0 LANGUAGES CXX)

option(SPARE_TESTS "Build the C++ tests and examples" OFF)
option(SPARE_PYTHON "Build the Python extension module" OFF)
option(SPARE_BENCHMARKS "Build the C++ benchmark programs" OFF)
set(SPARE_SANITIZE "" CACHE STRING "Sanitizers for the tests, such as address,undefined")

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The suffix finds the Eigen that PyPI's cmeel-eigen installs.
find_package(Eigen3 CONFIG REQUIRED PATH_SUFFIXES cmeel.prefix/share/eigen3/cmake)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "SPARE needs Eigen 3.4 or later, not ${Eigen3_VERSION}")
endif()
find_package(Threads REQUIRED)
include(GNUInstallDirs)

add_library(spare INTERFACE)
add_library(spare::spare ALIAS spare)
target_include_directories(spare INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(spare INTERFACE cxx_std_17)
target_link_libraries(spare INTERFACE Eigen3::Eigen Threads::Threads)
include(cmake/spareSvm.cmake)

if(SPARE_PYTHON)
  add_subdirectory(bindings)
endif()
if(SPARE_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
  if(NOT SPARE_SANITIZE)
    add_subdirectory(examples/cpp)
  endif()
endif()
if(SPARE_BENCHMARKS)
  add_subdirectory(benchmarks/cpp)
endif()

if(NOT SKBUILD)
  include(CMakePackageConfigHelpers)
  set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/spare)
  write_basic_package_version_file(spareConfigVersion.cmake
    COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
  install(DIRECTORY cpp/include/spare TYPE INCLUDE)
  install(TARGETS spare EXPORT spareTargets)
  install(EXPORT spareTargets NAMESPACE spare:: DESTINATION ${package_dir})
  install(FILES cmake/spareConfig.cmake cmake/spareSvm.cmake
    ${PROJECT_BINARY_DIR}/spareConfigVersion.cmake DESTINATION ${package_dir})
endif()
