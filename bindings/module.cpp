#include "module.hpp"

#include "spare/engine/simd/dispatch.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace spare;
  using namespace spare::bindings;
  module.doc() = "The compiled core of SPARE. Private: use the spare package.";
  py::register_exception<SpareLogicError>(module, "SpareValueError", PyExc_ValueError);
  py::register_exception<SpareRuntimeError>(module, "SpareRuntimeError", PyExc_RuntimeError);
  py::class_<Job>(module, "Job").def(py::init<std::size_t, py::object>());
  module.def("simd", [] { return SimdName(ActiveSimd()); });
  module.def("usable_cores", &UsableCores);
  for (const auto bind : Family::All()) bind(module);
}
