#include <cmath>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <system_error>
#include <vector>

#include "check.hpp"
#include "spare/core/random.hpp"
#include "spare/io/tu.hpp"
#include "spare/io/ucr.hpp"

namespace {

using namespace spare;
using Reals = std::vector<double>;

struct Folder {
  Folder() { std::filesystem::create_directory(path); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path Write(const std::string& name, const std::string& text) const {
    std::ofstream(path / name, std::ios::binary) << text;
    return path / name;
  }

  std::filesystem::path path = std::filesystem::temp_directory_path() /
                               detail::Message("spare-readers-", std::random_device()());
};

detail::TuFiles SmallSet() {
  return {{"a", {"T_A.txt", "1, 2\r\n2, 1\r\n4, 4\n3, 4\n4, 3\n1, 2\n"}},
          {"graph_indicator", {"T_graph_indicator.txt", "# graphs\n1\n1\n3\n3"}},
          {"graph_labels",
           {"T_graph_labels.txt",
            "\xEF\xBB\xBF"
            "1\n-1\n1\n"}},
          {"node_attributes", {"T_node_attributes.txt", "0.5, 1\n1.5, 2\n2.5, 3\n3.5, +4e0\n"}},
          {"edge_labels", {"T_edge_labels.txt", "7\n7\n9\n8\n8\n7\n"}}};
}

template <class Body>
std::string ErrorOf(const Body& body) {
  try {
    body();
  } catch (const SpareLogicError& error) {
    return error.what();
  }
  return "";
}

}  // namespace

TEST(ReadsATuFolder) {
  const Folder folder;
  CHECK_THROWS(ReadTu(folder.path));
  for (const auto& [role, file] : SmallSet()) folder.Write(file.name, file.text);
  const TuSet set = ReadTu(folder.path);
  CHECK(set.labels == std::vector<std::string>{"1", "-1", "1"});
  CHECK(set.samples[0].Size() == 1 && set.samples[1].Order() == 0);
  const TuGraph& last = set.samples[2];
  CHECK(!last.Directed() && last.Size() == 2 && last.HasEdge(1, 1) && last.HasEdge(1, 0));
  CHECK(TuAttributes()(last.VertexLabel(1)) == Reals{3.5, 4} && last.VertexLabel(1).codes.empty());
  CHECK(TuCodes()(last.EdgeLabel(1)) == Reals{8});

  folder.Write("T_edge_labels.txt", "7\n7\n9\n8\n5\n7\n");
  CHECK(ReadTu(folder.path).samples[0].Directed());
  folder.Write("T_edge_labels.txt", "7\n7\n9\n8\n8\n6\n");
  CHECK(ErrorOf([&] { ReadTu(folder.path); }).find("T_A.txt, line 6") != std::string::npos);
}

TEST(ReadsAUcrFile) {
  const Folder folder;
  for (const char* const text :
       {"a\t7\tNaN\tNaN\nb\t1\t?\t-2.5\n", "a,7\r\nb,1,nan,-2.5", "  a  7\n\n  b  1 NA -25e-1\n"}) {
    const UcrSet set = ReadUcr(folder.Write("s.tsv", text));
    CHECK(set.labels == std::vector<std::string>{"a", "b"} && set.samples[0] == Reals{7});
    CHECK(set.samples[1].size() == 3 && std::isnan(set.samples[1][1]) && set.samples[1][2] == -2.5);
  }
  const auto bad = folder.Write("s.tsv", "1\t2\n1\t1_0\n");
  CHECK(ErrorOf([&] { ReadUcr(bad); }).find("line 2: '1_0' is not a number") != std::string::npos);
  CHECK_THROWS(ReadUcr(folder.path / "absent.tsv"));
}

// The sanitizers watch this one.
TEST(DamagedTextIsReadOrRefused) {
  Random random(0);
  const std::vector<std::string> pieces{"",  "\n", ",", ";", "\t",    " ",           "\"",
                                        "#", "-",  "0", "5", "1e999", "99999999999", "\xC3"};
  const auto damage = [&](std::string& text) {
    const std::size_t at = random.Below(text.size() + 1), count = random.Below(3);
    text.replace(at, count, pieces[random.Below(pieces.size())]);
  };
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    detail::TuFiles files = SmallSet();
    for (auto& [role, file] : files)
      if (random.Chance(0.3)) damage(file.text);
    refused += !ErrorOf([&] {
                  const detail::TuArrays set = detail::ParseTu(files);
                  std::size_t edge = 0;
                  for (std::size_t g = 0; g < set.orders.size(); ++g)
                    for (std::size_t i = 0; i < set.sizes[g]; ++i, ++edge)
                      CHECK(set.edges.at(edge).from < set.orders[g] &&
                            set.edges.at(edge).to < set.orders[g]);
                }).empty();
    detail::TextFile series{"s", "1\t0.5\t2\n2\t1\tNaN\n"};
    damage(series.text);
    ErrorOf([&] {
      const detail::UcrArrays set = detail::ParseUcr(series);
      CHECK(set.offsets.back() == set.values.size() &&
            set.offsets.size() == set.classes.size() + 1);
    });
  }
  CHECK(refused > 100 && refused < 1000);
}
