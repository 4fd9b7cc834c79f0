#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "spare/engine/representatives/representative_batch.hpp"
#include "spare/engine/representatives/vector_model.hpp"
#include "spare/engine/vectors/panel.hpp"

namespace spare::detail {

/// `Diss` and the batch form of a representative of vectors, with a sample in each vector lane.
/// Besides `Update`, `Derived` has:
///
///   Measure<P, Fused>(x, room)  the dissimilarities of the samples whose coordinate d is at
///                               `x + d * P::kLanes`; `room` is as large, and may be `x`
///   UpdateMany(x, count)        absorbs the samples whose coordinate d is at `x + d * count`,
///                               and may overwrite them and one more coordinate
///   FitWeighted(rows, members, weights)  makes an empty model that of some weighted rows
template <class Derived>
class PanelModel : public VectorModel<Derived> {
 public:
  template <class T, class = IfVectors<T>>
  RealType Diss(const T& sample) const {
    double* x = this->Query(sample).data();
    const auto& self = static_cast<const Derived&>(*this);
    return Dispatch([&](auto lanes) SPARE_KERNEL {
      return self.template Measure<Reals<1>, kFuses<lanes.value>>(x, x).raw;
    });
  }

  template <class T>
  class Batch {
   public:
    Batch(const Derived& /*prototype*/, const SampleList<T>& samples)
        : rows_(std::make_shared<VectorRows>(samples)), set_(SetOf(samples.size())) {}

    void Feed(Derived& model, Indices members) const {
      const std::size_t dimension = rows_->Dimension();
      // Until the samples outnumber the coordinates, a small regulariser decides the model, and
      // only single updates keep its digits.
      std::size_t singly = dimension + 1 - std::min(dimension + 1, model.GetCount());
      singly = std::min(singly, members.size());
      singly += (members.size() - singly) % kPanelStep;
      for (const std::size_t i : members.Slice(0, singly)) model.Update(Row(i)), Checkpoint();
      if (singly == members.size()) return;
      model.RequireDimension(dimension);
      // An update cannot be cancelled half way, so panels of long vectors are narrower.
      const std::size_t steps = (std::size_t{1} << 20U) / (1 + dimension * dimension);
      const std::size_t width = kPanelStep * std::clamp<std::size_t>(steps, 1, 16);
      Scratch<double> panel;
      panel.Reserve((dimension + 1) * width);
      for (std::size_t first = singly; first < members.size(); first += width) {
        const Indices some = members.Slice(first, width);
        Dispatch([&](auto lanes)
                     SPARE_KERNEL { PackPanel<Reals<lanes.value>>(some, panel.data()); });
        model.UpdateMany(panel.data(), some.size());
        Checkpoint();
      }
    }

    void FitWeighted(Derived& model, Indices members, const std::vector<double>& weights) const {
      model.FitWeighted(*rows_, members, weights);
    }

    Probe Against(const SampleList<Derived>& models) const {
      const auto fill = [this, models](const Block& block) { Fill(models, block); };
      return {{set_, SetOf(models.size(), fill)}, AllIndices(models.size())};
    }

   private:
    Span<const double> Row(std::size_t i) const { return {(*rows_)[i], rows_->Dimension()}; }

    Prepared SetOf(std::size_t size, Filler fill = {}) const {
      const float work = 1 + static_cast<float>(rows_->Dimension()) / 8;
      return std::make_shared<DeferredSet>(std::vector<float>(size, work), std::move(fill));
    }

    template <class P>
    SPARE_INLINE void PackPanel(Indices samples, double* memory) const {
      const auto sample = [&](std::size_t i) { return (*rows_)[samples[i]]; };
      LayPanel<P>(samples.size(), rows_->Dimension(), sample, memory);
    }

    void Fill(const SampleList<Derived>& models, const Block& block) const {
      const std::size_t dimension = rows_->Dimension();
      for (const std::size_t column : block.columns) models[column].RequireDimension(dimension);
      Scratch<double> memory;
      double* x = memory.Reserve(2 * dimension * kMostLanes);
      Pacer pacer;
      Dispatch([&](auto lanes) SPARE_KERNEL {
        const auto fill = [&](auto width, std::size_t top) SPARE_KERNEL {
          using P = Reals<width.value>;
          const Indices some = block.rows.Slice(top, width);
          PackPanel<P>(some, x);
          for (std::size_t c = 0; c < block.columns.size(); ++c) {
            const Derived& model = models[block.columns[c]];
            double values[width.value];
            model.template Measure<P, kFuses<lanes.value>>(x, x + dimension * width).Store(values);
            for (std::size_t r = 0; r < some.size(); ++r) block.Row(top + r)[c] = values[r];
            pacer.Worked(model.parts_[1].size());
          }
        };
        if (block.rows.size() == 1) return fill(Lanes<1>{}, 0);
        for (std::size_t top = 0; top < block.rows.size(); top += lanes) fill(lanes, top);
      });
    }

    std::shared_ptr<const VectorRows> rows_;
    Prepared set_;
  };
};

}  // namespace spare::detail
