find_package(Python COMPONENTS Interpreter Development.Module REQUIRED)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# Link-time optimisation would double the build, and the hot loops are inlined already.
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE spare::spare)

install(TARGETS _core DESTINATION spare)
