#pragma once

// A graph kernel reads labels through keys: function objects that take a label, and return the
// part of it that the kernel compares.

#include <utility>

#include "spare/graph/graph.hpp"

namespace spare {

/// The key that takes a label as a whole.
struct WholeLabel {
  template <class Label>
  Label&& operator()(Label&& label) const {
    return std::forward<Label>(label);
  }
};

/// The key that takes nothing of a label.
struct IgnoreLabel {
  template <class Label>
  NoLabel operator()(const Label& /*label*/) const {
    return {};
  }
};

}  // namespace spare
