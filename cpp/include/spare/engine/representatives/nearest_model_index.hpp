#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "spare/engine/representatives/representative_batch.hpp"
#include "spare/engine/vectors/moving_points.hpp"

namespace spare::detail {

/// A batch form whose models are points, such as centroids, has `PointOf(model)` and `Vectors()`:
/// the prepared samples, or null if their measure is not one of the vectorised formulas.
template <class Batch>
using VectorsCall = decltype(Some<Batch>().Vectors());

/// Finds the nearest model to one sample at a time, while the models change between queries.
/// Models that are points stay packed for the vector kernels.
template <class Rep, class T>
class NearestModelIndex {
 public:
  explicit NearestModelIndex(const RepresentativeBatch<Rep, T>& batch) : batch_(batch) {
    if constexpr (kMayBePoints) {
      if (const VectorSet* vectors = batch.Batch().Vectors()) points_.emplace(*vectors);
    }
  }

  /// To be called whenever models come or go.
  void List(SampleList<Rep> models) {
    models_ = std::move(models);
    if (!points_) return;
    points_->Resize(models_.size());
    for (std::size_t position = 0; position < models_.size(); ++position) Changed(position);
  }

  /// To be called when a model has absorbed a sample.
  void Changed([[maybe_unused]] std::size_t position) {
    if constexpr (kMayBePoints) {
      if (points_) points_->Put(position, batch_.Batch().PointOf(models_[position]));
    }
  }

  /// There must be a model.
  Neighbour Nearest(std::size_t sample) {
    if (!points_) {
      Checkpoint();
      return batch_.Nearest(models_, batch_.One(sample))(0, 0);
    }
    pacer_.Worked(64 + models_.size() * points_->Dimension());
    return points_->Nearest(sample);
  }

 private:
  static constexpr bool kMayBePoints = kCompiles<VectorsCall, typename BatchOf<Rep, T>::Type>;

  const RepresentativeBatch<Rep, T>& batch_;
  SampleList<Rep> models_;
  std::optional<MovingPoints> points_;
  Pacer pacer_;
};

}  // namespace spare::detail
