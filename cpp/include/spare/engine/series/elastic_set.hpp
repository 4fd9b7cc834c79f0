#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "spare/core/prepared.hpp"
#include "spare/engine/batch/smallest.hpp"
#include "spare/engine/series/elastic.hpp"
#include "spare/engine/series/table.hpp"

namespace spare::detail {

/// The batch form of every elastic measure.
class ElasticSet final : public PreparedSet {
 public:
  /// Of finite series.
  ElasticSet(Elastic elastic, PackedSeries series)
      : PreparedSet(true),
        elastic_(std::move(elastic)),
        series_(std::move(series)),
        groups_(elastic_.Groups(series_.Channels())) {
    const auto channels = static_cast<float>(series_.Channels());
    // Nanoseconds a cell, as measured with AVX2.
    const float cell = static_cast<float>(groups_) * (Rule().soft ? 2.0F : 0.15F) + channels / 25;
    std::vector<float> work;
    for (const SeriesView one : series_) {
      starts_.push_back(starts_.back() + one.length);
      work.push_back(8 + std::sqrt(cell * static_cast<float>(elastic_.window.Cells(one.length))));
    }
    SetWork(std::move(work));
    if (Rule().term != ElementTerm::kNone) SetSeriesTerms();
    if (Rule().bySpread) SetSpreads();
    Finish();
  }

  /// Of sequences of any elements: sequence i has those from `starts[i]` up to `starts[i + 1]`.
  ElasticSet(Elastic elastic, Prepared elements, std::vector<std::size_t> starts)
      : PreparedSet(elements->Symmetric()),
        elastic_(std::move(elastic)),
        elements_(std::move(elements)),
        starts_(std::move(starts)) {
    if (elastic_.independent || Rule().term == ElementTerm::kGap)
      Fail(elastic_.name, ": ", elastic_.independent ? "independent channels need" : "a gap needs",
           " series of numbers, compared by an unweighted Euclidean, squared or Manhattan element");
    std::vector<float> work(starts_.size() - 1, 10);
    for (std::size_t i = 0; i < work.size(); ++i)
      for (std::size_t at = starts_[i]; at < starts_[i + 1]; ++at) work[i] += elements_->Work()[at];
    SetWork(std::move(work));
    if (Rule().term == ElementTerm::kChange) SetElementTerms();
    if (Rule().bySpread) spreads_.resize(Size());
    Finish();
  }

  bool Prunes() const override { return !Rule().soft; }

  Filler Against(const PreparedSet& columns) const override {
    const ElasticSet& other = SameKind(*this, columns);
    return [this, &other, elements = Elements(other)](const Block& block) {
      const std::vector<ElasticSequence> first = At(block.rows), second = other.At(block.columns);
      for (const auto& row : first) RequireWarpable(row.length, second[0].length);
      for (const auto& column : second) RequireWarpable(first[0].length, column.length);
      if (first[0].length == 0) return void(std::fill_n(block.values, block.Size(), 0.0));
      ElasticTable table = TableFor(elements, GetWindow());
      BlockFill(*this, table, first, second, block).Run();
    };
  }

  /// A cheapest path from one of these sequences to each of some of another set's, for each group
  /// of channels in turn.
  std::vector<WarpingPath> Align(std::size_t row, const ElasticSet& other, Indices columns) const {
    if (Rule().soft) Fail(elastic_.name, " sums over all paths, so it has none to align by");
    const ElasticSequence first = At(row);
    const std::vector<ElasticSequence> second = other.At(columns);
    for (const auto& column : second) RequireWarpable(first.length, column.length);
    const std::optional<Comparison> elements = Elements(other);
    ElasticTable table = TableFor(elements, GetWindow());
    std::vector<WarpingPath> found(columns.size() * groups_);
    for (std::size_t c = 0; c < columns.size() && first.length > 0; c += LaneCount()) {
      const auto some = Sequences(second).Slice(c, LaneCount());
      table.SetColumns(some);
      for (std::size_t group = 0; group < groups_; ++group) {
        double totals[kMostLanes];
        ElasticTable::Path paths[kMostLanes];
        table.Trace(first, group, totals, paths);
        for (std::size_t lane = 0; lane < some.size(); ++lane)
          found[(c + lane) * groups_ + group] = {
              Rule().Finish(totals[lane], first.length, some[lane].length), std::move(paths[lane])};
      }
    }
    return found;
  }

  /// A sequence's value with itself, in any window.
  double WithItself(std::size_t i, const Window& window) const {
    const std::optional<Comparison> elements = Elements(*this);
    ElasticTable table = TableFor(elements, window);
    const ElasticSequence one = At(i);
    double value = 0;
    BlockFill(*this, table, {&one, 1}, {&one, 1}, {{&i, 1}, {&i, 1}, &value}).Run();
    return value;
  }

  std::size_t Length(std::size_t i) const { return starts_[i + 1] - starts_[i]; }
  const Window& GetWindow() const { return elastic_.window; }
  const PackedSeries& Series() const { return series_; }

 private:
  using Sequences = Span<const ElasticSequence>;

  /// Fills one block, and skips what its cutoffs allow.
  class BlockFill {
   public:
    BlockFill(const ElasticSet& set, ElasticTable& table, Sequences rows, Sequences columns,
              const Block& block)
        : set_(set), table_(table), rows_(rows), columns_(columns), block_(block) {
      if (!set.Prunes() || (block.cutoffs == nullptr && block.keep == 0)) return;
      found_.resize(rows.size());
      for (auto& smallest : found_) smallest.Reset(block.keep);
    }

    void Run() {
      const std::size_t m = rows_.size(), n = columns_.size();
      if (!found_.empty() && n > 2 * lanes_ && !set_.elements_) return RunNearestFirst();
      // Values on series are symmetric to the bit, so the side that fills the lanes better goes in.
      const bool turned = !set_.elements_ && RoundUp(m, lanes_) * n < RoundUp(n, lanes_) * m;
      const Sequences inLanes = turned ? rows_ : columns_, others = turned ? columns_ : rows_;
      for (std::size_t first = 0; first < inLanes.size(); first += lanes_) {
        const Sequences some = inLanes.Slice(first, lanes_);
        table_.SetColumns(some);
        for (std::size_t other = 0; other < others.size(); ++other) {
          Cell cells[kMostLanes];
          for (std::size_t lane = 0; lane < some.size(); ++lane)
            cells[lane] = turned ? Cell{first + lane, other} : Cell{other, first + lane};
          Compute(others[other], some, cells);
        }
      }
    }

   private:
    static constexpr std::size_t kOutlineSteps = 24;

    /// Orders each row's columns by a lock-step distance on a few steps. The limit then falls
    /// early, and far columns share a vector, which is abandoned when all its lanes are.
    void RunNearestFirst() {
      const std::size_t size = kOutlineSteps * set_.series_.Channels(), n = columns_.size();
      std::vector<double> outlines(size * n), outline(size), distances(n);
      for (std::size_t c = 0; c < n; ++c) Outline(columns_[c], &outlines[c], n);
      std::vector<std::size_t> order = AllIndices(n);
      for (std::size_t r = 0; r < rows_.size(); ++r) {
        Outline(rows_[r], outline.data(), 1);
        std::fill(distances.begin(), distances.end(), 0.0);
        for (std::size_t i = 0; i < size; ++i)
          for (std::size_t c = 0; c < n; ++c)
            distances[c] += std::abs(outlines[i * n + c] - outline[i]);
        std::sort(order.begin(), order.end(),
                  [&](std::size_t a, std::size_t b) { return distances[a] < distances[b]; });
        for (std::size_t first = 0; first < n; first += lanes_) {
          const std::size_t count = std::min(lanes_, n - first);
          ElasticSequence some[kMostLanes];
          Cell cells[kMostLanes];
          for (std::size_t lane = 0; lane < count; ++lane) {
            some[lane] = columns_[order[first + lane]];
            cells[lane] = {r, order[first + lane]};
          }
          table_.SetColumns({some, count});
          Compute(rows_[r], {some, count}, cells);
        }
      }
    }

    void Outline(const ElasticSequence& series, double* out, std::size_t stride) const {
      const std::size_t channels = set_.series_.Channels();
      for (std::size_t i = 0; i < kOutlineSteps; ++i) {
        const double* step = series.values + i * series.length / kOutlineSteps * channels;
        for (std::size_t d = 0; d < channels; ++d) out[(i * channels + d) * stride] = step[d];
      }
    }

    /// Writes the values from one sequence to those in the table's lanes, to these cells.
    void Compute(const ElasticSequence& one, Sequences inLanes, const Cell* cells) {
      const AnyRule& rule = set_.Rule();
      double values[kMostLanes] = {}, cutoffs[kMostLanes], limits[kMostLanes], totals[kMostLanes];
      bool limited = !found_.empty();
      for (std::size_t lane = 0; lane < inLanes.size() && limited; ++lane) {
        const std::size_t r = cells[lane].row;
        // The margin covers the rounding of sums, over the groups and over steps to come.
        cutoffs[lane] = std::min(block_.Cutoff(r), found_[r].Limit()) * (1 + 1e-9);
        limited = cutoffs[lane] < kInfinity;
      }
      for (std::size_t group = 0; group < set_.groups_; ++group) {
        for (std::size_t lane = 0; lane < inLanes.size() && limited; ++lane)
          limits[lane] = rule.Limit(cutoffs[lane] - values[lane], one.length, inLanes[lane].length);
        table_.Run(one, group, limited ? limits : nullptr, totals);
        for (std::size_t lane = 0; lane < inLanes.size(); ++lane)
          values[lane] += rule.Finish(totals[lane], one.length, inLanes[lane].length);
      }
      for (std::size_t lane = 0; lane < inLanes.size(); ++lane) {
        block_.Row(cells[lane].row)[cells[lane].column] = values[lane];
        if (!found_.empty()) found_[cells[lane].row].Offer(values[lane]);
      }
    }

    const ElasticSet& set_;
    ElasticTable& table_;
    Sequences rows_, columns_;
    const Block& block_;
    std::size_t lanes_ = LaneCount();
    std::vector<Smallest<double>> found_;  ///< One for each row, or none if all values are needed.
  };

  const AnyRule& Rule() const { return *elastic_.rule; }

  ElasticSequence At(std::size_t i) const {
    const auto part = [](const std::vector<double>& numbers, std::size_t first) {
      return numbers.empty() ? nullptr : numbers.data() + first;
    };
    return {Length(i),
            starts_[i],
            elements_ ? nullptr : series_[i].values,
            part(terms_, starts_[i] * groups_),
            part(borders_, starts_[i] * groups_),
            part(spreads_, i * groups_)};
  }

  std::vector<ElasticSequence> At(Indices samples) const {
    std::vector<ElasticSequence> sequences;
    sequences.reserve(samples.size());
    for (const std::size_t i : samples) sequences.push_back(At(i));
    return sequences;
  }

  /// The comparison of the two sets' elements, unless they are series.
  std::optional<Comparison> Elements(const ElasticSet& other) const {
    if (!elements_ != !other.elements_) Fail("The two sets were prepared by different measures");
    if (elements_) return Comparison(elements_, other.elements_);
    series_.RequireSameChannels(other.series_);
    return std::nullopt;
  }

  ElasticTable TableFor(const std::optional<Comparison>& elements, const Window& window) const {
    if (elements) return {Rule(), window, 1, std::make_unique<ElementCosts>(*elements)};
    return {Rule(), window, groups_,
            std::make_unique<SeriesCosts>(elastic_.formula, series_.Channels(), groups_)};
  }

  void SetSeriesTerms() {
    const std::size_t channels = series_.Channels();
    std::vector<double> gap = elastic_.gap;
    if (gap.size() == 1) gap.resize(channels, elastic_.gap[0]);
    if (gap.size() != channels && Size() > 0)
      Fail(elastic_.name, ": there are ", gap.size(), " gap values for ", channels, " channels");
    const SeriesCosts costs(elastic_.formula, channels, groups_);
    const bool changes = Rule().term == ElementTerm::kChange;
    terms_.reserve(series_.Steps() * groups_);
    for (const SeriesView one : series_) {
      for (std::size_t group = 0; group < groups_; ++group) {
        for (std::size_t i = 0; i < one.length; ++i) {
          const double* other = changes ? one[i > 0 ? i - 1 : 0].data() : gap.data();
          terms_.push_back(costs.Between(one[i].data() + group, other + group));
        }
      }
    }
  }

  void SetElementTerms() {
    const Comparison own(elements_, elements_);
    terms_.resize(starts_.back());
    for (std::size_t i = 0; i < Size(); ++i) {
      for (std::size_t at = starts_[i] + 1; at < starts_[i + 1]; ++at) {
        const std::size_t before = at - 1;
        ElementPair{own, {}, {}}.Fill({&before, 1}, {&at, 1}, &terms_[at]);
      }
      Checkpoint();
    }
  }

  /// The standard deviation of all the values in each group.
  void SetSpreads() {
    for (const SeriesView one : series_) {
      const Span<const double> values = one.Values();
      const double count = static_cast<double>(values.size()) / static_cast<double>(groups_);
      for (std::size_t group = 0; group < groups_; ++group) {
        double sum = 0, squares = 0;
        for (std::size_t i = group; i < values.size(); i += groups_) sum += values[i];
        const double mean = sum / count;
        for (std::size_t i = group; i < values.size(); i += groups_)
          squares += (values[i] - mean) * (values[i] - mean);
        spreads_.push_back(std::sqrt(squares / count));
      }
    }
  }

  void Finish() {
    for (std::size_t i = 0; i < Size(); ++i) {
      const std::size_t length = Length(i);
      if (length == 0 && !Rule().takesEmpty) Fail(elastic_.name, ": sample ", i, " is empty");
      for (std::size_t group = 0; group < groups_ && Rule().skips; ++group) {
        double total = 0;
        for (std::size_t step = 0; step < length; ++step)
          borders_.push_back(total += Rule().Border(terms_.empty() ? 0 : terms_[borders_.size()]));
      }
    }
  }

  Elastic elastic_;
  PackedSeries series_;
  Prepared elements_;
  std::size_t groups_ = 1;
  std::vector<std::size_t> starts_{0};
  std::vector<double> terms_, borders_, spreads_;
};

inline Prepared Wrapped(const Elastic& elastic, std::shared_ptr<const ElasticSet> set) {
  return elastic.wrap ? elastic.wrap(std::move(set)) : set;
}

inline Prepared PrepareSeries(const Elastic& elastic, PackedSeries series) {
  series.RequireFinite();
  if (elastic.specialise)
    if (Prepared set = elastic.specialise(elastic, series)) return set;
  return Wrapped(elastic, std::make_shared<ElasticSet>(elastic, std::move(series)));
}

inline std::shared_ptr<const ElasticSet> AlignableSeries(const Elastic& elastic,
                                                         PackedSeries series) {
  series.RequireFinite();
  return std::make_shared<ElasticSet>(elastic, std::move(series));
}

}  // namespace spare::detail
