find_package(Python COMPONENTS Interpreter Development.Module REQUIRED)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# Link-time optimisation would double the build, and the hot loops are inlined already.
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE spare::spare)

# Each translation unit spends about ten seconds on pybind11 and the batch layer, so a unity build
# has only two for each core.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
list(LENGTH sources count)
math(EXPR batch_size "(${count} + 2 * ${cores} - 1) / (2 * ${cores})")
set_target_properties(_core PROPERTIES UNITY_BUILD_BATCH_SIZE ${batch_size})

install(TARGETS _core DESTINATION spare)
