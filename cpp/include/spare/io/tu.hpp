#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "spare/core/errors.hpp"
#include "spare/core/types.hpp"
#include "spare/engine/io/tu_arrays.hpp"
#include "spare/graph/graph.hpp"

namespace spare {

/// A vertex's or an edge's row of the labels file, and of the attributes file. Either is empty if
/// the set has no such file.
struct TuLabel {
  std::vector<RealType> codes;
  std::vector<RealType> attributes;
};

/// Keys that pick one part of a `TuLabel` for a graph kernel.
struct TuCodes {
  const std::vector<RealType>& operator()(const TuLabel& label) const { return label.codes; }
};
struct TuAttributes {
  const std::vector<RealType>& operator()(const TuLabel& label) const { return label.attributes; }
};

using TuGraph = Graph<TuLabel, TuLabel>;

struct TuSet {
  std::vector<TuGraph> samples;
  std::vector<std::string> labels;  ///< The graph labels, or else the graph attributes, or none.
};

namespace detail {

inline TuFiles LoadTuFiles(const std::filesystem::path& folder) {
  TuFiles files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = LowerCase(entry.path().filename().string());
    for (const char* const role :
         {"a", "graph_indicator", "graph_labels", "graph_attributes", "node_labels",
          "node_attributes", "edge_labels", "edge_attributes"}) {
      const std::string end = Message('_', role, ".txt");
      if (name[0] == '.' || name.size() < end.size() ||
          name.substr(name.size() - end.size()) != end)
        continue;
      if (!files.emplace(role, LoadText(entry.path())).second)
        Fail(folder.string(), ": holds several TU sets; give the folder of one");
    }
  }
  if (files.empty()) Fail(folder.string(), ": ", error ? error.message() : "holds no TU set");
  return files;
}

inline TuLabel TuLabelAt(const NumberRows& codes, const NumberRows& attributes, std::size_t row) {
  return {{codes.Row(row), codes.Row(row + 1)}, {attributes.Row(row), attributes.Row(row + 1)}};
}

}  // namespace detail

/// Reads a folder in the text format of the TU Dortmund collection (Morris and others, 2020).
///
/// Identical repeats of an arc are one arc. The graphs are undirected if every arc has a reverse
/// with the same label.
/// @throws SpareLogicError with the file, the line and the cause.
inline TuSet ReadTu(const std::filesystem::path& folder) {
  detail::TuArrays arrays = detail::ParseTu(detail::LoadTuFiles(folder));
  TuSet set{{}, std::move(arrays.classes)};
  std::size_t vertex = 0, edge = 0;
  for (std::size_t g = 0; g < arrays.orders.size(); ++g) {
    TuGraph& graph =
        set.samples.emplace_back(arrays.directed ? Direction::kDirected : Direction::kUndirected);
    for (; graph.Order() < arrays.orders[g]; ++vertex)
      graph.AddVertex(detail::TuLabelAt(arrays.vertexLabels, arrays.vertexAttributes, vertex));
    for (; graph.Size() < arrays.sizes[g]; ++edge)
      graph.AddEdge(arrays.edges[edge].from, arrays.edges[edge].to,
                    detail::TuLabelAt(arrays.edgeLabels, arrays.edgeAttributes, edge));
  }
  return set;
}

}  // namespace spare
