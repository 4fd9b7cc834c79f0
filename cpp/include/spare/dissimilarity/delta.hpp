#pragma once

#include <utility>

#include "spare/core/types.hpp"

namespace spare {

/// 1 if the arguments differ, and otherwise 0. Models Dissimilarity.
class Delta {
 public:
  template <class A, class B,
            class = decltype(std::declval<const A&>() != std::declval<const B&>())>
  static RealType Diss(const A& a, const B& b) {
    return a != b ? 1 : 0;
  }

  static bool Symmetric() { return true; }
};

}  // namespace spare
