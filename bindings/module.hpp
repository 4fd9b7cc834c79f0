#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "datasets.hpp"
#include "spare/core/monitor.hpp"
#include "spare/core/neighbours.hpp"
#include "spare/core/parallel.hpp"

namespace spare::bindings {

/// How Python wants a long call run.
struct Job {
  std::size_t threads = 1;  ///< 0 means every usable core.
  py::object report;        ///< None, or called now and then with the fraction done.

  /// Runs `work` without the interpreter lock, and lets Ctrl-C end it.
  template <class Work>
  auto Run(const Work& work) const {
    const py::gil_scoped_release released;
    Monitor monitor([this](double done) {
      const py::gil_scoped_acquire acquired;
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!report.is_none()) report(done);
    });
    const ThreadScope scope(threads);
    return work();
  }
};

/// A Python callable that C++ may copy, call and drop on any thread.
class Callable {
 public:
  Callable() = default;
  explicit Callable(py::object function)
      : function_(new py::object(std::move(function)), [](const py::object* held) {
          const py::gil_scoped_acquire acquired;
          delete held;
        }) {}

  /// The caller holds the interpreter lock.
  template <class... Arguments>
  double operator()(Arguments&&... arguments) const {
    const py::object result = (*function_)(std::forward<Arguments>(arguments)...);
    const double value = PyFloat_AsDouble(result.ptr());
    if (value == -1 && PyErr_Occurred() != nullptr) throw py::error_already_set();
    return value;
  }

 private:
  std::shared_ptr<const py::object> function_;
};

template <class Out, class Values>
py::array_t<Out> ToArray(const Values& values) {
  py::array_t<Out> array(static_cast<py::ssize_t>(values.size()));
  Out* out = array.mutable_data();
  for (const auto& value : values) *out++ = static_cast<Out>(value);
  return array;
}

template <class T>
Span<const T> ToSpan(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

inline std::size_t RowCount(const Array<double>& matrix, std::size_t width) {
  if (matrix.ndim() != 2 || static_cast<std::size_t>(matrix.shape(1)) != width)
    detail::Fail("Expected rows of ", width, " values");
  return static_cast<std::size_t>(matrix.shape(0));
}

/// Each source file defines one, with the function that adds its names to the module.
struct Family {
  using Bind = void (*)(py::module_&);

  explicit Family(Bind bind) { All().push_back(bind); }

  static std::vector<Bind>& All() {
    static std::vector<Bind> all;
    return all;
  }
};

}  // namespace spare::bindings
