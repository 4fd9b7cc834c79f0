#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/any_measure.hpp"
#include "spare/core/parameters.hpp"
#include "spare/engine/labels/colours.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/simd/pack.hpp"

namespace spare {
namespace detail {

/// The batch form of `Attributes`: a prepared set per part, and each sample's place in it.
class AttributeSet final : public PreparedSet {
 public:
  static constexpr Code kAbsent = ~Code{0};

  struct Part {
    Prepared values;
    std::vector<Code> places;
    double weight;
  };

  AttributeSet(std::size_t size, std::vector<Part> parts, double missing)
      : PreparedSet(std::all_of(parts.begin(), parts.end(),
                                [](const Part& part) { return part.values->Symmetric(); })),
        parts_(std::move(parts)),
        missing_(missing) {
    std::vector<float> work(size, 1);
    for (const Part& part : parts_)
      for (std::size_t i = 0; i < size; ++i)
        if (part.places[i] != kAbsent) work[i] += part.values->Work()[part.places[i]];
    SetWork(std::move(work));
  }

  Filler Against(const PreparedSet& columns) const override {
    const AttributeSet& other = SameKind(*this, columns);
    std::vector<Comparison> comparisons;
    comparisons.reserve(parts_.size());
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      const Prepared& mine = parts_[p].values;
      const Prepared& theirs = other.parts_.at(p).values;
      // A part without values may have been prepared in another form, and is never compared.
      const Prepared& empty = mine->Size() == 0 ? mine : theirs;
      comparisons.push_back(empty->Size() == 0 ? Comparison(empty, empty)
                                               : Comparison(mine, theirs));
    }
    return [this, &other, comparisons](const Block& block) {
      std::fill_n(block.values, block.Size(), 0.0);
      Scratch<double> table;
      for (std::size_t p = 0; p < parts_.size(); ++p)
        AddSquares(parts_[p], other.parts_[p], comparisons[p], block, table);
      MapLanes(block.values, block.Size(),
               [](const auto& sums) SPARE_KERNEL { return Sqrt(sums); });
    };
  }

 private:
  /// The distinct values that some samples have, and each sample's position among them.
  struct Present {
    std::vector<std::size_t> values;
    std::vector<Code> positions;

    Present(const Part& part, Indices samples) {
      positions.reserve(samples.size());
      values.reserve(samples.size());
      for (const std::size_t sample : samples) positions.push_back(part.places[sample]);
      // Rising places are distinct, and only the last can be `kAbsent`.
      if (std::adjacent_find(positions.begin(), positions.end(), std::greater_equal<>()) ==
          positions.end()) {
        for (Code& position : positions) {
          if (position == kAbsent) break;
          values.push_back(position);
          position = static_cast<Code>(values.size() - 1);
        }
        return;
      }
      const Coding coding = CodeByValue(positions);
      std::vector<Code> renumbered;
      for (const std::size_t exemplar : coding.exemplars) {
        const Code place = positions[exemplar];
        renumbered.push_back(place == kAbsent ? kAbsent : static_cast<Code>(values.size()));
        if (place != kAbsent) values.push_back(place);
      }
      for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = renumbered[coding.codes[i]];
    }
  };

  void AddSquares(const Part& rowPart, const Part& columnPart, const Comparison& comparison,
                  const Block& block, Scratch<double>& memory) const {
    const Present rows(rowPart, block.rows);
    const Present columns(columnPart, block.columns);
    const std::size_t width = columns.values.size();
    double* table = memory.Reserve(rows.values.size() * width);
    comparison.Fill({rows.values, columns.values, table});
    const auto square = [weight = rowPart.weight](double d) { return weight * d * d; };
    double* sum = block.values;
    for (const Code row : rows.positions) {
      if (row == kAbsent) {
        for (const Code column : columns.positions) *sum++ += square(column == row ? 0 : missing_);
        continue;
      }
      const double* line = table + row * width;
      if (width == columns.positions.size()) {
        for (std::size_t c = 0; c < width; ++c) *sum++ += square(line[c]);
      } else {
        for (const Code column : columns.positions)
          *sum++ += square(column == kAbsent ? missing_ : line[column]);
      }
    }
  }

  std::vector<Part> parts_;
  double missing_;
};

}  // namespace detail

/// A dissimilarity on labels with several attributes: sqrt(Σ wᵢ dᵢ²) over its parts.
///
/// A label that lacks an attribute equals another that lacks it. Against a value, that part's
/// distance is `Missing()`, and a kernel built on this measure is 0. Models Dissimilarity.
template <class Label>
class Attributes {
 public:
  SPARE_ACCESSOR(Missing, missing_)

  /// Adds a part: `measure` on `get(label)`. `get` may be a pointer to a member, and may give a
  /// `std::optional` where labels can lack the attribute.
  template <class Get, class Measure>
  Attributes& Add(Get get, Measure measure, double weight = 1) {
    using Value = std::decay_t<std::invoke_result_t<Get, const Label&>>;
    if (detail::NonNegative("Attributes: a weight", weight).Value() == 0) return *this;
    Part part;
    part.weight = weight;
    part.colour = [get, measure](const Label& label) -> std::optional<detail::Colour> {
      const auto& value = std::invoke(get, label);
      if constexpr (detail::kIsInstance<std::optional, Value>) {
        return value ? detail::ColourUnder(measure, *value) : detail::Colour{1};
      } else {
        return detail::ColourUnder(measure, value);
      }
    };
    if constexpr (detail::kIsInstance<std::optional, Value>) {
      part.has = [get](const Label& label) { return std::invoke(get, label).has_value(); };
      part.measure = AnyMeasure<Label>::OfDiss(
          std::move(measure), [get](const Label& label) { return *std::invoke(get, label); });
    } else {
      part.measure = AnyMeasure<Label>::OfDiss(
          std::move(measure),
          [get](const Label& label) -> decltype(auto) { return std::invoke(get, label); });
    }
    parts_.push_back(std::move(part));
    return *this;
  }

  RealType Diss(const Label& a, const Label& b) const {
    double sum = 0;
    for (const Part& part : parts_) {
      double distance = part.Has(a) == part.Has(b) ? 0 : MissingDistance();
      if (part.Has(a) && part.Has(b)) distance = part.measure.Diss(a, b);
      sum += part.weight * distance * distance;
    }
    return std::sqrt(sum);
  }

  bool Symmetric() const {
    return std::all_of(parts_.begin(), parts_.end(),
                       [](const Part& part) { return part.measure.Symmetric(); });
  }
  auto Parameters() const { return std::tie(parts_, missing_, forKernel_); }

  /// This measure with a missing attribute infinitely far from any value.
  Attributes ForKernel() const {
    Attributes copy = *this;
    copy.forKernel_ = true;
    return copy;
  }

  Prepared PrepareDiss(const SampleList<Label>& labels) const {
    std::vector<Set::Part> prepared;
    for (const Part& part : parts_) {
      const auto present = part.Present(labels);
      std::vector<Code> places(labels.size(), Set::kAbsent);
      for (std::size_t i = 0; i < present.size(); ++i) places[present[i]] = static_cast<Code>(i);
      prepared.push_back({part.measure.PrepareDiss(labels.Select(present)), places, part.weight});
    }
    return std::make_shared<Set>(labels.size(), std::move(prepared), MissingDistance());
  }

  /// A hash of the attributes in use, if their types have one.
  std::optional<detail::Colour> LabelColour(const Label& label) const {
    detail::Colour colour = 0;
    for (const Part& part : parts_) {
      const auto own = part.colour(label);
      if (!own) return std::nullopt;
      colour = detail::Mix(colour, *own);
    }
    return colour;
  }

  /// The reals of an attribute that a label lacks are NaN.
  detail::SplitLabels SplitDiss(const SampleList<Label>& labels) const {
    detail::SplitLabels joined;
    detail::Coding coding = detail::CodeAlike(labels.size());
    std::vector<detail::SplitLabels> splits;
    for (const Part& part : parts_) {
      const auto& split = splits.emplace_back(part.Split(labels));
      for (const double weight : split.weights) joined.weights.push_back(weight * part.weight);
      const auto differs = [&](Code code) { return code != split.codes[0]; };
      if (std::any_of(split.codes.begin(), split.codes.end(), differs))
        coding = detail::CodeJointly(coding.codes, split.codes);
    }
    joined.reals.resize(labels.size() * joined.Dimension());
    double* out = joined.reals.data();
    for (std::size_t i = 0; i < labels.size(); ++i)
      for (const auto& split : splits)
        for (std::size_t d = 0; d < split.Dimension(); ++d) *out++ = split.RealsOf(i)[d];
    std::vector<Set::Part> rest;
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      rest.push_back({splits[p].rest, {}, parts_[p].weight});
      for (const std::size_t i : coding.exemplars) rest.back().places.push_back(splits[p].codes[i]);
    }
    joined.rest = std::make_shared<Set>(coding.exemplars.size(), rest, MissingDistance());
    joined.codes = std::move(coding.codes);
    return joined;
  }

 private:
  using Set = detail::AttributeSet;
  using Code = detail::Code;

  struct Part {
    AnyMeasure<Label> measure;
    std::function<bool(const Label&)> has;  ///< Empty if every label has the attribute.
    std::function<std::optional<detail::Colour>(const Label&)> colour;
    double weight = 1;

    bool Has(const Label& label) const { return !has || has(label); }
    auto Parameters() const { return std::tie(measure, weight); }

    std::vector<std::size_t> Present(const SampleList<Label>& labels) const {
      std::vector<std::size_t> present;
      present.reserve(labels.size());
      for (std::size_t i = 0; i < labels.size(); ++i)
        if (Has(labels[i])) present.push_back(i);
      return present;
    }

    detail::SplitLabels Split(const SampleList<Label>& labels) const {
      if (!has) return measure.SplitDiss(labels);
      const auto present = Present(labels);
      const auto values = present.size() == labels.size() ? labels : labels.Select(present);
      detail::SplitLabels split = measure.SplitDiss(values);
      // Another set may lack the attribute altogether, and must still agree on the dimension.
      if (split.Dimension() != measure.SplitDiss({}).Dimension())
        split = detail::SplitByValue(values, [&](auto some) { return measure.PrepareDiss(some); });
      if (present.size() == labels.size()) return split;
      const std::size_t dimension = split.Dimension();
      detail::SplitLabels all{split.weights,
                              std::vector<double>(labels.size() * dimension, std::nan("")),
                              std::vector<Code>(labels.size(), Set::kAbsent), split.rest};
      for (std::size_t i = 0; i < present.size(); ++i) {
        std::copy_n(split.RealsOf(i), dimension, all.reals.data() + present[i] * dimension);
        all.codes[present[i]] = split.codes[i];
      }
      return all;
    }
  };

  double MissingDistance() const { return forKernel_ ? kInfinity : missing_.Value(); }

  std::vector<Part> parts_;
  RealParameter missing_ = detail::NonNegative("Attributes: missing", 1);
  bool forKernel_ = false;
};

}  // namespace spare
