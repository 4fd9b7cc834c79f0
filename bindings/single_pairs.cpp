// One small pair under the commonest settings, without building data sets. Each function returns
// None for anything else, bad input included, and Python then takes the general path.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "module.hpp"
#include "spare/dissimilarity/hamming.hpp"
#include "spare/dissimilarity/levenshtein.hpp"
#include "spare/engine/series/series_warp.hpp"

namespace spare::bindings {
namespace {

/// Beyond this a call takes long enough to need Ctrl-C, and for overhead not to matter.
constexpr std::size_t kMostCells = 1'000'000;

/// Whether the attributes of a Python `Levenshtein` are its defaults.
bool HasUnitCosts(PyObject* attributes) {
  static const auto kExpected = [] {
    const auto pair = [](const char* name, PyObject* value) {
      return std::pair(PyUnicode_InternFromString(name), value);
    };
    PyObject* one = PyLong_FromLong(1);
    return std::array{pair("normalize", Py_False), pair("insertion", one), pair("deletion", one),
                      pair("substitution", one), pair("substitutions", Py_None)};
  }();
  Py_ssize_t at = 0;
  std::pair<PyObject*, PyObject*> found;
  for (const auto& expected : kExpected)
    if (PyDict_Next(attributes, &at, &found.first, &found.second) == 0 || found != expected)
      return false;
  return true;
}

/// Takes the measure's attributes and two strings. A plain C function: pybind11's dispatch alone
/// would take longer than the distance.
PyObject* EditPair(PyObject* /*module*/, PyObject* const* arguments, Py_ssize_t count) {
  using Symbols = Span<const Strings::Symbol>;
  constexpr Py_ssize_t kLongest = 1000;
  static const Levenshtein kPlain;
  if (count != 3 || !PyDict_CheckExact(arguments[0]) || !HasUnitCosts(arguments[0])) Py_RETURN_NONE;
  Strings::Symbol symbols[2][kLongest];
  Symbols texts[2];
  for (std::size_t i = 0; i < 2; ++i) {
    PyObject* text = arguments[i + 1];
    if (!PyUnicode_CheckExact(text) || PyUnicode_GET_LENGTH(text) > kLongest) Py_RETURN_NONE;
    VisitText(text, [&](const auto* first, Py_ssize_t length) {
      std::copy_n(first, length, symbols[i]);
      texts[i] = {symbols[i], static_cast<std::size_t>(length)};
    });
  }
  const bool swap = texts[0].size() < texts[1].size();
  try {
    return PyFloat_FromDouble(kPlain.Diss(texts[swap ? 1 : 0], texts[swap ? 0 : 1]));
  } catch (const std::exception&) {
    Py_RETURN_NONE;
  }
}

/// Takes two strings, and is a plain C function for the same reason.
PyObject* HammingPair(PyObject* /*module*/, PyObject* const* arguments, Py_ssize_t count) {
  if (count != 2) Py_RETURN_NONE;
  PyObject* a = arguments[0];
  PyObject* b = arguments[1];
  if (!PyUnicode_CheckExact(a) || !PyUnicode_CheckExact(b) ||
      PyUnicode_GET_LENGTH(a) != PyUnicode_GET_LENGTH(b))
    Py_RETURN_NONE;
  const auto span = [](const auto* first, Py_ssize_t length) {
    return Span<std::remove_reference_t<decltype(*first)>>(first, static_cast<std::size_t>(length));
  };
  double distance = 0;
  VisitText(a, [&](const auto* first, Py_ssize_t length) {
    VisitText(b, [&](const auto* second, Py_ssize_t /*length*/) {
      distance = Hamming::Diss(span(first, length), span(second, length));
    });
  });
  return PyFloat_FromDouble(distance);
}

struct Steps {
  detail::Series<double> series;
  std::size_t channels;
};

/// A finite, non-empty array of native doubles with one or two dimensions.
std::optional<Steps> StepsOf(py::handle given) {
  if (!Array<double>::check_(given)) return std::nullopt;
  const auto array = py::reinterpret_borrow<Array<double>>(given);
  const Span<const double> values = ToSpan(array);
  const bool plain = std::string_view(Py_TYPE(given.ptr())->tp_name) == "numpy.ndarray";
  if (!plain || values.empty() || array.ndim() == 0 || array.ndim() > 2 ||
      !std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); }))
    return std::nullopt;
  const auto length = static_cast<std::size_t>(array.shape(0));
  return Steps{{values.data(), length}, values.size() / length};
}

std::optional<double> WarpPair(py::handle a, py::handle b, bool squares, bool root,
                               std::optional<std::size_t> window) {
  const auto first = StepsOf(a);
  const auto second = StepsOf(b);
  if (!first || !second || first->channels != second->channels ||
      first->series.length * first->channels > kMostCells / second->series.length)
    return std::nullopt;
  const auto terms = squares ? detail::Terms::kSquares : detail::Terms::kAbsolutes;
  detail::SeriesWarp<double> warp({terms, root}, first->channels, window);
  double total = 0;
  warp.Lay({&second->series, 1});
  warp.Against({&first->series, 1}, nullptr, &total);
  return total;
}

/// Two series of one channel and one length.
std::optional<std::array<Span<const double>, 2>> VectorsOf(py::handle a, py::handle b) {
  const auto first = StepsOf(a);
  const auto second = StepsOf(b);
  if (!first || !second || first->channels * second->channels != 1 ||
      first->series.length != second->series.length)
    return std::nullopt;
  const std::size_t length = first->series.length;
  return {{{{first->series.values, length}, {second->series.values, length}}}};
}

std::optional<double> SquaresPair(py::handle a, py::handle b, bool root) {
  const auto both = VectorsOf(a, b);
  if (!both) return std::nullopt;
  return detail::Evaluate({detail::Terms::kSquares, root}, (*both)[0], (*both)[1]);
}

/// For any measure that takes `Vectors` and never calls Python.
std::optional<double> VectorPair(const Measure& measure, py::handle a, py::handle b) {
  const auto both = VectorsOf(a, b);
  const auto flat = [](py::handle x) { return py::reinterpret_borrow<py::array>(x).ndim() == 1; };
  if (!both || !flat(a) || !flat(b)) return std::nullopt;
  const auto& [x, y] = *both;
  const Vectors first(x.data(), 1, x.size());
  const Vectors second(y.data(), 1, y.size());
  return measure.Diss({&first, 0}, {&second, 0});
}

const Family kFamily([](py::module_& module) {
  const auto fast = [](const char* name, auto* function) -> PyMethodDef {
    // NOLINTNEXTLINE(bugprone-casting-through-void): how CPython takes a METH_FASTCALL function.
    return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(function)), METH_FASTCALL,
            nullptr};
  };
  static PyMethodDef methods[] = {
      fast("edit_pair", &EditPair), fast("hamming_pair", &HammingPair), {}};
  if (PyModule_AddFunctions(module.ptr(), methods) != 0) throw py::error_already_set();
  module.def("warp_pair", &WarpPair);
  module.def("squares_pair", &SquaresPair);
  module.def("vector_pair", &VectorPair);
});

}  // namespace
}  // namespace spare::bindings
