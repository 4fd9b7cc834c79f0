#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <vector>

#include "spare/engine/representatives/representative_batch.hpp"

namespace spare::detail {

template <class Out>
void WriteLabels(const std::vector<std::size_t>& labels, Out out) {
  using Written = typename std::iterator_traits<Out>::value_type;
  for (const std::size_t label : labels)
    *out++ = static_cast<std::conditional_t<std::is_void_v<Written>, std::size_t, Written>>(label);
}

/// The samples that take part in a weighted clustering: those whose weight is above 0.
struct PositiveWeights {
  std::vector<std::size_t> positions;
  std::vector<double> weights;

  template <class It>
  PositiveWeights(It weight, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i, ++weight) {
      const auto value = static_cast<double>(*weight);
      if (!(value >= 0 && value < kInfinity))
        Fail("Sample ", i, " has the weight ", value, ", but weights are finite and at least 0");
      if (value > 0) positions.push_back(i), weights.push_back(value);
    }
    if (positions.empty()) Fail("There are no samples with a weight above zero to cluster");
  }
};

/// What the clustering algorithms share. `Derived::Cluster(batch)` sets the models, and returns
/// a label per sample.
template <class Derived, class Representative>
class Clusterer {
 public:
  using RepVector = std::vector<Representative>;
  using LabelType = std::size_t;
  using LabelVector = std::vector<LabelType>;

  /// The model, normally empty, that each new cluster is a copy of.
  SPARE_ACCESSOR(RepInit, prototype_)

  const RepVector& GetRepresentatives() const { return models_; }
  /// The clusters' ids, 0 to c - 1; not the samples' labels.
  LabelVector GetLabels() const { return AllIndices(models_.size()); }

  /// Clusters from scratch, and writes a label per sample.
  template <class It, class Out>
  void Process(It first, It last, Out labels) {
    const auto samples = ListOf(first, last);
    if (samples.empty()) Fail("There are no samples to cluster");
    WriteLabels(static_cast<Derived&>(*this).Cluster(RepresentativeBatch(prototype_, samples)),
                labels);
  }

 private:
  friend Derived;

  Representative prototype_;
  RepVector models_;
};

}  // namespace spare::detail
