#pragma once

#include <cstddef>
#include <iterator>
#include <limits>
#include <vector>

#include "spare/engine/representatives/representative_batch.hpp"
#include "spare/engine/supervised/verdict.hpp"

namespace spare {
namespace detail {

/// 1 - d₁/d₂ for the two least dissimilarities; 1 if there is only one.
inline double Clearness(double nearest, double second) {
  const bool apart = second > std::numeric_limits<double>::epsilon() && nearest < second;
  return apart ? 1 - nearest / second : 0;
}

}  // namespace detail

/// Clusters the training samples, and answers with the id of the nearest cluster. Reliability is
/// 1 - d₁/d₂ for the two nearest. Models Unsupervised.
template <class Clustering>
class Ucbc : public detail::Classifier<Ucbc<Clustering>, std::size_t> {
 public:
  SPARE_ACCESSOR(ClustAgent, clustering_)

  template <class It>
  void Learn(It first, It last) {
    std::vector<std::size_t> labels(static_cast<std::size_t>(std::distance(first, last)));
    clustering_.Process(first, last, labels.begin());
  }

 private:
  friend detail::Classifier<Ucbc, std::size_t>;

  template <class It, class Write>
  void Classify(It first, It last, const Write& write) const {
    const auto found =
        detail::NearestModels(ListOf(clustering_.GetRepresentatives()), first, last, 2);
    for (std::size_t i = 0; i < found.rows; ++i) {
      const Neighbour& nearest = found(i, 0);
      const double second = found.columns > 1 ? found(i, 1).distance : kInfinity;
      write(&nearest.index, {detail::Clearness(nearest.distance, second), nearest.distance});
    }
  }

  Clustering clustering_;
};

}  // namespace spare
