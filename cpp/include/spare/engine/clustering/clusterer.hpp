#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <vector>

#include "spare/engine/representatives/representative_batch.hpp"

namespace spare::detail {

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
    using Written = typename std::iterator_traits<Out>::value_type;
    for (const LabelType label :
         static_cast<Derived&>(*this).Cluster(RepresentativeBatch(prototype_, samples)))
      *labels++ =
          static_cast<std::conditional_t<std::is_void_v<Written>, LabelType, Written>>(label);
  }

 private:
  friend Derived;

  Representative prototype_;
  RepVector models_;
};

}  // namespace spare::detail
