#pragma once

#include <array>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "spare/representative/modeller.hpp"
#include "spare/representative/vector_model.hpp"

namespace spare {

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

  /// The mean minimises squared Euclidean distances.
  double CostPower() const {
    if constexpr (detail::kCompiles<detail::FormulaCall, Dissimilarity>) {
      const auto formula = agent_.Formula();
      if (formula && formula->root) return 2;
    }
    return 1;
  }

  static std::array<std::size_t, 2> Sizes(std::size_t dimension) { return {dimension, dimension}; }

  template <class T>
  class Batch {
   public:
    Batch(const Centroid& prototype, const SampleList<T>& samples)
        : agent_(prototype.agent_),
          plain_(prototype, samples),
          rows_(detail::RowsOf(samples)),
          probes_(Prepare(rows_)) {}

    void Feed(Centroid& model, Indices members) const {
      for (const std::size_t i : members) model.Add(rows_[i]);
      model.Average();
    }

    detail::Probe Against(const SampleList<Centroid>& models, std::size_t rows) const {
      if (rows == 1) return plain_.Against(models, rows);
      const auto means = models.Map([](const Centroid& model) {
        model.RequireUpdated();
        return Row(model.getRepresentativeSample());
      });
      return {probes_.From(Prepare(means)), detail::AllIndices(models.size())};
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
    detail::PlainBatch<Centroid, T> plain_;
    SampleList<Row> rows_;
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
