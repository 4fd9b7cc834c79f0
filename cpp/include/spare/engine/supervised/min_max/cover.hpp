#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/engine/supervised/min_max/box_table.hpp"

namespace spare::detail {

/// Vectors, each with a class from 0 to `classCount - 1`.
struct LabelledPoints {
  Table<double> points;
  std::vector<std::size_t> classes;
  std::size_t classCount = 0;

  Corners At(std::size_t i) const { return {points.Row(i).data(), points.Row(i).data()}; }

  /// All samples but those that coincide with one of another class, in their given order.
  std::vector<std::size_t> Consistent() const {
    const auto before = [&](std::size_t a, std::size_t b) {
      return std::lexicographical_compare(points.Row(a).begin(), points.Row(a).end(),
                                          points.Row(b).begin(), points.Row(b).end());
    };
    std::vector<std::size_t> order = AllIndices(points.rows);
    std::sort(order.begin(), order.end(), before);
    std::vector<std::size_t> kept;
    for (auto first = order.begin(); first != order.end();) {
      const auto last = std::find_if(first, order.end(), [&](auto i) { return before(*first, i); });
      if (std::all_of(first, last, [&](auto i) { return classes[i] == classes[*first]; }))
        kept.insert(kept.end(), first, last);
      first = last;
    }
    std::sort(kept.begin(), kept.end());
    return kept;
  }
};

/// A box of a min-max network in training, with the samples that it owns.
struct OwningBox {
  static constexpr std::size_t kHybrid = ~std::size_t{0};

  std::vector<double> low, high;
  std::size_t label = kHybrid;
  std::vector<std::size_t> samples;

  Corners Extent() const { return {low.data(), high.data()}; }

  void Include(Corners other) {
    for (std::size_t k = 0; k < low.size(); ++k) {
      low[k] = std::min(low[k], other.low[k]);
      high[k] = std::max(high[k], other.high[k]);
    }
  }

  /// The bounding box of at least one sample.
  static OwningBox Around(const LabelledPoints& data, std::vector<std::size_t> samples) {
    const auto first = data.points.Row(samples[0]);
    OwningBox box{{first.begin(), first.end()},
                  {first.begin(), first.end()},
                  data.classes[samples[0]],
                  std::move(samples)};
    for (const std::size_t i : box.samples) {
      box.Include(data.At(i));
      if (data.classes[i] != box.label) box.label = kHybrid;
    }
    return box;
  }
};

/// The centroid of the samples of one class in a box.
inline std::vector<double> ClassCentroid(const LabelledPoints& data, const OwningBox& box,
                                         std::size_t label) {
  std::vector<double> centroid(data.points.columns);
  double count = 0;
  for (const std::size_t i : box.samples) {
    if (data.classes[i] != label) continue;
    for (std::size_t k = 0; k < centroid.size(); ++k) centroid[k] += data.points(i, k);
    ++count;
  }
  for (double& sum : centroid) sum /= count;
  return centroid;
}

/// Cuts a hybrid box between the centroids of its two most frequent classes, on the coordinate
/// where they differ most. If that would leave a side empty, halves its longest side.
inline std::array<OwningBox, 2> Cut(const LabelledPoints& data, const OwningBox& box) {
  std::vector<std::size_t> counts(data.classCount);
  for (const std::size_t i : box.samples) ++counts[data.classes[i]];
  std::array<std::vector<double>, 2> centroids;
  for (auto& centroid : centroids) {
    const auto most = std::max_element(counts.begin(), counts.end());
    *most = 0;
    centroid = ClassCentroid(data, box, static_cast<std::size_t>(most - counts.begin()));
  }
  std::size_t axis = 0;
  double threshold = 0;
  const auto splitsBetween = [&](const std::vector<double>& a, const std::vector<double>& b) {
    axis = 0;
    for (std::size_t k = 1; k < a.size(); ++k)
      if (std::abs(a[k] - b[k]) > std::abs(a[axis] - b[axis])) axis = k;
    threshold = (a[axis] + b[axis]) / 2;
    return box.low[axis] <= threshold && threshold < box.high[axis];
  };
  if (!splitsBetween(centroids[0], centroids[1]) && !splitsBetween(box.low, box.high))
    threshold = box.low[axis];
  std::vector<std::size_t> below, above;
  for (const std::size_t i : box.samples)
    (data.points(i, axis) <= threshold ? below : above).push_back(i);
  return {OwningBox::Around(data, std::move(below)), OwningBox::Around(data, std::move(above))};
}

}  // namespace spare::detail
