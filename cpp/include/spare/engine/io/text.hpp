#pragma once

// Lines, cells and numbers of the text formats.

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "spare/core/errors.hpp"

namespace spare::detail {

/// UTF-8 text, and what messages call it.
struct TextFile {
  std::string name;
  std::string text;

  template <class... Parts>
  [[noreturn]] void FailAt(std::size_t line, const Parts&... parts) const {
    Fail(name, ", line ", line, ": ", parts...);
  }
};

inline TextFile LoadText(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) Fail(path.string(), ": ", error.message());
  TextFile file{path.string(), std::string(size, '\0')};
  if (!std::ifstream(path, std::ios::binary)
           .read(file.text.data(), static_cast<std::streamsize>(size)))
    Fail(file.name, ": cannot be read");
  if (file.text.rfind("\xEF\xBB\xBF", 0) == 0) file.text.erase(0, 3);
  return file;
}

inline bool IsBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// Without blanks and quotes at either end.
inline std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && (IsBlank(text.front()) || text.front() == '"')) text.remove_prefix(1);
  while (!text.empty() && (IsBlank(text.back()) || text.back() == '"')) text.remove_suffix(1);
  return text;
}

inline std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

/// The start of a cell in quotes, cut between two characters.
inline std::string Quoted(std::string_view cell) {
  std::size_t size = std::min<std::size_t>(cell.size(), 40);
  while (size < cell.size() && (static_cast<unsigned char>(cell[size]) & 0xC0U) == 0x80U) ++size;
  return Message('\'', cell.substr(0, size), '\'');
}

/// A spreadsheet's #DIV/0!, #NAME? or #N/A is no comment.
inline bool IsComment(std::string_view line) {
  if (line[0] != '#') return line[0] == '%';
  const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
  const bool marked = end > 1 && end < line.size() && (line[end] == '!' || line[end] == '?');
  return !marked && line.substr(0, end) != "#N/A";
}

/// Calls `visit(number, line)` for each line that is no comment and has more than separators.
template <class Visit>
void ForEachRow(std::string_view text, const Visit& visit) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    while (!line.empty() && line.front() == ' ') line.remove_prefix(1);
    while (!line.empty() && (IsBlank(line.back()) || line.back() == ',' || line.back() == ';'))
      line.remove_suffix(1);
    if (!line.empty() && !IsComment(line)) visit(number, line);
  }
}

/// The first of a semicolon, a tab and a comma that a line has, or else a blank.
inline char SeparatorOf(std::string_view line) {
  char separator = ' ';
  for (const char c : line) {
    if (c == ';') return c;
    if (c == '\t' || (c == ',' && separator == ' ')) separator = c;
  }
  return separator;
}

/// Removes the first cell from a line, and returns it. A run of blanks is one separator.
inline std::string_view NextCell(std::string_view& line, char separator) {
  std::size_t end = 0;
  while (end < line.size() && line[end] != separator) ++end;
  const std::string_view cell = Trimmed(line.substr(0, end));
  line.remove_prefix(std::min(end + 1, line.size()));
  while (!line.empty() && line.front() == ' ') line.remove_prefix(1);
  return cell;
}

/// Reads a whole cell as a number, in any locale.
inline bool ParseReal(std::string_view cell, double& value) {
  if (cell.size() > 1 && cell[0] == '+' && cell[1] != '-') cell.remove_prefix(1);
#ifdef __cpp_lib_to_chars
  const char* const first = cell.data();
  const auto [end, error] = std::from_chars(first, first + cell.size(), value);
  if (error != std::errc::result_out_of_range)
    return error == std::errc() && end == first + cell.size();
#endif
  std::istringstream stream{std::string(cell)};
  stream.imbue(std::locale::classic());
  return (stream >> value) && stream.eof();
}

/// Reads a finite number, or NaN for a cell that stands for a missing one.
inline double RealIn(std::string_view cell, const TextFile& file, std::size_t line) {
  double value = 0;
  if (ParseReal(cell, value)) {
    if (std::isinf(value)) file.FailAt(line, Quoted(cell), " is infinite");
    return value;
  }
  const std::string word = LowerCase(cell);
  for (const char* const gap : {"", "?", "na", "n/a", "#n/a", "nan", "null", "none"})
    if (word == gap) return std::numeric_limits<double>::quiet_NaN();
  file.FailAt(line, Quoted(cell), " is not a number");
}

}  // namespace spare::detail
