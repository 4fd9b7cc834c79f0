#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/batch_kernel.hpp"
#include "spare/engine/features/feature_index.hpp"

namespace spare::detail {

/// The feature vectors of all the samples, on the scope's threads.
inline std::vector<FeatureVector> CountAll(const FeatureSource& source, bool unary, bool sorted) {
  std::vector<FeatureVector> samples(source.size);
  ParallelChunks(source.size, SamplesPerTask(source.size), [&](std::size_t first, std::size_t end) {
    FeatureCounts counts(unary);
    for (std::size_t i = first; i < end; ++i) {
      NamingSample(i, [&] { samples[i] = source.Of(i, counts); });
      if (!sorted) continue;
      std::sort(samples[i].begin(), samples[i].end(),
                [](const Feature& a, const Feature& b) { return a.key < b.key; });
    }
  });
  return samples;
}

/// Samples as sparse feature vectors, under their kernel or the distance that it induces.
///
/// Where sums are rounded, features are sorted by key. A pair's terms are then added in one order,
/// whichever of the two samples is in the index.
class FeatureSet final : public PreparedSet {
 public:
  FeatureSet(const FeatureSource& source, bool distance)
      : PreparedSet(true),
        samples_(CountAll(source, false, !source.exactSums)),
        selves_(source.size),
        dot_(source.overlap == Overlap::kDot),
        form_{source.normalization, distance} {
    Dispatch([&](auto lanes) SPARE_KERNEL {
      for (std::size_t i = 0; i < samples_.size(); ++i) {
        Reals<1> sum{0};
        for (const Feature& feature : samples_[i]) {
          const Reals<1> value{feature.value};
          sum = dot_ ? AddOverlap<Overlap::kDot, lanes.value>(value, value, sum) : sum + value;
        }
        selves_[i] = sum.raw;
      }
    });
    // In coarse steps, which keeps similar samples in their given order.
    std::vector<float> work(samples_.size());
    for (std::size_t i = 0; i < work.size(); ++i)
      work[i] = std::floor(1 + std::sqrt(static_cast<float>(samples_[i].size()) / 256));
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    return [this, &other = SameKind(*this, columns)](const Block& block) {
      const std::size_t width = block.columns.size();
      // Indexing the columns lets results be written in order, but a few rows do not repay it.
      if (block.rows.size() >= std::min<std::size_t>(width, 64)) {
        Fill(block.rows, other, block.columns, block.values, width, 1);
      } else {
        other.Fill(block.columns, *this, block.rows, block.values, 1, width);
      }
    };
  }

 private:
  /// Writes the value of `own[i]` and `theirs[j]` at i·ownStride + j·theirStride.
  void Fill(Indices own, const FeatureSet& other, Indices theirs, double* out,
            std::size_t ownStride, std::size_t theirStride) const {
    const FeatureIndex index(other.samples_, theirs);
    Scratch<double> memory;
    double* const values = memory.Reserve(2 * index.Width());
    double* const selves = values + index.Width();
    for (std::size_t j = 0; j < index.Width(); ++j)
      selves[j] = j < theirs.size() ? other.selves_[theirs[j]] : 1;
    Pacer pacer;
    for (std::size_t i = 0; i < own.size(); ++i) {
      // A row that fills whole vectors is finished in its place.
      const bool direct = theirStride == 1 && theirs.size() == index.Width();
      double* const finished = direct ? out + i * ownStride : values;
      Dispatch([&](auto lanes) SPARE_KERNEL {
        using Pack = Reals<lanes.value>;
        if (dot_) {
          index.Overlaps<Overlap::kDot, lanes.value>(samples_[own[i]], values);
        } else {
          index.Overlaps<Overlap::kIntersection, lanes.value>(samples_[own[i]], values);
        }
        const auto self = Pack::All(selves_[own[i]]);
        // Copied, since compilers must take any store to change the members.
        const Form form = form_;
        const double* const both = values;
        double* const to = finished;
        for (std::size_t j = 0, width = index.Width(); j < width; j += lanes.value)
          form.Finish(Pack::Load(both + j), self, Pack::Load(selves + j)).Store(to + j);
      });
      if (theirStride != 1) {
        for (std::size_t j = 0; j < theirs.size(); ++j)
          out[i * ownStride + j * theirStride] = values[j];
      } else if (!direct) {
        std::copy_n(values, theirs.size(), out + i * ownStride);
      }
      pacer.Worked(samples_[own[i]].size() * index.Width());
    }
  }

  struct Form {
    Normalization normalization;
    bool distance;

    /// From the overlap of two samples, and that of each with itself.
    template <std::size_t W>
    SPARE_INLINE Reals<W> Finish(const Reals<W>& both, const Reals<W>& a, const Reals<W>& b) const {
      if (normalization == Normalization::kNone)
        return distance ? Sqrt(Max(a + b - both * 2.0, Reals<W>::All(0))) : both * 1.0;
      const auto divisor = normalization == Normalization::kCosine ? Sqrt(a * b) : a + b - both;
      const auto similarity = Min(both / divisor, Reals<W>::All(1));
      return distance ? Sqrt(Reals<W>::All(2) - similarity * 2.0) : similarity * 1.0;
    }
  };

  std::vector<FeatureVector> samples_;
  std::vector<double> selves_;  ///< Each sample's overlap with itself.
  bool dot_;
  Form form_;
};

}  // namespace spare::detail
