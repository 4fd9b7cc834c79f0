#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/core/parallel.hpp"
#include "spare/engine/supervised/min_max/training.hpp"

namespace spare::detail {

/// Maps feature k by (x - offsets[k]) / ranges[k], or to 0 where the range is 0.
struct FeatureScaling {
  std::vector<double> offsets, ranges;

  /// Onto [0, 1] if `normalize`, and otherwise as it is.
  static FeatureScaling For(const LabelledPoints& data, bool normalize) {
    const std::size_t n = data.points.columns;
    if (!normalize) return {std::vector<double>(n, 0), std::vector<double>(n, 1)};
    OwningBox all = OwningBox::Around(data, AllIndices(data.points.rows));
    for (std::size_t k = 0; k < n; ++k) {
      all.high[k] -= all.low[k];
      if (!std::isfinite(all.high[k])) Fail("MMNet: the range of feature ", k, " is too large");
    }
    return {all.low, all.high};
  }

  void Apply(const double* x, double* out) const {
    for (std::size_t k = 0; k < offsets.size(); ++k)
      out[k] = ranges[k] > 0 ? (x[k] - offsets[k]) / ranges[k] : 0;
  }
};

/// A trained min-max network on classes 0, 1, ...
class MinMaxNetwork {
 public:
  MinMaxNetwork() = default;
  MinMaxNetwork(FeatureScaling scaling, std::vector<OwningBox> boxes, std::size_t classCount,
                const MinMaxSettings& settings)
      : scaling_(std::move(scaling)),
        boxes_(std::move(boxes)),
        table_(Dimension()),
        classCount_(classCount),
        settings_(settings) {
    const std::size_t n = Dimension();
    const auto fits = [&](const OwningBox& box) {
      return box.low.size() == n && box.high.size() == n && box.label < classCount;
    };
    if (n == 0 || scaling_.ranges.size() != n || boxes_.empty() ||
        !std::all_of(boxes_.begin(), boxes_.end(), fits))
      Fail("MMNet: the parts of the model do not fit together");
    for (const OwningBox& box : boxes_) table_.Add(table_.Size(), box.Extent());
  }

  /// The points must be finite, and at least one.
  static MinMaxNetwork Train(LabelledPoints data, const MinMaxSettings& settings, bool normalize) {
    if (data.points.columns == 0) Fail("MMNet: the samples have no features");
    FeatureScaling scaling = FeatureScaling::For(data, normalize);
    for (std::size_t i = 0; i < data.points.rows; ++i)
      scaling.Apply(&data.points(i, 0), &data.points(i, 0));
    return {std::move(scaling), MinMaxTraining(data, settings).Best(), data.classCount, settings};
  }

  std::size_t Dimension() const { return scaling_.offsets.size(); }
  const FeatureScaling& Scaling() const { return scaling_; }
  const std::vector<OwningBox>& Boxes() const { return boxes_; }
  const MinMaxSettings& Settings() const { return settings_; }

  /// Writes the class of each of `count` row-major points, and its row of class scores, on the
  /// scope's threads. A class without a box scores 0, and never wins.
  void Classify(const double* points, std::size_t count, std::size_t* classes,
                double* scores) const {
    const Progress progress(count);
    const std::size_t chunk = 1 + (std::size_t{1} << 19U) / (Dimension() * (boxes_.size() + 32));
    ParallelChunks(count, chunk, [&](std::size_t first, std::size_t last) {
      std::vector<double> x(Dimension()), byBox;
      for (std::size_t i = first; i < last; ++i) {
        scaling_.Apply(points + i * x.size(), x.data());
        classes[i] = Decide({x.data(), x.data()}, scores + i * classCount_, byBox);
      }
      progress.Advance(last - first);
    });
  }

 private:
  /// A tie goes to the tied class with the nearest box, and then to the lower class.
  std::size_t Decide(Corners x, double* scores, std::vector<double>& byBox) const {
    table_.Memberships(x, settings_.shape, settings_.gamma, byBox);
    std::fill_n(scores, classCount_, 0.0);
    for (std::size_t b = 0; b < boxes_.size(); ++b)
      scores[boxes_[b].label] = std::max(scores[boxes_[b].label], byBox[b]);
    const double* const best = std::max_element(scores, scores + classCount_);
    if (std::count(scores, scores + classCount_, *best) == 1)
      return static_cast<std::size_t>(best - scores);
    table_.Distances(x, byBox);
    std::pair<double, std::size_t> nearest{kInfinity, classCount_};
    for (std::size_t b = 0; b < boxes_.size(); ++b)
      if (scores[boxes_[b].label] == *best)
        nearest = std::min(nearest, {byBox[b], boxes_[b].label});
    return nearest.second;
  }

  FeatureScaling scaling_;
  std::vector<OwningBox> boxes_;
  BoxTable table_;
  std::size_t classCount_ = 0;
  MinMaxSettings settings_;
};

}  // namespace spare::detail
