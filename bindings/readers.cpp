// Python reads the bytes, from a folder or an archive and in any encoding, and passes the text.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "module.hpp"
#include "spare/engine/io/arcs.hpp"
#include "spare/engine/io/tu_arrays.hpp"
#include "spare/engine/io/ucr_arrays.hpp"

namespace spare::bindings {
namespace {

py::object NumberRowsToArray(const detail::NumberRows& rows) {
  const std::size_t count = rows.width == 0 ? 0 : rows.values.size() / rows.width;
  return ToArray<double>(rows.values).attr("reshape")(count, rows.width);
}

/// `texts` maps each file's role to its name and its text.
py::tuple ParseTuTexts(const py::dict& texts, std::size_t graphs, bool directed) {
  detail::TuFiles files;
  for (const auto& [role, file] : texts) {
    auto [name, text] = file.cast<std::pair<std::string, std::string>>();
    files[role.cast<std::string>()] = {std::move(name), std::move(text)};
  }
  const detail::TuArrays set = detail::ParseTu(files, graphs, directed);
  std::vector<std::uint32_t> ends;
  for (const Edge edge : set.edges) ends.insert(ends.end(), {edge.from, edge.to});
  return py::make_tuple(ToArray<std::int64_t>(set.orders), ToArray<std::int64_t>(set.sizes),
                        ToArray<std::uint32_t>(ends), set.directed, set.classes,
                        NumberRowsToArray(set.vertexLabels),
                        NumberRowsToArray(set.vertexAttributes), NumberRowsToArray(set.edgeLabels),
                        NumberRowsToArray(set.edgeAttributes));
}

py::tuple ParseUcrText(std::string name, std::string text, char separator) {
  const auto set = detail::ParseUcr({std::move(name), std::move(text)}, separator);
  return py::make_tuple(ToArray<double>(set.values), ToArray<std::int64_t>(set.offsets),
                        set.classes, ToArray<std::int64_t>(set.lines));
}

/// Arcs have equal labels where their rows of `codes` are equal.
py::tuple MergeListedArcs(std::size_t vertices, const Array<std::int64_t>& ends,
                          const Array<double>& codes, bool directed) {
  std::vector<Edge> arcs(static_cast<std::size_t>(ends.size()) / 2);
  const std::int64_t* const flat = ends.data();
  for (std::size_t a = 0; a < arcs.size(); ++a) {
    arcs[a] = {static_cast<std::uint32_t>(flat[2 * a]),
               static_cast<std::uint32_t>(flat[2 * a + 1])};
    if (std::max(arcs[a].from, arcs[a].to) >= vertices)
      detail::Fail("Arc ", a, " has no such vertex");
  }
  const auto width = static_cast<std::size_t>(codes.shape(1));
  detail::RequireSameLength("Arcs and their labels", arcs.size(), RowCount(codes, width));
  const double* const rows = codes.data();
  const auto merged =
      detail::MergeArcs(vertices, arcs, directed, [&](std::size_t a, std::size_t b) {
        return std::equal(rows + a * width, rows + (a + 1) * width, rows + b * width);
      });
  return py::make_tuple(ToArray<std::int64_t>(merged.kept), merged.directed, merged.parallel);
}

const Family kReadersFamily([](py::module_& module) {
  module.def("parse_tu", &ParseTuTexts);
  module.def("parse_ucr", &ParseUcrText);
  module.def("merge_arcs", &MergeListedArcs);
});

}  // namespace
}  // namespace spare::bindings
