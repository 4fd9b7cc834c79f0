#pragma once

// The files of a TU set as flat arrays, from which C++ and Python each build their graphs.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "spare/engine/io/arcs.hpp"
#include "spare/engine/io/text.hpp"
#include "spare/graph/graph.hpp"

namespace spare::detail {

/// Rows of equally many numbers. A file that is not there has the width 0.
struct NumberRows {
  std::size_t width = 0;
  std::vector<double> values;

  const double* Row(std::size_t row) const { return values.data() + row * width; }
  bool Equal(std::size_t a, std::size_t b) const { return std::equal(Row(a), Row(a + 1), Row(b)); }
  void Keep(const std::vector<std::size_t>& rows) {
    std::vector<double> kept;
    kept.reserve(rows.size() * width);
    for (const std::size_t row : rows) kept.insert(kept.end(), Row(row), Row(row + 1));
    values.swap(kept);
  }
};

struct TuArrays {
  std::vector<std::size_t> orders, sizes;
  std::vector<Edge> edges;  ///< Graph after graph; the ends count within their graph.
  bool directed = false;
  NumberRows vertexLabels, vertexAttributes, edgeLabels, edgeAttributes;
  std::vector<std::string> classes;
};

/// By their roles: "a", "graph_indicator", "node_labels" and so on.
using TuFiles = std::map<std::string, TextFile>;

inline std::size_t LineOfRow(const TextFile& file, std::size_t row) {
  std::size_t found = 0, count = 0;
  ForEachRow(file.text, [&](std::size_t line, std::string_view /*row*/) {
    if (count++ == row) found = line;
  });
  return found;
}

/// With `width` 0, the first row sets it.
inline NumberRows ParseNumberRows(const TextFile& file, std::size_t width) {
  NumberRows rows{width, {}};
  ForEachRow(file.text, [&](std::size_t line, std::string_view row) {
    row = Trimmed(row);
    const char separator = SeparatorOf(row);
    std::size_t count = 0;
    for (; !row.empty(); ++count) {
      std::string_view cell = NextCell(row, separator);
      if (!cell.empty() && cell.back() == ',') cell.remove_suffix(1);  // before a tab that aligns
      rows.values.push_back(RealIn(cell, file, line));
      if (std::isnan(rows.values.back())) file.FailAt(line, "nan is not a number");
    }
    if (rows.width == 0) rows.width = count;
    if (count != rows.width || count == 0)
      file.FailAt(line, "expected ", rows.width, " numbers, not ", count);
  });
  return rows;
}

/// Turns numbers that count graphs or vertices from 1 into positions.
inline std::vector<std::uint32_t> Positions(const NumberRows& rows, const TextFile& file,
                                            std::size_t count, const char* what) {
  std::vector<std::uint32_t> positions(rows.values.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const double number = rows.values[i];
    if (number < 1 || number > static_cast<double>(count) || number != std::floor(number))
      file.FailAt(LineOfRow(file, i / rows.width), "there is no ", what, ' ', number,
                  "; they count from 1 to ", count);
    positions[i] = static_cast<std::uint32_t>(number - 1);
  }
  return positions;
}

inline NumberRows TuColumns(const TuFiles& files, const char* role, std::size_t count,
                            const char* what) {
  const auto file = files.find(role);
  if (file == files.end()) return {};
  NumberRows rows = ParseNumberRows(file->second, 0);
  const std::size_t found = rows.width == 0 ? 0 : rows.values.size() / rows.width;
  if (found != count) Fail(file->second.name, ": ", found, " rows for ", count, ' ', what);
  return rows;
}

/// Reads the classes, and returns each vertex's graph.
inline std::vector<std::uint32_t> TuOwners(const TuFiles& files, std::size_t graphs,
                                           TuArrays& set) {
  const TextFile& indicator = files.at("graph_indicator");
  const NumberRows numbers = ParseNumberRows(indicator, 1);
  const auto& values = numbers.values;
  if (values.empty() && graphs == 0) Fail(indicator.name, ": lists no vertices");
  if (values.size() >= std::numeric_limits<std::uint32_t>::max())
    Fail(indicator.name, ": too many vertices");
  const double last =
      graphs > 0 ? static_cast<double>(graphs) : *std::max_element(values.begin(), values.end());
  auto targets = files.find("graph_labels");
  if (targets == files.end()) targets = files.find("graph_attributes");
  if (targets != files.end()) {
    ForEachRow(targets->second.text, [&](std::size_t /*line*/, std::string_view row) {
      set.classes.emplace_back(Trimmed(row));
    });
    graphs = set.classes.size();
    if (static_cast<double>(graphs) != last)
      Fail(targets->second.name, ": ", graphs, " rows, but ", indicator.name, " ends at graph ",
           last);
  } else if (graphs == 0) {  // a number in a file reserves no more memory than the file takes
    graphs = static_cast<std::size_t>(std::clamp(last, 0.0, static_cast<double>(values.size())));
  }
  set.orders.resize(graphs);
  set.sizes.resize(graphs);
  return Positions(numbers, indicator, graphs, "graph");
}

/// The format cannot say that its last graphs are empty, nor that a set with every arc's reverse is
/// directed. A caller who knows gives the number of `graphs`, and `directed`.
inline TuArrays ParseTu(const TuFiles& files, std::size_t graphs = 0, bool directed = false) {
  for (const char* const role : {"A", "graph_indicator"})
    if (files.count(LowerCase(role)) == 0)
      Fail(files.empty() ? "" : files.begin()->second.name, ": its TU set has no file *_", role,
           ".txt");
  TuArrays set;
  const std::vector<std::uint32_t> owners = TuOwners(files, graphs, set);
  const TextFile& arcFile = files.at("a");
  const auto ends = Positions(ParseNumberRows(arcFile, 2), arcFile, owners.size(), "vertex");
  std::vector<Edge> arcs(ends.size() / 2);
  for (std::size_t a = 0; a < arcs.size(); ++a) {
    arcs[a] = {ends[2 * a], ends[2 * a + 1]};
    if (owners[arcs[a].from] != owners[arcs[a].to])
      arcFile.FailAt(LineOfRow(arcFile, a), "the edge joins vertices of two graphs");
  }
  set.vertexLabels = TuColumns(files, "node_labels", owners.size(), "nodes");
  set.vertexAttributes = TuColumns(files, "node_attributes", owners.size(), "nodes");
  set.edgeLabels = TuColumns(files, "edge_labels", arcs.size(), "edges");
  set.edgeAttributes = TuColumns(files, "edge_attributes", arcs.size(), "edges");

  const MergedArcs merged =
      MergeArcs(owners.size(), arcs, directed, [&](std::size_t a, std::size_t b) {
        return set.edgeLabels.Equal(a, b) && set.edgeAttributes.Equal(a, b);
      });
  if (merged.parallel)
    arcFile.FailAt(LineOfRow(arcFile, *merged.parallel),
                   "the edge appears twice, with different labels; parallel edges are not allowed");
  set.directed = merged.directed;

  const std::size_t count = set.orders.size();
  std::vector<std::uint32_t> local(owners.size());
  for (std::size_t v = 0; v < owners.size(); ++v)
    local[v] = static_cast<std::uint32_t>(set.orders[owners[v]]++);
  if (!std::is_sorted(owners.begin(), owners.end())) {
    const auto order = SortedByKey(owners.size(), count, [&](std::size_t v) { return owners[v]; });
    set.vertexLabels.Keep(order);
    set.vertexAttributes.Keep(order);
  }
  const auto ownerOf = [&](std::size_t edge) { return owners[arcs[merged.kept[edge]].from]; };
  std::vector<std::size_t> order = SortedByKey(merged.kept.size(), count, ownerOf);
  for (std::size_t& position : order) {
    ++set.sizes[ownerOf(position)];
    position = merged.kept[position];
    set.edges.push_back({local[arcs[position].from], local[arcs[position].to]});
  }
  set.edgeLabels.Keep(order);
  set.edgeAttributes.Keep(order);
  return set;
}

}  // namespace spare::detail
