#pragma once

// The kinds of data set that Python hands over, and how C++ measures see their samples.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <typeinfo>
#include <utility>
#include <vector>

#include "spare/core/any_measure.hpp"
#include "spare/graph/graph.hpp"

namespace spare::bindings {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

class Dataset {
 public:
  explicit Dataset(std::size_t size) : size_(size) {}
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;
  virtual ~Dataset() = default;

  std::size_t Size() const { return size_; }

 private:
  std::size_t size_;
};

using DatasetPtr = std::shared_ptr<Dataset>;

/// A sample of any kind. Whoever holds one also keeps its data set alive.
struct SampleRef {
  const Dataset* set;
  std::size_t index;

  friend bool operator==(const SampleRef& a, const SampleRef& b) {
    return a.set == b.set && a.index == b.index;
  }
};

}  // namespace spare::bindings

template <>
struct std::hash<spare::bindings::SampleRef> {
  std::size_t operator()(const spare::bindings::SampleRef& sample) const { return sample.index; }
};
template <>
struct spare::IsDiscreteLabel<spare::bindings::SampleRef> : std::true_type {};

namespace spare::bindings {

using Measure = AnyMeasure<SampleRef>;

/// `owner` is kept alive with the list.
SampleList<SampleRef> SamplesOf(const Dataset& set, std::shared_ptr<const void> owner = nullptr);

template <class Kind>
const Kind& As(const Dataset& set) {
  if (typeid(set) != typeid(Kind))
    detail::Fail("The samples are of the wrong kind for the measure");
  return static_cast<const Kind&>(set);
}

/// Shows a measure the samples of one kind of data set.
template <class Kind>
struct ViewAs {
  auto operator()(const SampleRef& sample) const { return As<Kind>(*sample.set)[sample.index]; }
};

/// Where each sample starts in a flat array, and where the last one ends.
class Offsets {
 public:
  /// @throws SpareLogicError unless they rise from 0 to `total`.
  Offsets(const Array<std::int64_t>& offsets, std::size_t total);

  std::size_t First(std::size_t i) const { return offsets_[i]; }
  std::size_t Length(std::size_t i) const { return offsets_[i + 1] - offsets_[i]; }

 private:
  std::vector<std::size_t> offsets_;
};

/// The rows of a matrix.
class Vectors final : public Dataset {
 public:
  explicit Vectors(const Array<double>& matrix);
  /// Borrows the values, and needs no interpreter lock.
  Vectors(const double* data, std::size_t size, std::size_t dimension)
      : Dataset(size), data_(data), dimension_(dimension) {}

  Span<const double> operator[](std::size_t i) const {
    return {data_ + i * dimension_, dimension_};
  }

 private:
  py::object owner_;
  const double* data_;
  std::size_t dimension_;
};

/// Calls `visit(first, length)` with the code points of a `str` or the bytes of a `bytes`, as
/// Python stores them. Returns false for any other object.
template <class Visit>
bool VisitText(PyObject* text, const Visit& visit) {
  if (PyBytes_Check(text)) {
    visit(reinterpret_cast<const Py_UCS1*>(PyBytes_AS_STRING(text)), PyBytes_GET_SIZE(text));
  } else if (!PyUnicode_Check(text)) {
    return false;
  } else if (PyUnicode_KIND(text) == PyUnicode_1BYTE_KIND) {
    visit(PyUnicode_1BYTE_DATA(text), PyUnicode_GET_LENGTH(text));
  } else if (PyUnicode_KIND(text) == PyUnicode_2BYTE_KIND) {
    visit(PyUnicode_2BYTE_DATA(text), PyUnicode_GET_LENGTH(text));
  } else {
    visit(PyUnicode_4BYTE_DATA(text), PyUnicode_GET_LENGTH(text));
  }
  return true;
}

/// Sequences of integer symbols.
class Strings final : public Dataset {
 public:
  using Symbol = std::uint32_t;

  /// Takes `str`, `bytes`, and lists of symbols.
  explicit Strings(const py::list& texts);

  Span<const Symbol> operator[](std::size_t i) const {
    return {symbols_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }

 private:
  std::vector<Symbol> symbols_;
  std::vector<std::size_t> starts_{0};
};

/// Python objects, which only a Python callable compares.
class Objects final : public Dataset {
 public:
  explicit Objects(py::tuple objects) : Dataset(objects.size()), objects_(std::move(objects)) {}

  /// Borrowed; reading it needs no lock because a tuple cannot change.
  PyObject* operator[](std::size_t i) const {
    return PyTuple_GET_ITEM(objects_.ptr(), static_cast<Py_ssize_t>(i));
  }

 private:
  py::tuple objects_;
};

/// Labels with several attributes.
class Records final : public Dataset {
 public:
  /// Per attribute, its values, and each label's position among them or -1. Without positions,
  /// label i has value i.
  using Column = std::pair<DatasetPtr, std::optional<Array<std::int64_t>>>;

  Records(std::size_t size, std::vector<Column> columns);

  std::optional<SampleRef> Value(std::size_t attribute, std::size_t label) const {
    const auto& [values, positions] = columns_.at(attribute);
    if (!positions) return SampleRef{values.get(), label};
    const std::int64_t position = positions->data()[label];
    if (position < 0) return std::nullopt;
    return SampleRef{values.get(), static_cast<std::size_t>(position)};
  }

 private:
  std::vector<Column> columns_;
};

/// One graph of `Graphs`, with the const interface of `Graph`.
struct GraphView {
  SampleRef firstVertex, firstEdge;
  const std::uint32_t* ends;
  std::size_t order, size;
  bool directed;

  std::size_t Order() const { return order; }
  std::size_t Size() const { return size; }
  bool Directed() const { return directed; }
  Edge EdgeAt(std::size_t e) const { return {ends[2 * e], ends[2 * e + 1]}; }
  SampleRef VertexLabel(std::size_t i) const { return {firstVertex.set, firstVertex.index + i}; }
  SampleRef EdgeLabel(std::size_t e) const { return {firstEdge.set, firstEdge.index + e}; }
};

class Graphs final : public Dataset {
 public:
  Graphs(const Array<std::int64_t>& vertexOffsets, const Array<std::int64_t>& edgeOffsets,
         Array<std::uint32_t> ends, Array<bool> directed, DatasetPtr vertexLabels,
         DatasetPtr edgeLabels);

  GraphView operator[](std::size_t g) const {
    return {{vertexLabels_.get(), vertices_.First(g)},
            {edgeLabels_.get(), edges_.First(g)},
            ends_.data() + 2 * edges_.First(g),
            vertices_.Length(g),
            edges_.Length(g),
            directed_.data()[g]};
  }

 private:
  Offsets vertices_, edges_;
  Array<std::uint32_t> ends_;
  Array<bool> directed_;
  DatasetPtr vertexLabels_, edgeLabels_;
};

}  // namespace spare::bindings
