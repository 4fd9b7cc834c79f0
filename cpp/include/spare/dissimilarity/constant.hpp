#pragma once

#include <cstddef>
#include <tuple>

#include "spare/core/parameters.hpp"
#include "spare/engine/batch/keyed_set.hpp"
#include "spare/engine/labels/encoding.hpp"

namespace spare {

/// `Value()` for any two arguments, even equal ones. At the default 0 it ignores labels.
/// Models Dissimilarity.
class Constant {
 public:
  SPARE_ACCESSOR(Value, value_)

  template <class A, class B>
  RealType Diss(const A& /*a*/, const B& /*b*/) const {
    return value_;
  }

  static bool Symmetric() { return true; }
  auto Parameters() const { return std::tie(value_); }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    const auto constant = [value = value_.Value()](char, std::size_t) {
      return [value](char) { return value; };
    };
    return detail::PrepareKeys(samples, [](const T&) { return char{}; }, constant, true);
  }

  template <class T>
  detail::SplitLabels SplitDiss(const SampleList<T>& labels) const {
    return detail::SplitConstant(labels.size(), value_);
  }

 private:
  RealParameter value_ = detail::NonNegative("Constant: the value", 0);
};

}  // namespace spare
