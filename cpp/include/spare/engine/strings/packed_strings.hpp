#pragma once

// The storage that all measures on strings share. Symbols of any hashable type become small
// integer codes here, so that the kernels are compiled once.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/strings/edit_scale.hpp"

namespace spare::detail {

using Text = Span<const Code>;

template <class T>
inline constexpr bool kIsIntegerSymbol = std::is_integral_v<T> || std::is_enum_v<T>;

/// How tables of costs and scores name an integer symbol.
template <class T>
std::int64_t SymbolKey(T symbol) {
  return static_cast<std::int64_t>(symbol);
}

/// Enables a function for ranges of one hashable element type.
template <class A, class B = A>
using IfStrings = std::enable_if_t<std::is_same_v<ElementOf<A>, ElementOf<B>> &&
                                   IsDiscreteLabel<ElementOf<A>>::value>;

/// The symbols of two sets together. The columns keep their codes, and the rows' continue them.
struct JointAlphabet {
  std::size_t size = 0;
  std::vector<Code> rowCodes;      ///< The joint code for each of the row set's own.
  std::vector<std::int64_t> keys;  ///< Each code's `SymbolKey`; empty unless symbols are integers.
};

/// Consecutive columns of a block, which share the lanes of some vectors.
struct ColumnGroup {
  std::size_t first;
  Span<const Text> texts;
  std::size_t shortest, longest;
};

/// A block to fill, with its strings in the codes of one alphabet.
struct StringBlock {
  const Block& block;
  const JointAlphabet& alphabet;
  std::vector<Text> rows, columns;

  /// The `count` columns from `first` on, or as many of them as there are.
  ColumnGroup Group(std::size_t first, std::size_t count) const {
    ColumnGroup group{first, Span<const Text>(columns).Slice(first, count), columns[first].size(),
                      0};
    for (const Text text : group.texts) {
      group.shortest = std::min(group.shortest, text.size());
      group.longest = std::max(group.longest, text.size());
    }
    return group;
  }

  double* Out(std::size_t row, const ColumnGroup& group) const {
    return block.Row(row) + group.first;
  }

  /// Writes infinity for a group, and returns true, if `least(m, n)` puts even its nearest length
  /// beyond the row's cutoff. `least` must grow as n moves away from m.
  template <class Least>
  bool SkipsByLength(std::size_t row, const ColumnGroup& group, const Least& least) const {
    if (block.cutoffs == nullptr) return false;
    const std::size_t length = rows[row].size();
    const std::size_t nearest = std::clamp(length, group.shortest, group.longest);
    if (!(least(length, nearest) * (1 - 1e-9) > block.cutoffs[row])) return false;
    std::fill_n(Out(row, group), group.texts.size(), kInfinity);
    return true;
  }
};

/// What a measure on strings tells the engine.
struct StringMeasure {
  std::function<void(const StringBlock&)> fill;
  float workPerSymbol;
  bool symmetric = true;
  /// Given if the value is a scaled number of edits, which lets a q-gram index search for it.
  std::optional<EditScale> scale = std::nullopt;
  /// Set if a pair of one-word strings takes little longer than moving its value does.
  bool cheap = false;
};

/// The batch form of a measure on strings.
class PackedStrings : public PreparedSet {
 public:
  static constexpr std::size_t kLongest = 1'000'000'000;  // kernels add two lengths in 32 bits

  Text TextOf(std::size_t i) const {
    return {codes_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }
  const StringMeasure& Measure() const { return measure_; }
  virtual JointAlphabet Join(const PackedStrings& columns) const = 0;

  Filler Against(const PreparedSet& columns) const final {
    const PackedStrings& other = SameKind(*this, columns);
    return [this, &other, alphabet = Join(other)](const Block& block) {
      Fill(other, alphabet, block);
    };
  }

 protected:
  explicit PackedStrings(StringMeasure measure)
      : PreparedSet(measure.symmetric), measure_(std::move(measure)) {}

  void Assign(std::vector<Code> codes, std::vector<std::size_t> starts) {
    codes_ = std::move(codes);
    starts_ = std::move(starts);
    std::vector<float> work(starts_.size() - 1);
    for (std::size_t i = 0; i < work.size(); ++i) {
      const std::size_t length = TextOf(i).size();
      if (length > kLongest)
        Fail("Sample ", i, " has ", length, " symbols; the limit is ", kLongest);
      work[i] = 1 + measure_.workPerSymbol * static_cast<float>(length);
    }
    // Equal work keeps the batch layer from sorting the strings, and from unsorting the values.
    if (measure_.cheap && MostlyOneLaneWidth())
      work.assign(work.size(), *std::max_element(work.begin(), work.end()));
    SetWork(std::move(work));
  }

 private:
  /// Whether all strings fit a word, and most need lanes as wide as the longest does.
  bool MostlyOneLaneWidth() const {
    const std::size_t count = starts_.size() - 1;
    std::size_t above[3] = {};  // 16, 32 and 64 symbols
    for (std::size_t i = 0; i < count; ++i)
      for (std::size_t w = 0; w < 3; ++w)
        above[w] += TextOf(i).size() > std::size_t{16} << w ? 1 : 0;
    const std::size_t widest = above[1] > 0 ? above[1] : above[0] > 0 ? above[0] : count;
    return above[2] == 0 && 2 * widest > count;
  }

  void Fill(const PackedStrings& other, const JointAlphabet& alphabet, const Block& block) const {
    std::size_t total = 0;
    for (const std::size_t row : block.rows) total += TextOf(row).size();
    std::vector<Code> renumbered(total);
    StringBlock strings{block, alphabet, std::vector<Text>(block.rows.size()),
                        std::vector<Text>(block.columns.size())};
    Code* next = renumbered.data();
    for (std::size_t r = 0; r < block.rows.size(); ++r) {
      const Text own = TextOf(block.rows[r]);
      strings.rows[r] = {next, own.size()};
      for (const Code code : own) *next++ = alphabet.rowCodes[code];
    }
    for (std::size_t c = 0; c < block.columns.size(); ++c)
      strings.columns[c] = other.TextOf(block.columns[c]);
    measure_.fill(strings);
  }

  StringMeasure measure_;
  std::vector<Code> codes_;
  std::vector<std::size_t> starts_;
};

template <class Symbol>
class StringsOf final : public PackedStrings {
 public:
  template <class T>
  StringsOf(const SampleList<T>& samples, StringMeasure measure)
      : PackedStrings(std::move(measure)) {
    std::vector<Symbol> symbols;
    std::vector<std::size_t> starts{0};
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto text = AsRange(samples[i]);
      symbols.insert(symbols.end(), text.begin(), text.end());
      starts.push_back(symbols.size());
    }
    Coding coding = CodeByValue(symbols);
    for (const std::size_t exemplar : coding.exemplars) alphabet_.push_back(symbols[exemplar]);
    Assign(std::move(coding.codes), std::move(starts));
  }

  JointAlphabet Join(const PackedStrings& columns) const override {
    std::vector<Symbol> both = SameKind(*this, columns).alphabet_;
    both.insert(both.end(), alphabet_.begin(), alphabet_.end());
    const Coding coding = CodeByValue(both);
    const auto own = coding.codes.end() - static_cast<std::ptrdiff_t>(alphabet_.size());
    JointAlphabet joint{coding.exemplars.size(), {own, coding.codes.end()}, {}};
    if constexpr (kIsIntegerSymbol<Symbol>)
      for (const std::size_t exemplar : coding.exemplars)
        joint.keys.push_back(SymbolKey<Symbol>(both[exemplar]));
    return joint;
  }

 private:
  std::vector<Symbol> alphabet_;
};

template <class T>
Prepared PrepareStrings(const SampleList<T>& samples, StringMeasure measure) {
  return std::make_shared<StringsOf<ElementOf<T>>>(samples, std::move(measure));
}

/// One value of a measure, through its batch form.
template <class A, class B>
double ComparePacked(const A& a, const B& b, const StringMeasure& measure) {
  return Comparison(PrepareStrings(SampleList<A>::Borrow(a), measure),
                    PrepareStrings(SampleList<B>::Borrow(b), measure))
      .At(0, 0);
}

}  // namespace spare::detail
