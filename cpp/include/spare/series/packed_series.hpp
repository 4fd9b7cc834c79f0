#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/sample_list.hpp"
#include "spare/engine/series/index_iterator.hpp"
#include "spare/engine/vectors/rows.hpp"

namespace spare {

/// A series that someone else owns, stored step after step. It is a range of its steps.
struct SeriesView {
  const double* values = nullptr;
  std::size_t length = 0, channels = 1;

  std::size_t size() const { return length; }
  Span<const double> operator[](std::size_t step) const {
    return {values + step * channels, channels};
  }
  detail::IndexIterator<SeriesView> begin() const { return {*this, 0}; }
  detail::IndexIterator<SeriesView> end() const { return {*this, length}; }

  Span<const double> Values() const { return {values, length * channels}; }
};

/// Series of any lengths in one block of memory. It is a range of `SeriesView`, which every measure
/// on series and every learner takes.
class PackedSeries {
  struct Views {
    const PackedSeries* set;

    SeriesView operator[](std::size_t i) const { return (*set)[i]; }
  };

 public:
  explicit PackedSeries(std::size_t channels = 1) : channels_(channels) {}

  /// A sample is a range of numbers, or of steps that are ranges of numbers.
  template <class T>
  explicit PackedSeries(const SampleList<T>& samples) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto series = detail::AsRange(samples[i]);
      if (!series.empty() && Steps() == 0) channels_ = detail::AsVector(*series.begin()).size();
      starts_.push_back(Steps() + series.size());
    }
    values_.reserve(Steps() * channels_);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if constexpr (std::is_same_v<T, SeriesView>) {
        if (samples[i].length > 0) RequireStep(i, samples[i].channels);
        values_.insert(values_.end(), samples[i].Values().begin(), samples[i].Values().end());
      } else {
        for (const auto& element : detail::AsRange(samples[i])) {
          const auto step = detail::AsVector(element);
          RequireStep(i, step.size());
          for (const auto value : step) values_.push_back(static_cast<double>(value));
        }
      }
    }
  }

  /// A set of one series.
  template <class T>
  static PackedSeries Of(const T& series) {
    return PackedSeries(SampleList<T>::Borrow(series));
  }

  /// Adds a series of zeros, and returns its values. Views made before are no longer valid.
  double* Append(std::size_t length) {
    starts_.push_back(Steps() + length);
    values_.resize(Steps() * channels_);
    return values_.data() + (Steps() - length) * channels_;
  }

  std::size_t size() const { return starts_.size() - 1; }
  SeriesView operator[](std::size_t i) const {
    return {values_.data() + starts_[i] * channels_, starts_[i + 1] - starts_[i], channels_};
  }
  detail::IndexIterator<Views> begin() const { return {{this}, 0}; }
  detail::IndexIterator<Views> end() const { return {{this}, size()}; }

  std::size_t Channels() const { return channels_; }
  /// The sum of the lengths.
  std::size_t Steps() const { return starts_.back(); }
  /// All the series, end to end.
  SeriesView Joined() const { return {values_.data(), Steps(), channels_}; }

  void RequireFinite() const {
    if (detail::AllFinite(values_)) return;
    for (std::size_t i = 0; i < size(); ++i)
      detail::RequireFinite((*this)[i].Values(), i, channels_);
  }

  void RequireNoneEmpty(const char* who) const {
    for (std::size_t i = 0; i < size(); ++i)
      if ((*this)[i].length == 0) detail::Fail(who, ": sample ", i, " is empty");
  }

  void RequireSameChannels(const PackedSeries& other) const {
    if (Steps() > 0 && other.Steps() > 0 && channels_ != other.channels_)
      detail::Fail("Series have different numbers of channels (", channels_, " and ",
                   other.channels_, ")");
  }

 private:
  void RequireStep(std::size_t sample, std::size_t channels) const {
    if (channels != channels_ || channels == 0)
      detail::Fail("Sample ", sample, " has a step of ", channels, " channels among steps of ",
                   channels_);
  }

  std::size_t channels_ = 1;
  std::vector<double> values_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace spare
