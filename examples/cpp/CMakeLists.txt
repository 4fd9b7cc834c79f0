# Builds on its own against an installed SPARE:
#   cmake -S examples/cpp -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build/examples
cmake_minimum_required(VERSION 3.18...4.1)
project(spare_examples LANGUAGES CXX)

if(NOT TARGET spare::spare)
  find_package(spare CONFIG REQUIRED)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  enable_testing()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(classify_tu_arguments ${CMAKE_CURRENT_SOURCE_DIR}/SHAPES)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE spare::spare)
  add_test(NAME example.${name} COMMAND ${name} ${${name}_arguments})
endforeach()
set_tests_properties(example.classify_tu PROPERTIES PASS_REGULAR_EXPRESSION "10 of 10")
