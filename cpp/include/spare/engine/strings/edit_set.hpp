#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/labels/encoding.hpp"
#include "spare/engine/strings/bit_edits.hpp"
#include "spare/engine/strings/edit_costs.hpp"

namespace spare::detail {

/// Fills one block of edit distances between texts over one alphabet of codes.
class EditBlock {
 public:
  using Substitution = std::function<double(Code, Code)>;

  EditBlock(const EditCosts& costs, std::size_t alphabet, std::vector<Text> rows,
            std::vector<Text> columns, const Block& block)
      : costs_(costs),
        normalised_(IsOn(costs.normalization)),
        alphabet_(alphabet),
        rows_(std::move(rows)),
        columns_(std::move(columns)),
        block_(block) {}

  /// Each group of columns takes the narrowest lanes that hold it.
  template <template <class> class Column>
  void FillByBits() {
    const auto fit = [](const std::vector<Text>& texts, std::size_t longest) {
      return std::all_of(texts.begin(), texts.end(),
                         [=](Text text) { return text.size() <= longest; });
    };
    if (rows_.size() <= kFewRows && fit(rows_, TextLanes::kLongestPattern) &&
        fit(columns_, TextLanes::kLongestText))
      return Dispatch([&](auto lanes) SPARE_KERNEL { FillFewRows<Column, lanes.value>(); });
    for (std::size_t first = 0; first < columns_.size();) {
      const std::size_t longest = columns_[first].size();
      if (longest <= 16 && Gather<Column, std::uint16_t>(first)) continue;
      if (longest <= 32 && Gather<Column, std::uint32_t>(first)) continue;
      Gather<Column, std::uint64_t>(first);
    }
  }

  void FillWeighted(const Substitution& substitution) {
    for (std::size_t first = 0; first < columns_.size(); first += LaneCount()) {
      const Group group = GroupAt(first, std::min(LaneCount(), columns_.size() - first));
      Profiles profiles(group, substitution, alphabet_);
      Dispatch([&](auto lanes) SPARE_KERNEL { Weighted<lanes.value>(group, profiles); });
    }
  }

 private:
  static constexpr std::size_t kVectors = 4;  // independent chains hide the latency of each
  static constexpr std::size_t kLeastStriped = 320;
  static constexpr std::size_t kFewRows = 2;
  static constexpr std::size_t kMostMaskBytes = std::size_t{1} << 27U;

  struct Group {
    std::size_t first;
    Span<const Text> texts;
    std::size_t shortest, longest;
  };

  /// For each row symbol, its substitution costs along a group of columns; built on first use.
  class Profiles {
   public:
    Profiles(const Group& group, const Substitution& substitution, std::size_t alphabet)
        : group_(group), substitution_(substitution), built_(alphabet) {}

    /// Earlier results stay valid until `Trim`.
    const double* Of(Code symbol) {
      std::vector<double>& profile = built_[symbol];
      if (profile.empty()) {
        profile.resize(group_.longest * LaneCount() + 1);
        for (std::size_t lane = 0; lane < group_.texts.size(); ++lane)
          for (std::size_t j = 0; j < group_.texts[lane].size(); ++j)
            profile[j * LaneCount() + lane] = substitution_(symbol, group_.texts[lane][j]);
        bytes_ += profile.size() * sizeof(double);
      }
      return profile.data();
    }

    void Trim() {
      if (bytes_ <= kMostMaskBytes) return;
      built_ = std::vector<std::vector<double>>(built_.size());
      bytes_ = 0;
    }

   private:
    const Group& group_;
    const Substitution& substitution_;
    std::vector<std::vector<double>> built_;
    std::size_t bytes_ = 0;
  };

  Group GroupAt(std::size_t first, std::size_t count) const {
    Group group{first, {&columns_[first], count}, columns_[first].size(), 0};
    for (const Text text : group.texts) {
      group.shortest = std::min(group.shortest, text.size());
      group.longest = std::max(group.longest, text.size());
    }
    return group;
  }

  template <template <class> class Column, std::size_t W>
  SPARE_INLINE void FillFewRows() {
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      TextLanes lanes(rows_[r], alphabet_);
      for (std::size_t first = 0; first < columns_.size(); first += W) {
        const Group group = GroupAt(first, std::min(W, columns_.size() - first));
        if (Skips(r, group)) continue;
        double edits[W];
        lanes.Compare<Column, W>(group.texts, edits);
        WriteEdits(r, group, edits);
      }
    }
  }

  /// Runs as many columns from `first` on as lanes of this type take, and moves `first` past them.
  /// Declines if that would leave most lanes empty while longer columns wait.
  template <template <class> class Column, class Word>
  bool Gather(std::size_t& first) {
    constexpr bool kWidest = sizeof(Word) == 8;
    const std::size_t lanes = LanesOf<Word>(LaneCount());
    const std::size_t left = columns_.size() - first;
    std::size_t count = 0;
    while (count < std::min(left, kVectors * lanes) &&
           (kWidest || columns_[first + count].size() <= 8 * sizeof(Word)))
      ++count;
    if (!kWidest && 2 * count < std::min(left, kVectors * lanes)) return false;
    // Masks take a bit per lane, position and distinct symbol.
    const std::size_t longest = GroupAt(first, count).longest;
    if (std::min(alphabet_, count * longest) * longest * count / 8 > kMostMaskBytes) count = 1;
    const Group group = GroupAt(first, count);
    PatternLanes<Word> patterns(alphabet_);
    if (kWidest && count == 1 && group.longest >= kLeastStriped) {
      if constexpr (kWidest)
        Dispatch([&](auto width) SPARE_KERNEL { Striped<Column, width.value>(group, patterns); });
    } else if (count == 1) {
      Bits<Column, Pack<Word, 1>, 1>(group, patterns);
    } else {
      Dispatch([&](auto width) SPARE_KERNEL {
        using P = PackOf<Word, width.value>;
        if (count <= P::kLanes) return Bits<Column, P, 1>(group, patterns);
        return Bits<Column, P, kVectors>(group, patterns);
      });
    }
    first += count;
    return true;
  }

  template <template <class> class Column, class P, std::size_t Vectors, class Word>
  SPARE_INLINE void Bits(const Group& group, PatternLanes<Word>& patterns) {
    constexpr std::size_t kWidth = Vectors * P::kLanes;
    patterns.Lay(group.texts, kWidth);
    const bool plain = costs_.insertion == 1 && costs_.deletion == 1 && !normalised_ &&
                       group.texts.size() == kWidth;
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      if (Skips(r, group)) continue;
      double distances[kWidth];
      patterns.template Compare<Column, P, Vectors>(
          rows_[r], plain ? block_.Row(r) + group.first : distances);
      if (!plain) WriteEdits(r, group, distances);
    }
  }

  template <template <class> class Column, std::size_t W>
  SPARE_INLINE void Striped(const Group& group, PatternLanes<std::uint64_t>& pattern) {
    pattern.Lay(group.texts, 1, W);
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      if (Skips(r, group)) continue;
      double edits = pattern.CompareStriped<Column, Pack<std::uint64_t, W>>(rows_[r]);
      WriteEdits(r, group, &edits);
    }
  }

  template <std::size_t W>
  SPARE_INLINE void Weighted(const Group& group, Profiles& profiles) {
    constexpr std::size_t kRows = 4;
    const auto unseen = [](const auto&... /*ways*/) SPARE_KERNEL {};
    Scratch<double> memory;
    double* row = memory.Reserve((group.longest + 1) * W);
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      if (Skips(r, group)) continue;
      FirstEditRow<W>(costs_.insertion, group.longest, row);
      for (std::size_t i = 0; i < rows_[r].size();) {
        const std::size_t count = rows_[r].size() - i >= kRows ? kRows : 1;
        const double* costs[kRows];
        for (std::size_t k = 0; k < count; ++k) costs[k] = profiles.Of(rows_[r][i++]);
        if (count == kRows) {
          NextEditRows<W, kRows>(costs_.insertion, costs_.deletion, costs, group.longest, row,
                                 unseen);
        } else {
          NextEditRows<W, 1>(costs_.insertion, costs_.deletion, costs, group.longest, row, unseen);
        }
        profiles.Trim();
        pacer_.Worked(count * group.longest);
      }
      double distances[W] = {};
      for (std::size_t lane = 0; lane < group.texts.size(); ++lane)
        distances[lane] = row[group.texts[lane].size() * W + lane];
      Write(r, group, distances);
    }
  }

  /// Rules a group out for a row if the lengths alone put it beyond the cutoff.
  SPARE_INLINE bool Skips(std::size_t r, const Group& group) const {
    if (block_.cutoffs == nullptr) return false;
    const std::size_t length = rows_[r].size();
    const std::size_t nearest = std::clamp(length, group.shortest, group.longest);
    if (!(Scaled(costs_.LengthGap(length, nearest), length, nearest) * (1 - 1e-9) >
          block_.cutoffs[r]))
      return false;
    std::fill_n(block_.Row(r) + group.first, group.texts.size(), kInfinity);
    return true;
  }

  SPARE_INLINE double Scaled(double distance, std::size_t m, std::size_t n) const {
    return normalised_ ? EditCosts::Normalised(distance, m, n) : distance;
  }

  SPARE_INLINE void WriteEdits(std::size_t r, const Group& group, double* edits) const {
    for (std::size_t lane = 0; lane < group.texts.size(); ++lane)
      edits[lane] = costs_.OfEdits(edits[lane], rows_[r].size(), group.texts[lane].size());
    Write(r, group, edits);
  }

  SPARE_INLINE void Write(std::size_t r, const Group& group, const double* distances) const {
    double* out = block_.Row(r) + group.first;
    for (std::size_t lane = 0; lane < group.texts.size(); ++lane)
      out[lane] = Scaled(distances[lane], rows_[r].size(), group.texts[lane].size());
  }

  const EditCosts& costs_;
  bool normalised_;
  std::size_t alphabet_;
  std::vector<Text> rows_, columns_;
  const Block& block_;
  Pacer pacer_;
};

/// The batch form of `Levenshtein`, for symbols that can be hashed.
template <class Symbol>
class EditSet final : public PreparedSet {
 public:
  template <class T>
  EditSet(const SampleList<T>& samples, EditCosts costs)
      : PreparedSet(costs.Symmetric()), costs_(std::move(costs)) {
    std::vector<Symbol> symbols;
    std::vector<float> work;
    const float perSymbol = costs_.BitParallel() ? 0.04F : 0.25F;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto text = AsRange(samples[i]);
      symbols.insert(symbols.end(), text.begin(), text.end());
      work.push_back(1 + perSymbol * static_cast<float>(symbols.size() - starts_.back()));
      starts_.push_back(symbols.size());
    }
    SetWork(std::move(work));
    Coding coding = CodeByValue(symbols);
    codes_ = std::move(coding.codes);
    for (const std::size_t exemplar : coding.exemplars) alphabet_.push_back(symbols[exemplar]);
  }

  Filler Against(const PreparedSet& columns) const override {
    const EditSet& other = SameKind(*this, columns);
    // The columns' codes are kept, and the rows' renumbered to continue them.
    auto joint = std::make_shared<Joint>();
    std::vector<Symbol> both = other.alphabet_;
    both.insert(both.end(), alphabet_.begin(), alphabet_.end());
    const Coding coding = CodeByValue(both);
    for (const std::size_t exemplar : coding.exemplars) joint->alphabet.push_back(both[exemplar]);
    joint->rowCodes.assign(coding.codes.end() - static_cast<std::ptrdiff_t>(alphabet_.size()),
                           coding.codes.end());
    return [this, &other, joint](const Block& block) { Fill(other, *joint, block); };
  }

 private:
  struct Joint {
    std::vector<Symbol> alphabet;
    std::vector<Code> rowCodes;
  };

  Text TextOf(std::size_t i) const {
    return {codes_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }

  void Fill(const EditSet& other, const Joint& joint, const Block& block) const {
    std::vector<Code> renumbered;
    for (const std::size_t row : block.rows)
      for (const Code code : TextOf(row)) renumbered.push_back(joint.rowCodes[code]);
    std::vector<Text> rows, columns(block.columns.size());
    const Code* next = renumbered.data();
    for (const std::size_t row : block.rows) {
      rows.emplace_back(next, TextOf(row).size());
      next += rows.back().size();
    }
    for (std::size_t c = 0; c < columns.size(); ++c) columns[c] = other.TextOf(block.columns[c]);
    EditBlock edits(costs_, joint.alphabet.size(), std::move(rows), std::move(columns), block);
    if (costs_.Uniform()) return edits.FillByBits<EditColumn>();
    if (costs_.IndelsOnly()) return edits.FillByBits<IndelColumn>();
    edits.FillWeighted([&](Code from, Code to) {
      return costs_.Substitution(joint.alphabet[from], joint.alphabet[to]);
    });
  }

  EditCosts costs_;
  std::vector<Symbol> alphabet_;
  std::vector<Code> codes_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace spare::detail
