#include "io/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

struct Record {
  std::vector<std::string> fields;
  std::size_t filled = 0;  ///< fields up to the last that is not empty
  std::size_t line = 0;
  std::string_view rest;
  std::size_t lines_read = 0;
  bool commented = false;
};

/// The first records that are not blank: any number of # lines, and a few dozen more.
std::vector<Record> sample_records(std::string_view text, Dialect dialect) {
  constexpr std::size_t wanted = 41;
  std::vector<Record> records;
  FieldReader reader(text, dialect);
  for (std::size_t plain = 0; plain < wanted && !reader.at_end();) {
    Record record;
    record.line = reader.lines_read() + 1;
    record.commented = reader.rest().starts_with('#') && plain == 0;
    record.fields = reader.record();
    record.filled = record.fields.size();
    while (record.filled > 0 && record.fields[record.filled - 1].empty()) --record.filled;
    if (record.filled == 0) continue;
    record.rest = reader.rest();
    record.lines_read = reader.lines_read();
    plain += record.commented ? 0 : 1;
    records.push_back(std::move(record));
  }
  return records;
}

struct Agreement {
  std::size_t width = 0;  ///< the most common; the greater of a tie
  std::size_t records = 0;
};

template <class Width>
Agreement common_width(std::span<const Record> records, const Width& width_of) {
  std::map<std::size_t, std::size_t> counts;
  for (const Record& record : records) counts[width_of(record)] += record.commented ? 0 : 1;
  Agreement best;
  for (const auto& [width, count] : counts) {
    if (count >= best.records) best = {.width = width, .records = count};
  }
  return best;
}

/// Tabs if they split the rows, and spaces only if nothing else does. Between the comma and the
/// semicolon, the one that gives more rows the same width.
char find_delimiter(std::string_view text, bool multiline) {
  const auto votes = [&](char delimiter) {
    const Agreement agreement =
        common_width(sample_records(text, {.delimiter = delimiter, .multiline = multiline}),
                     [](const Record& record) { return record.fields.size(); });
    return agreement.width > 1 ? agreement.records : 0;
  };
  if (votes('\t') > 0) return '\t';
  const std::size_t semicolons = votes(';');
  const std::size_t commas = votes(',');
  if (semicolons + commas == 0) return votes(' ') > 0 ? ' ' : '\t';
  return semicolons >= commas ? ';' : ',';
}

/// A title fills under half of the table's width. A # line is the header if no other is as wide.
std::size_t find_header(std::span<const Record> records) {
  const std::size_t width = common_width(records, [](const Record& r) { return r.filled; }).width;
  const auto is_wide = [&](const Record& r) {
    if (r.commented) return r.filled > 1 && r.filled == width;
    return r.filled > 1 && 2 * r.filled > width;
  };
  const auto wide_comments =
      std::ranges::count_if(records, [&](const Record& r) { return r.commented && is_wide(r); });
  const auto header = std::ranges::find_if(
      records, [&](const Record& r) { return is_wide(r) && (!r.commented || wide_comments == 1); });
  return header - records.begin();
}

/// R leaves out the name of the row names. A header that names them has lost another field.
bool lacks_corner(const Record& header, std::span<const Record> rows) {
  static constexpr std::array<std::string_view, 14> corners = {
      "",          "gene",   "genes", "gene_id", "geneid",      "id",     "id_ref",
      "gene_name", "symbol", "name",  "probe",   "hugo_symbol", "sample", "probe_id"};
  const Agreement body = common_width(rows, [](const Record& r) { return r.filled; });
  return body.width == header.filled + 1 &&
         std::ranges::find(corners, lowercase(header.fields[0])) == corners.end();
}

/// 1,234 may be a decimal or a thousand. It counts as a decimal only beside semicolons.
char find_decimal_mark(std::span<const Record> rows, char delimiter) {
  std::size_t points = 0;
  std::size_t commas = 0;
  for (const Record& row : rows) {
    for (const std::string_view cell : std::span(row.fields).subspan(1)) {
      if (cell.find('.') != std::string::npos && parse_number(cell)) ++points;
      const std::size_t comma = cell.find(',');
      if (comma == std::string::npos || !parse_number(cell, ',')) continue;
      const bool zero_leads = cell.starts_with("0,") || cell.starts_with("-0,");
      if (delimiter == ';' || cell.size() - comma != 4 || zero_leads) ++commas;
    }
  }
  return commas > points || (delimiter == ';' && points == 0) ? ',' : '.';
}

}  // namespace

std::string_view plain_text(std::string_view source, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format(
        "{} has zero bytes, so it is UTF-16 or not text at all. Save it as TSV or CSV in UTF-8",
        source));
  }
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) {
    text.remove_prefix(mark.size());
  }
  return text;
}

Layout find_layout(std::string_view source, std::string_view text, bool multiline) {
  text = plain_text(source, text);
  Dialect dialect{.delimiter = find_delimiter(text, multiline), .multiline = multiline};
  std::vector<Record> records = sample_records(text, dialect);
  if (records.empty()) throw InputError(fmt::format("{} is empty", source));
  const std::size_t position = find_header(records);
  if (position == records.size()) {
    throw InputError(fmt::format(
        "{} is not a table: no tab, comma, semicolon or space splits its lines into columns",
        source));
  }

  Record& header = records[position];
  const std::span<const Record> rows = std::span(records).subspan(position + 1);
  const bool short_header = lacks_corner(header, rows);
  header.fields.resize(header.filled);
  if (short_header) header.fields.emplace(header.fields.begin());
  dialect.decimal_mark = find_decimal_mark(rows, dialect.delimiter);
  return {.dialect = dialect,
          .header = std::move(header.fields),
          .header_line = header.line,
          .body = header.rest,
          .lines_before_body = header.lines_read};
}

std::string ragged_row(std::size_t fields, std::size_t columns) {
  return fmt::format("the row has {}, but the header has {}. Repair this ragged row{}",
                     counted(fields, "field"), grouped(columns),
                     fields < columns ? ", with NA for a missing value" : " or the header");
}

}  // namespace binet
