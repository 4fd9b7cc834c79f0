#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "spare/core/concepts.hpp"
#include "spare/core/prepared.hpp"

namespace spare::detail {

/// A learner's own samples, prepared on first use and again when the measure has changed.
template <class Sample, class Measure>
class PreparedSamples {
 public:
  PreparedSamples() = default;
  PreparedSamples(const PreparedSamples& other) : samples_(other.samples_) {}
  PreparedSamples& operator=(const PreparedSamples& other) {
    if (this != &other) Change() = other.samples_;
    return *this;
  }
  ~PreparedSamples() = default;

  const std::vector<Sample>& Get() const { return samples_; }
  std::vector<Sample>& Change() {
    cache_.reset();
    return samples_;
  }

  /// Safe from many threads.
  Prepared For(const Measure& measure) const {
    std::unique_lock lock(mutex_);
    auto cache = cache_;
    lock.unlock();
    if (cache && SameParameters(cache->first, measure)) return cache->second;
    cache = std::make_shared<const Cache>(measure, PrepareDiss(measure, ListOf(samples_)));
    lock.lock();
    cache_ = cache;
    return cache->second;
  }

 private:
  using Cache = std::pair<Measure, Prepared>;

  std::vector<Sample> samples_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Cache> cache_;
};

}  // namespace spare::detail
