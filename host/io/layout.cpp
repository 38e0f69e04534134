#include "io/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"
#include "prepare/clinical.hpp"

namespace binet {
namespace {

std::string_view without_bom(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

bool is_any_number(std::string_view cell) { return parse_number(cell) || parse_number(cell, ','); }

struct Record {
  std::vector<std::string> fields;
  std::size_t filled = 0;  ///< fields up to the last that is not empty
  std::size_t line = 0;
  std::string_view rest;
  std::size_t lines_read = 0;
  bool commented = false;
  bool blank_follows = false;
};

constexpr std::size_t sampled_records = 41;
constexpr std::size_t sampled_bytes = std::size_t{4} << 20;

/// The first records that are not blank: any number of # lines, and a few dozen more.
std::vector<Record> sample_records(std::string_view text, Dialect dialect) {
  std::vector<Record> records;
  FieldReader reader(text, dialect);
  for (std::size_t plain = 0; plain < sampled_records && !reader.at_end();) {
    const bool enough = records.size() > 1 && text.size() - reader.rest().size() > sampled_bytes;
    if (enough || reader.lines_read() > max_lines) break;
    if (reader.at_blank_record()) {
      reader.skip_line();
      if (!records.empty()) records.back().blank_follows = true;
      continue;
    }
    Record record;
    record.line = reader.lines_read() + 1;
    record.fields = reader.record();
    record.commented = record.fields[0].starts_with('#') && plain == 0;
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

/// Details of an export, such as "Date:,2020-01-31", are narrower than the line that follows the
/// blank one below them. Returns how many records they are.
std::size_t count_preamble(std::span<const Record> records, std::size_t width) {
  std::size_t widest = 0;
  for (std::size_t i = 0; i + 1 < records.size() && widest < width; ++i) {
    widest = std::max(widest, records[i].filled);
    const Record& next = records[i + 1];

    if (records[i].blank_follows && widest < width && next.filled >= width &&
        std::ranges::none_of(next.fields, is_any_number))
      return i + 1;
  }
  return 0;
}

/// A title with separators in it, or a row of group names, is given away by the line below it:
/// distinct names, of which the first is one for ids.
bool tops_header(const Record& record, const Record& below, std::size_t width) {
  const bool named = !record.fields[0].empty() && names_ids(record.fields[0]);
  const bool unnamed_below = below.fields[0].empty() && record.filled >= width;
  if (named || unnamed_below || below.filled != width || !names_ids(below.fields[0])) return false;
  const std::set<std::string_view> names(below.fields.begin() + 1, below.fields.begin() + width);
  return names.size() + 1 == width && std::ranges::none_of(names, [](std::string_view name) {
           return is_missing(name) || is_any_number(name);
         });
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
      records.subspan(count_preamble(records, width)),
      [&](const Record& r) { return is_wide(r) && (!r.commented || wide_comments == 1); });
  const bool titled = records.end() - header > 2 && tops_header(header[0], header[1], width);
  return (header - records.begin()) + (titled ? 1 : 0);
}

/// R leaves out the name of the row names. A header that begins by naming ids has lost another
/// field instead, unless those ids are in the second column: as text, or beside row numbers.
bool lacks_corner(const Record& header, std::span<const Record> rows) {
  const Agreement body = common_width(rows, [](const Record& r) { return r.filled; });
  if (body.width != header.filled + 1) return false;
  if (!names_ids(header.fields[0])) return true;
  const auto ids_are_second = [&](const Record& row) {
    const std::string_view cell = row.filled > 1 ? row.fields[1] : std::string_view();
    const bool numbered = row.fields[0] == std::to_string(&row - rows.data() + 1);

    return !is_missing(cell) && (!is_any_number(cell) ||
                                 (numbered && cell.find_first_of(".,") == std::string_view::npos));
  };
  return !header.fields[0].empty() &&
         2 * std::ranges::count_if(rows, ids_are_second) > std::ssize(rows);
}

}  // namespace

std::string_view plain_text(std::string_view source, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(
        fmt::format("{} has zero bytes, so it is UTF-16 or not text at all: a workbook, a zip "
                    "archive or R data, say. Save it as TSV or CSV in UTF-8",
                    source));
  }
  return without_bom(text);
}

std::string_view first_words(std::string_view text) {
  text = without_bom(text);
  return text.substr(std::min(text.size(), text.find_first_not_of(" \t,;\r\n")));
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
  if (header.fields.size() > max_fields) {
    throw InputError(
        fmt::format("{}, line {}: more columns than the limits of {} samples and {} rows", source,
                    header.line, grouped(max_samples), grouped(max_rows)));
  }
  dialect.decimal_mark = find_decimal_mark(header.rest, dialect);
  return {.dialect = dialect,
          .header = std::move(header.fields),
          .header_line = header.line,
          .body = header.rest,
          .lines_before_body = header.lines_read};
}

bool names_ids(std::string_view name) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"gene", "genes", "geneid", "id", "idref", "genename", "symbol", "genesymbol", "name",
       "probe", "probeid", "probeset", "probesetid", "hugosymbol", "ensemblid", "ensemblgeneid",
       "sample", "sampleid"});
  return name.empty() || std::ranges::find(names, plain_name(name)) != names.end();
}

bool names_summary(std::string_view name) {
  static constexpr auto names =
      std::to_array<std::string_view>({"total", "grand total", "sum", "mean", "average"});
  return std::ranges::find(names, lowercase(name)) != names.end();
}

char delimiter_after_key(std::string_view line) {
  const std::size_t at = line.find_first_of("\t,;");
  return at == std::string_view::npos ? '\t' : line[at];
}

void DecimalMarks::count(std::string_view cell) {
  if (cell.find('.') != std::string::npos && parse_number(cell)) ++points_;
  const std::size_t comma = cell.find(',');
  if (comma == std::string::npos || !parse_number(cell, ',')) return;
  const std::size_t digits = comma - (cell.starts_with('-') ? 1 : 0);
  const bool zero_leads = cell.starts_with("0,") || cell.starts_with("-0,");
  if (delimiter_ == ';' || cell.size() - comma != 4 || digits > 3 || zero_leads) ++commas_;
}

void ThousandsCheck::count(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  if (ruled_out_ || !parse_number(cell, mark_)) return;
  ++numbers_;
  const std::size_t digits = std::min(cell.size(), cell.find(mark_));
  const bool marked = digits < cell.size();
  hundreds_ += !marked && digits == 3 ? 1 : 0;
  ruled_out_ |=
      digits > 3 || (marked && (cell.size() != digits + 4 || digits == 0 || cell[0] == '0'));
  if (marked && example_.empty()) example_ = cell;
}

std::optional<std::string> ThousandsCheck::doubt() const {
  if (ruled_out_ || example_.empty() || hundreds_ < 2 || 10 * hundreds_ < numbers_)
    return std::nullopt;
  return fmt::format(
      "{} may be a decimal or a thousand, since the other numbers are whole or look like it. Save "
      "the file with no thousands separators",
      shown(example_));
}

char find_decimal_mark(std::string_view rows, Dialect dialect, std::size_t text_columns) {
  DecimalMarks marks(dialect.delimiter);
  // Far enough to get past the unexpressed genes with which a sorted table may begin.
  FieldReader reader(rows.substr(0, std::size_t{256} << 10), dialect);
  for (std::size_t column = 0; !reader.at_end(); column = reader.record_ended() ? 0 : column + 1) {
    const std::string_view cell = reader.field();
    const bool cut = reader.at_end() && reader.rest().data() != rows.data() + rows.size();
    if (column >= text_columns && !cut) marks.count(cell);
  }
  return marks.mark();
}

void check_table_cells(std::string_view source, std::size_t rows, std::size_t columns) {
  if (rows * columns <= max_table_cells) return;
  throw InputError(fmt::format("{} has more clinical cells than the limit of {}", source,
                               grouped(max_table_cells)));
}

std::string ragged_row(std::size_t fields, std::size_t columns) {
  return fmt::format("the row has {}, but the header has {}. Repair this ragged row{}",
                     counted(fields, "field"), grouped(columns),
                     fields < columns ? ", with NA for a missing value" : " or the header");
}

}  // namespace binet
