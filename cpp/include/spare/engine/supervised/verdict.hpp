#pragma once

#include <cstddef>

#include "spare/core/types.hpp"
#include "spare/engine/batch/range.hpp"

namespace spare {

/// What a classifier can tell besides the label.
struct ExtraInfoStruct {
  RealType Reliability = 0;  ///< From 0 to 1.
  RealType MinDiss = 0;      ///< The least dissimilarity found.
};

namespace detail {

/// 1 - runner-up/winner: 1 when unanimous, and 0 on a tie.
inline double Margin(std::size_t winner, std::size_t runnerUp) {
  return 1 - static_cast<double>(runnerUp) / static_cast<double>(winner);
}

/// Gives a classifier its four forms of `Process`. `Derived::Classify(first, last, write)` calls
/// `write(&label, info)` for each sample in turn, with a null label to leave the output as it is.
template <class Derived, class Label>
class Classifier {
 public:
  using LabelType = Label;
  using ExtraInfoStruct = spare::ExtraInfoStruct;

  template <class Sample>
  void Process(const Sample& sample, Label& label) const {
    Process(&sample, &sample + 1, &label);
  }
  template <class Sample>
  void Process(const Sample& sample, Label& label, ExtraInfoStruct& info) const {
    Process(&sample, &sample + 1, &label, &info);
  }

  template <class It, class Out, class = ValueOf<It>>
  void Process(It first, It last, Out labels) const {
    Write(first, last, labels, [](const ExtraInfoStruct&) {});
  }
  template <class It, class Out, class InfoOut>
  void Process(It first, It last, Out labels, InfoOut infos) const {
    Write(first, last, labels, [&](const ExtraInfoStruct& info) { *infos++ = info; });
  }

 private:
  Classifier() = default;
  friend Derived;

  template <class It, class Out, class WriteInfo>
  void Write(It first, It last, Out labels, const WriteInfo& writeInfo) const {
    const auto write = [&](const Label* label, const ExtraInfoStruct& info) {
      if (label != nullptr) *labels = *label;
      ++labels;
      writeInfo(info);
    };
    static_cast<const Derived&>(*this).Classify(first, last, write);
  }
};

}  // namespace detail
}  // namespace spare
