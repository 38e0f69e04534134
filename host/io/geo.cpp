#include "io/geo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "binet/error.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

std::string_view without_spaces(std::string_view text) {
  while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  while (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
  return text;
}

/// Facts as they come: in any order, and not every one for every sample.
class SampleFacts {
 public:
  explicit SampleFacts(const LineReader& lines) : lines_(lines) {}

  /// Names that differ in letter case are one column. A second value is joined to the first.
  void add(std::size_t sample, std::string_view name, std::string_view value) {
    const auto [entry, fresh] = positions_.emplace(lowercase(name), columns_.size());
    if (fresh) columns_.push_back({.name = std::string(name), .cells = {}});
    Clinical::Column& column = columns_[entry->second];
    if (name < column.name) column.name = name;
    if (is_missing(value)) return;
    samples_ = std::max(samples_, sample + 1);
    check_matrix_limits(lines_.name(), 0, samples_);
    check_table_cells(lines_.name(), samples_, columns_.size());
    bytes_ += value.size();
    if (bytes_ > max_text_bytes)
      lines_.fail(fmt::format("the facts about the samples are over the limit of {}",
                              megabytes(max_text_bytes)));
    if (column.cells.size() <= sample) column.cells.resize(sample + 1);
    std::string& cell = column.cells[sample];
    if (cell != value) cell.append(cell.empty() ? "" : ";").append(value);
  }

  Clinical table(std::vector<std::string> samples) && {
    if (samples_ > samples.size()) {
      throw InputError(fmt::format("{} describes {}, but names {}", lines_.name(),
                                   counted(samples_, "sample"), grouped(samples.size())));
    }
    check_table_cells(lines_.name(), samples.size(), columns_.size());
    for (Clinical::Column& column : columns_) column.cells.resize(samples.size());
    return {.samples = std::move(samples), .columns = std::move(columns_)};
  }

 private:
  const LineReader& lines_;
  std::map<std::string, std::size_t> positions_;
  std::vector<Clinical::Column> columns_;
  std::size_t samples_ = 0;
  std::size_t bytes_ = 0;
};

/// Everything above the table of a series matrix or a GDS.
class GeoHead {
 public:
  explicit GeoHead(LineReader& lines) : lines_(lines), facts_(lines) {
    while (const std::optional<std::string_view> line = lines.next()) {
      if (starts_with_key(*line, "!series_matrix_table_begin")) return;
      series_ = series_ && !line->starts_with('^');
      if (starts_with_key(*line, "!dataset_table_begin")) return;
      if (series_) {
        read_series_line(*line);
      } else {
        read_soft_line(*line);
      }
    }
    lines.fail(
        "the GEO file ends before its table begins. If it is cut off, download it again; for a "
        "series, take the series matrix");
  }

  [[nodiscard]] bool is_series() const { return series_; }

  /// The head describes the table's `columns`, unless it names its samples itself.
  Clinical table(const std::vector<std::string>& columns = {}) && {
    if (samples_.empty()) samples_ = columns;
    std::vector<std::string> sorted = samples_;
    std::ranges::sort(sorted);
    if (const auto twin = std::ranges::adjacent_find(sorted); twin != sorted.end())
      throw InputError(fmt::format("{}: two samples are named {}", lines_.name(), shown(*twin)));
    return std::move(facts_).table(std::move(samples_));
  }

 private:
  /// !Sample_title, and a cell for each sample.
  void read_series_line(std::string_view line) {
    constexpr std::string_view prefix = "!sample_";
    if (!starts_with_key(line, prefix)) return;
    std::vector<std::string> fields =
        FieldReader(line, {.delimiter = delimiter_after_key(line)}).record();
    const std::string key = lowercase(fields[0]).substr(std::min(fields[0].size(), prefix.size()));
    while (fields.size() > 1 && fields.back().empty()) fields.pop_back();
    const std::span<const std::string> cells = std::span(fields).subspan(1);
    if (key == "geo_accession") {
      samples_.assign(cells.begin(), cells.end());
    } else if (key.starts_with("characteristics")) {
      read_characteristics(key, cells);
    } else if (key == "title" || key == "description" || key.starts_with("source_name")) {
      for (std::size_t i = 0; i < cells.size(); ++i) facts_.add(i, key, cells[i]);
    }
  }

  /// A line is no column: where one sample lacks a tag, its later ones move up.
  void read_characteristics(const std::string& key, std::span<const std::string> cells) {
    const std::size_t earlier = characteristics_[key]++;
    const std::string untagged = earlier == 0 ? key : fmt::format("{}.{}", key, earlier);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string_view cell = cells[i];
      const std::size_t colon = cell.find(':');
      std::string tag(without_spaces(cell.substr(0, colon)));
      if (colon == std::string_view::npos || tag.empty()) {
        if (!cell.empty()) facts_.add(i, untagged, cell);
        continue;
      }
      const bool taken = lowercase(tag) == "title" || lowercase(tag) == "description";
      if (taken || key.ends_with("_ch2")) tag += key.substr(key.size() - 4);
      facts_.add(i, tag, without_spaces(cell.substr(colon + 1)));
    }
  }

  /// A GDS groups its samples into subsets, each with a type and a description.
  void read_soft_line(std::string_view line) {
    const std::size_t equals = std::min(line.size(), line.find('='));
    const std::string_view name = without_spaces(line.substr(0, equals));
    const std::string key = lowercase(name);
    const std::string_view value = without_spaces(line.substr(std::min(line.size(), equals + 1)));
    if (key == "^annotation" || key == "^platform" || key == "^sample" || key == "^series") {
      lines_.fail(
          "this GEO file describes a platform or a family, and holds no matrix. Take the series "
          "matrix, and give this one as --annotation");
    }
    if (key.starts_with('^')) subset_ = {};
    if (key == "!subset_type") subset_.type = value;
    if (key == "!subset_description") subset_.description = value;
    if (key == "!subset_sample_id") subset_.members = value;
    if (!subset_.type.empty() && !subset_.description.empty() && !subset_.members.empty()) {
      for (const std::string& id :
           FieldReader(std::exchange(subset_.members, {}), {.delimiter = ','}).record())
        facts_.add(position_of(id), subset_.type, subset_.description);
    }
    if (key.starts_with("#gsm")) read_column_line(position_of(name.substr(1)), value);
  }

  /// Value for GSM1: its title; src: its source
  void read_column_line(std::size_t sample, std::string_view text) {
    constexpr std::string_view source_mark = "; src:";
    if (text.starts_with("Value for")) text.remove_prefix(text.find(':') + 1);
    const std::size_t source = text.find(source_mark);
    facts_.add(sample, "title", without_spaces(text.substr(0, source)));
    if (source != std::string_view::npos)
      facts_.add(sample, "source_name_ch1",
                 without_spaces(text.substr(source + source_mark.size())));
  }

  std::size_t position_of(std::string_view sample) {
    const auto [entry, fresh] = positions_.emplace(sample, samples_.size());
    if (fresh) samples_.emplace_back(sample);
    return entry->second;
  }

  struct Subset {
    std::string type;
    std::string description;
    std::string members;
  };

  LineReader& lines_;
  SampleFacts facts_;
  bool series_ = true;
  std::vector<std::string> samples_;
  std::map<std::string, std::size_t> positions_;
  std::map<std::string, std::size_t> characteristics_;  ///< lines so far, by channel
  Subset subset_;
};

std::vector<std::string> geo_header(std::string_view line, Dialect dialect) {
  std::vector<std::string> header = FieldReader(line, dialect).record();
  while (header.size() > 1 && header.back().empty()) header.pop_back();
  return header;
}

/// A GDS has each row's gene after its id, and its full form a platform's columns after the
/// samples.
std::vector<ColumnRole> geo_roles(const std::vector<std::string>& header, bool series) {
  std::vector<ColumnRole> roles = {ColumnRole::id};
  for (const std::string& name : std::span(header).subspan(1)) {
    const std::string lower = lowercase(name);
    if (series || lower.starts_with("gsm")) {
      roles.push_back(ColumnRole::value);
    } else {
      roles.push_back(roles.size() == 1 && lower == "identifier" ? ColumnRole::gene
                                                                 : ColumnRole::skipped);
    }
  }
  return roles;
}

}  // namespace

bool is_geo(std::string_view start) {
  start = first_words(start);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"!series_", "!sample_", "^database", "^dataset",
                                              "^series", "^platform", "^annotation", "^sample"},
      [&](std::string_view key) { return starts_with_key(start, key); });
}

Expression read_geo_matrix(LineReader& lines, MatrixAllowance& allowance, Progress& progress) {
  GeoHead head(lines);
  MatrixTable table;
  table.end_mark = head.is_series() ? "!series_matrix_table_end" : "!dataset_table_end";
  const std::optional<std::string_view> names = lines.next();
  if (!names) lines.fail("the GEO file is cut off where its table begins. Download it again");
  Expression matrix;
  if (!starts_with_key(*names, table.end_mark)) {
    table.dialect.delimiter = delimiter_after_key(*names);
    table.header = geo_header(*names, table.dialect);
    table.header_line = lines.lines_read();
    table.roles = geo_roles(table.header, head.is_series());
    table.dialect.decimal_mark = find_decimal_mark(lines.ahead(), table.dialect);
    matrix = read_table_rows(lines, table, allowance, progress);
  }
  if (matrix.rows.empty()) {
    throw InputError(fmt::format(
        "{} has an empty table. GEO keeps the values of sequencing series in supplementary files: "
        "take the matrix from there, and give this file as --clinical",
        lines.name()));
  }
  matrix.clinical = std::move(head).table(matrix.samples);
  return matrix;
}

Clinical read_geo_samples(LineReader& lines) { return GeoHead(lines).table(); }

Layout find_geo_table(std::string_view source, std::string_view text) {
  text = plain_text(source, text);
  const auto marks = [](std::string_view line, std::string_view edge) {
    return starts_with_key(line, fmt::format("!platform_table_{}", edge)) ||
           starts_with_key(line, fmt::format("!dataset_table_{}", edge));
  };
  const auto skip_to = [&](std::string_view edge, std::size_t& lines) {
    while (!text.empty()) {
      const std::string_view line = take_line(text);
      check_line_count(source, ++lines);
      if (line.substr(0, 2).find('!') != std::string_view::npos && marks(line, edge))
        return line.data();
    }
    return static_cast<const char*>(nullptr);
  };
  Layout layout;
  std::size_t lines = 0;
  if (skip_to("begin", lines) == nullptr)
    throw InputError(
        fmt::format("{} has no table of a platform. Take GEO's .annot or GPL SOFT file", source));
  const std::string_view names = take_line(text);
  layout.dialect.delimiter = delimiter_after_key(names);
  layout.header = geo_header(names, layout.dialect);
  layout.header_line = layout.lines_before_body = ++lines;
  if (layout.header.size() < 2)
    throw InputError(fmt::format("{}, line {}: the table has no two columns", source, lines));
  const char* begin = text.data();
  const char* end = skip_to("end", lines);
  if (end == nullptr)
    throw InputError(fmt::format(
        "{} is cut off: it ends on line {}, within its table. Download it again", source, lines));
  layout.body = {begin, end};
  if (skip_to("begin", lines) != nullptr)
    throw InputError(fmt::format(
        "{}, line {}: a second platform begins. Take the GPL file of the one that the matrix has",
        source, lines));
  return layout;
}

}  // namespace binet
