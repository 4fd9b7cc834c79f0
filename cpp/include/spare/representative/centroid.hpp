#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

#include "spare/engine/representatives/representative_batch.hpp"
#include "spare/engine/representatives/vector_model.hpp"
#include "spare/engine/vectors/vector_set.hpp"

namespace spare {
namespace detail {

/// Adds the chosen rows to `sums`, in order.
inline void AddRows(const VectorRows& rows, Indices chosen, Span<double> sums) {
  Dispatch([&](auto lanes) SPARE_KERNEL {
    using Lanes = Reals<lanes.value>;
    const auto add = [&](auto count, std::size_t first) SPARE_KERNEL {
      const double* some[count];
      for (std::size_t i = 0; i < count; ++i) some[i] = rows[chosen[first + i]];
      std::size_t d = 0;
      for (; d + lanes <= sums.size(); d += lanes) {
        auto sum = Lanes::Load(&sums[d]);
        for (const double* row : some) sum = sum + Lanes::Load(row + d);
        sum.Store(&sums[d]);
      }
      for (; d < sums.size(); ++d) {
        double sum = sums[d];
        for (const double* row : some) sum += row[d];
        sums[d] = sum;
      }
    };
    // Rows lie far apart, and their loads should overlap.
    constexpr std::integral_constant<std::size_t, 8> kAtOnce;
    std::size_t first = 0;
    for (; first + kAtOnce <= chosen.size(); first += kAtOnce) add(kAtOnce, first);
    for (; first < chosen.size(); ++first) add(std::integral_constant<std::size_t, 1>{}, first);
  });
}

}  // namespace detail

/// The arithmetic mean of vectors; `Diss(x)` is the agent's from the mean to x.
/// Models Representative.
template <class Dissimilarity>
class Centroid : public detail::VectorModel<Centroid<Dissimilarity>> {
 public:
  SPARE_ACCESSOR(DissAgent, agent_)

  /// The mean; empty before any update.
  const std::vector<double>& getRepresentativeSample() const { return this->parts_[0]; }

  template <class T, class = detail::IfVectors<T>>
  void Update(const T& sample) {
    Add(this->Read(sample));
    Average();
  }

  template <class T, class = detail::IfVectors<T>>
  RealType Diss(const T& sample) const {
    return agent_.Diss(getRepresentativeSample(), this->Query(sample));
  }
  RealType Diss(const Centroid& other) const {
    other.RequireUpdated();
    return Diss(other.getRepresentativeSample());
  }

  /// Whether the agent is a Euclidean distance, whose squares the mean minimises.
  bool Descends() const {
    if constexpr (detail::kCompiles<detail::FormulaCall, Dissimilarity>) {
      const auto formula = agent_.Formula();
      return formula && formula->root && this->GetCount() == 0;
    }
    return false;
  }
  double CostPower() const { return Descends() ? 2 : 1; }

  static std::array<std::size_t, 2> Sizes(std::size_t dimension) { return {dimension, dimension}; }

  template <class T>
  class Batch {
   public:
    Batch(const Centroid& prototype, const SampleList<T>& samples)
        : agent_(prototype.agent_),
          rows_(std::make_shared<detail::VectorRows>(samples)),
          probes_(Prepare(detail::RowsOf(rows_))) {}

    void Feed(Centroid& model, Indices members) const {
      if (members.empty()) return;
      model.Add({(*rows_)[members[0]], rows_->Dimension()});
      model.count_ += members.size() - 1;
      if (members.size() > 1)
        detail::AddRows(*rows_, members.Slice(1, members.size()), model.parts_[1]);
      model.Average();
    }

    void FitWeighted(Centroid& model, Indices members, const std::vector<double>& weights) const {
      model.StartAtWeightedMean(*rows_, members, weights);
      auto& [mean, sums] = model.parts_;
      for (std::size_t d = 0; d < mean.size(); ++d)
        sums[d] = mean[d] * static_cast<double>(members.size());
    }

    detail::Probe Against(const SampleList<Centroid>& models) const {
      return {probes_.From(Prepare(models.Map(&PointOf))), detail::AllIndices(models.size())};
    }

    const detail::VectorSet* Vectors() const {
      return dynamic_cast<const detail::VectorSet*>(probes_.Samples().get());
    }
    static Span<const double> PointOf(const Centroid& model) {
      model.RequireUpdated();
      return model.getRepresentativeSample();
    }

   private:
    using Row = Span<const double>;

    /// An agent without a batch form may take nothing but `std::vector`.
    Prepared Prepare(const SampleList<Row>& rows) const {
      if constexpr (detail::kCompiles<detail::PrepareDissCall, Dissimilarity, Row>) {
        return PrepareDiss(agent_, rows);
      } else {
        return PrepareDiss(agent_, rows.Map(&detail::ToReals<Row>));
      }
    }

    Dissimilarity agent_;
    std::shared_ptr<const detail::VectorRows> rows_;
    detail::ExemplarProbes probes_;
  };

 private:
  void Add(Span<const double> sample) {
    this->Admit(sample.size());
    double* sums = this->parts_[1].data();
    for (std::size_t d = 0; d < sample.size(); ++d) sums[d] += sample[d];
  }

  void Average() {
    auto& [mean, sums] = this->parts_;
    for (std::size_t d = 0; d < mean.size(); ++d)
      mean[d] = sums[d] / static_cast<double>(this->count_);
  }

  Dissimilarity agent_;
};

}  // namespace spare
