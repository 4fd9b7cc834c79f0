#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <locale>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "spare/core/matrix.hpp"
#include "spare/engine/batch/keyed_set.hpp"

namespace spare {
namespace detail {

/// The dissimilarities between positions, in a square row-major table that may be borrowed.
class SquareTable {
 public:
  SquareTable() = default;
  /// @throws SpareLogicError unless all `size` by `size` values are numbers of at least 0.
  SquareTable(std::shared_ptr<const double> values, std::size_t size)
      : values_(std::move(values)), size_(size) {
    const double* all = values_.get();
    const bool valid = Dispatch([=](auto /*lanes*/) SPARE_KERNEL {
      std::uint64_t faults = 0;
      for (std::size_t i = 0; i < size * size; ++i) faults |= all[i] >= 0 ? 0U : 1U;
      return faults == 0;
    });
    for (std::size_t i = 0; !valid && i < size * size; ++i)
      if (!(all[i] >= 0))
        Fail("Row ", i / size, ", column ", i % size, " has ", all[i],
             ", but a dissimilarity is a number of at least 0");
  }

  RealType Diss(std::size_t a, std::size_t b) const { return Row(Checked(a))[Checked(b)]; }

  Prepared PrepareDiss(const SampleList<std::size_t>& positions) const {
    const auto from = [*this](std::size_t a, std::size_t count) {
      constexpr std::size_t kPerCacheLine = 8;
      const double* row = Row(a);
      // Reads in any order would wait for memory one by one.
      if (count * kPerCacheLine >= size_)
        for (std::size_t b = 0; b < size_; b += kPerCacheLine) Prefetch(row + b);
      return [row](std::size_t b) { return row[b]; };
    };
    return PrepareKeys(positions, [this](std::size_t i) { return Checked(i); }, from, false);
  }

 private:
  const double* Row(std::size_t i) const { return values_.get() + i * size_; }

  std::size_t Checked(std::size_t position) const {
    if (position < size_) return position;
    throw std::out_of_range(Message("The matrix has no row ", position));
  }

  std::shared_ptr<const double> values_;
  std::size_t size_ = 0;
};

}  // namespace detail

/// A table of precomputed dissimilarities, which need not be symmetric. A sample is an id or a
/// position; an unknown one throws `std::out_of_range`. Copies share the table.
/// Models Dissimilarity.
class DissimilarityMatrix {
 public:
  using Positions = std::unordered_map<std::string, std::size_t>;

  const Table<double>& DissMatrix() const { return data_->table; }
  const Positions& HashMap() const { return data_->positions; }
  /// The ids in order.
  const std::vector<std::string>& Indices() const { return data_->ids; }

  /// `positions` names every row, or is empty.
  void SetMatrix(Table<double> table, Positions positions = {}) {
    const std::size_t size = table.rows;
    if (table.columns != size || table.values.size() != size * size)
      detail::Fail("A dissimilarity matrix must be square, not ", size, " by ", table.columns);
    const auto data = std::make_shared<Data>(Data{std::move(table), {}, {}});
    detail::SquareTable square({data, data->table.values.data()}, size);
    if (!positions.empty()) detail::RequireSameLength("The ids", positions.size(), size);
    std::vector<std::string> ids(positions.size());
    std::vector<bool> named(size);
    for (const auto& [id, position] : positions) {
      if (position >= size || named[position])
        detail::Fail("The id '", id, "' has no row of its own");
      named[position] = true;
      ids[position] = id;
    }
    data->positions = std::move(positions);
    data->ids = std::move(ids);
    data_ = data;
    square_ = std::move(square);
  }

  /// Reads a line of n ids and then n rows of n numbers, each row optionally led by its id.
  ///
  /// Blanks, tabs, commas and semicolons separate; ids may be quoted; `#` starts a comment.
  /// @throws SpareLogicError naming the line, and keeps the old contents.
  void LoadMatrix(std::istream& in) {
    std::size_t line = 0;
    const std::vector<std::string> ids = NextTokens(in, line);
    if (ids.empty()) detail::Fail("There is no line of ids");
    Positions positions;
    for (const std::string& id : ids)
      if (!positions.emplace(id, positions.size()).second)
        detail::Fail("Line ", line, ": the id '", id, "' appears twice");
    Table<double> table;
    table.rows = table.columns = ids.size();
    for (const std::string& id : ids) {
      const std::vector<std::string> tokens = NextTokens(in, line);
      const std::size_t skip = tokens.size() == ids.size() + 1 && tokens[0] == id ? 1 : 0;
      if (tokens.size() != ids.size() + skip)
        detail::Fail("Line ", line, ": expected ", ids.size(), " numbers, optionally led by '", id,
                     "', but found ", tokens.size(), " items");
      for (std::size_t i = skip; i < tokens.size(); ++i)
        table.values.push_back(Number(tokens[i], line));
      Checkpoint();
    }
    if (!NextTokens(in, line).empty()) detail::Fail("Line ", line, ": more rows than ids");
    SetMatrix(std::move(table), std::move(positions));
  }

  RealType Diss(const std::string& a, const std::string& b) const {
    return Diss(PositionOf(a), PositionOf(b));
  }
  RealType Diss(std::size_t a, std::size_t b) const { return square_.Diss(a, b); }

  auto Parameters() const { return std::make_tuple(data_.get()); }

  template <class T>
  Prepared PrepareDiss(const SampleList<T>& samples) const {
    return square_.PrepareDiss(samples.Map([&](const T& sample) { return PositionOf(sample); }));
  }

 private:
  struct Data {
    Table<double> table;
    Positions positions;
    std::vector<std::string> ids;
  };

  std::size_t PositionOf(const std::string& id) const {
    const auto found = data_->positions.find(id);
    if (found == data_->positions.end()) throw std::out_of_range("Unknown id '" + id + "'");
    return found->second;
  }
  static std::size_t PositionOf(std::size_t position) { return position; }

  /// The tokens of the next line that has any; none at the end.
  static std::vector<std::string> NextTokens(std::istream& in, std::size_t& line) {
    constexpr const char* kSeparators = " \t\r,;";
    std::vector<std::string> tokens;
    for (std::string text; tokens.empty() && std::getline(in, text);) {
      ++line;
      std::size_t at = text.find_first_not_of(kSeparators);
      while (at < text.size() && text[at] != '#') {
        const std::size_t quote = text[at] == '"' ? 1 : 0;
        const std::size_t end = text.find_first_of(quote != 0 ? "\"" : kSeparators, at + quote);
        if (end > at + quote) tokens.push_back(text.substr(at + quote, end - at - quote));
        at = text.find_first_not_of(kSeparators, std::min(end, text.size()) + quote);
      }
    }
    if (in.bad()) detail::Fail("The stream failed after line ", line);
    return tokens;
  }

  static double Number(const std::string& token, std::size_t line) {
    if (token == "inf" || token == "Inf") return kInfinity;
    thread_local std::istringstream text = [] {
      std::istringstream made;
      made.imbue(std::locale::classic());
      return made;
    }();
    text.clear();
    text.str(token);
    double value = 0;
    if (!(text >> value) || !text.eof() || value < 0)
      detail::Fail("Line ", line, ": '", token, "' is not a number of at least 0");
    return value;
  }

  std::shared_ptr<const Data> data_ = std::make_shared<const Data>();
  detail::SquareTable square_;
};

}  // namespace spare
