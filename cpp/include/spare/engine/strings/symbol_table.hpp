#pragma once

// Costs or scores for pairs of symbols, and their layout for kernels that fill a table of numbers.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "spare/engine/strings/packed_strings.hpp"

namespace spare::detail {

/// Values for some ordered pairs of integer symbols.
class SymbolTable {
 public:
  bool Empty() const { return values_.empty(); }
  const auto& Entries() const { return values_; }
  void Set(std::int64_t a, std::int64_t b, double value) { values_[{a, b}] = value; }

  double Of(std::int64_t a, std::int64_t b, double otherwise) const {
    const auto found = values_.find({a, b});
    return found != values_.end() ? found->second : otherwise;
  }

  template <class A, class B>
  double OfSymbols([[maybe_unused]] const A& a, [[maybe_unused]] const B& b,
                   double otherwise) const {
    if (Empty()) return otherwise;
    if constexpr (kIsIntegerSymbol<A> && kIsIntegerSymbol<B>) {
      return Of(SymbolKey(a), SymbolKey(b), otherwise);
    } else {
      FailOnSymbols();
    }
  }

  double OfCodes(const JointAlphabet& alphabet, Code a, Code b, double otherwise) const {
    if (Empty()) return otherwise;
    if (alphabet.keys.empty()) FailOnSymbols();
    return Of(alphabet.keys[a], alphabet.keys[b], otherwise);
  }

  /// Given the values of unlisted pairs of different symbols.
  bool Symmetric(double otherwise) const {
    return std::all_of(values_.begin(), values_.end(), [&](const auto& entry) {
      return Of(entry.first.second, entry.first.first, otherwise) == entry.second;
    });
  }

  auto Parameters() const {
    std::vector<std::tuple<std::int64_t, std::int64_t, double>> listed;
    listed.reserve(values_.size());
    for (const auto& [pair, value] : values_) listed.emplace_back(pair.first, pair.second, value);
    return listed;
  }

 private:
  [[noreturn]] static void FailOnSymbols() {
    Fail("A table of substitutions needs characters or integers as symbols");
  }

  std::map<std::pair<std::int64_t, std::int64_t>, double> values_;
};

/// For each symbol of the rows, its values against every position of a group of columns, with a
/// column in each lane. A profile is built on first use.
template <class T>
class Profiles {
 public:
  using Value = std::function<double(Code, Code)>;

  /// Positions past the end of a column get `padding`.
  Profiles(const ColumnGroup& group, std::size_t width, std::size_t alphabet, Value value,
           T padding)
      : value_(std::move(value)), places_(group.longest * width + 1), built_(alphabet) {
    std::vector<Code> placeOf(alphabet);
    for (std::size_t lane = 0; lane < group.texts.size(); ++lane) {
      for (std::size_t j = 0; j < group.texts[lane].size(); ++j) {
        Code& place = placeOf[group.texts[lane][j]];
        if (place == 0) {
          symbols_.push_back(group.texts[lane][j]);
          place = static_cast<Code>(symbols_.size());
        }
        places_[j * width + lane] = place;
      }
    }
    values_.assign(symbols_.size() + 1, padding);
  }

  /// Earlier results stay valid until `Trim`.
  const T* Of(Code symbol) {
    if (built_[symbol].data() == nullptr) Build(symbol);
    return built_[symbol].data();
  }

  /// Drops all profiles if they take too much memory.
  void Trim() {
    if (bytes_ <= kMostBytes) return;
    built_ = std::vector<Scratch<T>>(built_.size());
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t kMostBytes = std::size_t{1} << 27U;

  void Build(Code symbol) {
    for (std::size_t i = 0; i < symbols_.size(); ++i)
      values_[i + 1] = static_cast<T>(value_(symbol, symbols_[i]));
    T* profile = built_[symbol].Reserve(places_.size());
    for (const Code place : places_) *profile++ = values_[place];
    bytes_ += places_.size() * sizeof(T);
  }

  Value value_;
  std::vector<Code> symbols_;  ///< Those of the columns.
  std::vector<Code> places_;   ///< For each position and lane, its entry of `values_`.
  std::vector<T> values_;      ///< The padding, then one row symbol's value for each of `symbols_`.
  std::vector<Scratch<T>> built_;
  std::size_t bytes_ = 0;
};

}  // namespace spare::detail
