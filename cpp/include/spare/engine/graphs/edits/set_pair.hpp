#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "spare/engine/graphs/edits/count_filter.hpp"
#include "spare/engine/graphs/edits/graph_matcher.hpp"

namespace spare::detail::ged {

/// A value that is made by the first thread that asks for it.
template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& Get(const Arguments&... arguments) const {
    const std::lock_guard lock(mutex_);
    if (!value_) value_.emplace(arguments...);
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

/// Two sets with the tables between them. Gains lie on a grid that suits a pair's dearest
/// insertion or deletion, so where those depend on the label there are tables for each grid.
class SetPair {
 public:
  /// Without `counts`, which are those of `columns`, there is no filter.
  SetPair(const EditRule& editRule, const EditGraphs& rows, const EditGraphs& columns,
          const Lazy<SetCounts>* counts)
      : rule(editRule), from(rows), to(columns), counts_(counts) {
    if (!rule.byLabel) tables_.try_emplace(0, rule, from, to, 0);
    for (const EditGraphs* set : {&from, &to})
      for (std::size_t g = 0; rule.byLabel && g < set->Graphs().size(); ++g) {
        const double dearest = set->Graphs()[g].dearestIndel;
        tables_.try_emplace(Grid(dearest, 0).Step(), rule, from, to, dearest);
      }
  }

  const EditTables& TablesFor(const EditGraph& g, const EditGraph& h) const {
    if (!rule.byLabel) return tables_.begin()->second;
    return tables_.at(Grid(std::max(g.dearestIndel, h.dearestIndel), 0).Step());
  }

  bool Filters() const { return counts_ != nullptr; }
  const SetCounts& ColumnCounts() const { return counts_->Get(to); }
  const CountFilter& Filter() const {
    return filter_.Get(tables_.begin()->second, from, ColumnCounts());
  }

  const EditRule& rule;
  const EditGraphs& from;
  const EditGraphs& to;

 private:
  std::map<double, EditTables> tables_;
  const Lazy<SetCounts>* counts_;
  Lazy<CountFilter> filter_;
};

/// One thread's matcher for the pair in hand.
class Matchers {
 public:
  explicit Matchers(const SetPair& sets) : sets_(sets) {}

  GraphMatcher& For(const EditGraph& g, const EditGraph& h) {
    if (tables_ != nullptr && !sets_.rule.byLabel) return *matcher_;
    const EditTables* tables = &sets_.TablesFor(g, h);
    if (std::exchange(tables_, tables) != tables) matcher_.emplace(*tables);
    return *matcher_;
  }

 private:
  const SetPair& sets_;
  const EditTables* tables_ = nullptr;
  std::optional<GraphMatcher> matcher_;
};

}  // namespace spare::detail::ged
