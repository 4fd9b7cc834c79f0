#pragma once

// What a feature kernel supplies: the counts of the features of one sample.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "spare/core/monitor.hpp"
#include "spare/engine/features/hashing.hpp"

namespace spare {

/// One place at which a graph has a feature.
struct Occurrence {
  std::uint64_t feature = 0;
  double amount = 0;                    ///< What it adds to the feature's count.
  std::vector<std::uint32_t> roots;     ///< Its centres or ends, if it has any.
  std::vector<std::uint32_t> vertices;  ///< All that it covers.
  std::string description;
};

namespace detail {

struct Feature {
  std::uint64_t key;
  double value;
};
using FeatureVector = std::vector<Feature>;

/// Adds up the features of a sample. Keys must be well-mixed hashes, as `Fingerprint`, `Chain`
/// and `Scramble` give, and amounts positive.
class FeatureCounts {
 public:
  using Observer = std::function<void(const Occurrence&)>;

  /// With `unary`, the i-th occurrence of a key is a feature of its own, worth the root of its
  /// amount. The dot product of such vectors is the intersection of the ordinary ones.
  explicit FeatureCounts(bool unary = false, Observer observer = nullptr)
      : unary_(unary), plain_(!unary && !observer), observer_(std::move(observer)) {}

  void Add(std::uint64_t key, double amount = 1) {
    Add(key, amount, [](Occurrence&) {});
  }

  /// `locate(occurrence)` says where the feature is. Only an explanation calls it.
  template <class Locate>
  void Add(std::uint64_t key, double amount, const Locate& locate) {
    const std::size_t at = groupStart_ + numbers_.Add(key);
    if (at == features_.size()) features_.push_back({key, 0});
    features_[at].value += amount;
    if (plain_) return;
    if (unary_) {
      key = Chain(key, static_cast<std::uint64_t>(std::llround(features_[at].value / amount)));
      unaryFeatures_.push_back({key, std::sqrt(amount)});
    }
    if (!observer_) return;
    Occurrence occurrence{key, amount, {}, {}, {}};
    locate(occurrence);
    observer_(occurrence);
  }

  /// Whether an observer wants each occurrence by itself.
  bool Explaining() const { return observer_ != nullptr; }

  /// Promises that no earlier key will come again, which keeps the hash table small.
  void StartGroup(std::size_t expected) {
    numbers_.Reset(expected);
    groupStart_ = features_.size();
  }

  /// The features since `StartGroup`, which the kernel may rescale.
  Span<Feature> Group() { return Span<Feature>(features_).Slice(groupStart_, features_.size()); }

  /// Lets a long count be cancelled.
  void Worked(std::size_t units) { pacer_.Worked(units); }

  /// Returns the features in order of first appearance, and is then ready for the next sample.
  FeatureVector Take() {
    FeatureVector taken = unary_ ? unaryFeatures_ : features_;
    features_.clear();
    unaryFeatures_.clear();
    StartGroup(numbers_.Size());
    return taken;
  }

 private:
  bool unary_, plain_;
  Observer observer_;
  FeatureVector features_, unaryFeatures_;
  HashNumbers numbers_;
  std::size_t groupStart_ = 0;
  Pacer pacer_;
};

/// How two feature vectors are compared.
enum class Overlap : unsigned char {
  kDot,           ///< Σ a·b
  kIntersection,  ///< Σ min(a, b)
};

enum class Normalization : unsigned char {
  kNone,
  kCosine,    ///< k(a,b) / sqrt(k(a,a)·k(b,b))
  kTanimoto,  ///< Σ min(a, b) / Σ max(a, b)
};

/// Some samples as a feature kernel sees them, with their type erased.
struct FeatureSource {
  std::size_t size;
  std::function<void(std::size_t sample, FeatureCounts&)> count;
  Overlap overlap;
  Normalization normalization;
  bool exactSums;  ///< No sum over the values is rounded, so its order does not matter.

  /// Under a normalisation, samples without features share one of their own, which spares 0/0.
  FeatureVector Of(std::size_t sample, FeatureCounts& counts) const {
    count(sample, counts);
    FeatureVector features = counts.Take();
    if (features.empty() && normalization != Normalization::kNone) features.push_back({0, 1});
    return features;
  }
};

}  // namespace detail
}  // namespace spare
