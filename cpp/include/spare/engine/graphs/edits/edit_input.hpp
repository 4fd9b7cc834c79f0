#pragma once

// A list of graphs as the edit distances take it, whatever the types of its labels.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "spare/engine/labels/colours.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/graph/graph.hpp"

namespace spare::detail::ged {

/// The costs of inserting and of deleting one vertex or edge.
struct Indel {
  double insertion = 1, deletion = 1;
};

/// The labels of all the vertices, or of all the edges.
struct EditLabels {
  SplitLabels split;
  /// Per label, a hash of what its code stands for; codes themselves differ from set to set.
  /// Without them, `Colours` tells a graph's labels apart by their dissimilarities to each other.
  std::vector<Colour> keys;
  std::vector<Indel> factors;  ///< Per label, what multiplies the weights; or none.

  EditLabels Select(Indices labels) const {
    EditLabels chosen{split.Select(labels), {}, {}};
    for (const std::size_t label : labels) {
      if (!keys.empty()) chosen.keys.push_back(keys[label]);
      if (!factors.empty()) chosen.factors.push_back(factors[label]);
    }
    return chosen;
  }
};

/// Gives the labels of one graph after another their colours.
class LabelColours {
 public:
  /// Unless `compared`, substitutions are free, and only the factors count.
  LabelColours(const EditLabels& labels, bool compared) : labels_(labels), compared_(compared) {}

  /// Where labels are plain coordinates, colours rise with the first, so that graphs that are
  /// nearly equal get nearly the same order.
  const Colour* Of(std::size_t first, std::size_t count) {
    colours_.assign(count, 0);
    const SplitLabels& split = labels_.split;
    if (compared_ && !labels_.keys.empty()) {
      std::copy_n(labels_.keys.data() + first, count, colours_.data());
    } else if (compared_ && split.rest->Size() > 1) {
      FromDissimilarities({split.codes.data() + first, count});
    }
    for (std::size_t i = 0; i < count && !labels_.factors.empty(); ++i) {
      const auto [insertion, deletion] = labels_.factors[first + i];
      colours_[i] = Mix(Mix(colours_[i], ColourOfNumber(insertion)), ColourOfNumber(deletion));
    }
    for (std::size_t d = split.Dimension(); compared_ && d-- > 0;) {
      for (std::size_t i = 0; i < count && split.weights[d] != 0; ++i)
        colours_[i] = ColourOfNumber(split.RealsOf(first + i)[d]) + (Scramble(colours_[i]) >> 24U);
    }
    return colours_.data();
  }

 private:
  static constexpr std::size_t kMostCompared = 2048;

  void FromDissimilarities(Span<const Code> codes) {
    const Coding coding = CodeByValue(codes);
    const std::size_t count = coding.exemplars.size();
    if (count < 2 || count > kMostCompared) return;
    if (!rest_) rest_.emplace(labels_.split.rest, labels_.split.rest);
    std::vector<std::size_t> distinct(count), uses(count);
    for (std::size_t c = 0; c < count; ++c) distinct[c] = codes[coding.exemplars[c]];
    for (const Code code : coding.codes) ++uses[code];
    std::vector<double> table(count * count);
    rest_->Fill({distinct, distinct, table.data()});
    std::vector<Colour> sums(count);
    for (std::size_t r = 0; r < count; ++r)
      for (std::size_t c = 0; c < count; ++c)
        if (table[r * count + c] != 0)
          sums[r] += uses[c] * Scramble(ColourOfNumber(table[r * count + c]));
    for (std::size_t i = 0; i < codes.size(); ++i) colours_[i] = sums[coding.codes[i]];
  }

  const EditLabels& labels_;
  bool compared_;
  std::optional<Comparison> rest_;
  std::vector<Colour> colours_;
};

struct EditInput {
  Topology topology;
  EditLabels vertices, edges;
};

}  // namespace spare::detail::ged
