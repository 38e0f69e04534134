#include "io/matrix_text.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "common/large_vector.hpp"
#include "core/numbers.hpp"
#include "core/pipeline.hpp"
#include "core/wording.hpp"
#include "io/layout.hpp"
#include "io/output_file.hpp"

namespace binet {
namespace {

/// Some whole lines, and what was read from them. Only the stage that sees blocks in order can
/// place an error in the file, and so it reports the first.
struct Block {
  std::vector<std::string> ids;
  std::vector<double> values;
  std::size_t bytes = 0;
  std::size_t lines = 0;  ///< before the error, if there is one
  std::string error;
};

class BlockParser {
 public:
  BlockParser(std::string_view text, const Layout& layout)
      : layout_(layout), reader_(text, layout.dialect), width_(layout.header.size() - 1) {
    block_.bytes = text.size();
    block_.values.reserve((text.size() / 5) + width_);
  }

  Block parse() && {
    while (!reader_.at_end() && block_.error.empty()) {
      parse_line();
      if (block_.error.empty()) block_.lines = reader_.lines_read();
    }
    return std::move(block_);
  }

 private:
  void parse_line() {
    const std::string_view line = reader_.rest();
    const std::string_view id = reader_.field();
    if (id.empty()) {
      if (fields_to_last_filled(line) == 0) return skip_record();
      block_.error = ", column 1: the row has no id. Name it or remove it";
      return;
    }
    if (id.size() > max_id_bytes || id.find('\0') != std::string_view::npos) {
      block_.error =
          fmt::format(", column 1: an id must be text of at most {} bytes", max_id_bytes);
      return;
    }
    block_.ids.emplace_back(id);
    block_.values.resize(block_.values.size() + width_);
    double* row = &block_.values[block_.values.size() - width_];

    std::size_t column = 0;
    while (column < width_ && !reader_.record_ended()) {
      column += reader_.numbers(row + column, width_ - column - 1);
      if (!parse_cell(reader_.field(), column, row[column])) break;
      ++column;
    }
    bool extra = false;
    while (!reader_.record_ended()) extra |= !reader_.field().empty();
    if (column == width_ && !extra) return;
    const std::size_t fields = FieldReader(line, layout_.dialect).record().size();
    if (block_.error.empty() || fields <= width_)
      block_.error = ": " + ragged_row(fields, width_ + 1);
  }

  bool parse_cell(std::string_view cell, std::size_t column, double& value) {
    const std::optional<double> number = parse_number(cell, layout_.dialect.decimal_mark);
    value = number.value_or(std::numeric_limits<double>::quiet_NaN());
    if (number || is_missing(cell)) return true;

    std::string_view cause = "is not a number. Correct it, or write NA for a missing value";
    if (lowercase(cell).find("inf") <= 1) {
      cause = "is infinite. Correct it, or write NA for a missing value";
    } else if (parse_number(cell, ',') || parse_number(cell, '.')) {
      cause =
          "has a comma or point that may mark decimals or thousands. Save the file with decimal "
          "points and no thousands separators";
    }
    block_.error = fmt::format(", column {} ({}): {} {}", column + 2,
                               shown(layout_.header[column + 1]), shown(cell), cause);
    return false;
  }

  [[nodiscard]] std::size_t fields_to_last_filled(std::string_view line) const {
    std::vector<std::string> fields = FieldReader(line, layout_.dialect).record();
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields.size();
  }

  void skip_record() {
    while (!reader_.record_ended()) reader_.field();
  }

  const Layout& layout_;
  FieldReader reader_;
  std::size_t width_;
  Block block_;
};

void check_header(std::string_view source, const Layout& layout) {
  const auto fail = [&](const std::string& cause) {
    throw InputError(fmt::format("{}, line {}{}", source, layout.header_line, cause));
  };
  const std::span<const std::string> names = std::span(layout.header).subspan(1);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) fail(fmt::format(", column {}: the column has no name", i + 2));
    if (names[i].size() > max_id_bytes) {
      fail(fmt::format(", column {}: an id may have at most {} bytes", i + 2, max_id_bytes));
    }
  }
  // Samples may be numbered 1, 2, 3 or 1.1, 1.2, but not to three decimals.
  const char mark = layout.dialect.decimal_mark;
  const auto is_value = [&](const std::string& name) {
    return parse_number(name, mark) || is_missing(name);
  };
  const auto is_precise = [&](const std::string& name) {
    return name.size() > 3 && name.find(mark) < name.size() - 3;
  };
  if (std::ranges::all_of(names, is_value) && std::ranges::any_of(names, is_precise)) {
    fail(": the first line holds values, not names. Add a header with the sample ids");
  }
}

/// A spreadsheet's last row of totals would pass for a gene that follows every other.
void refuse_summary_row(const Expression& matrix) {
  static constexpr std::array<std::string_view, 5> names = {"total", "grand total", "sum", "mean",
                                                            "average"};
  if (matrix.rows.empty() || std::ranges::find(names, lowercase(matrix.rows.back())) == names.end())
    return;
  throw InputError(
      fmt::format("{}: the last row, {}, looks like a summary of the others. Remove it, or rename "
                  "it if it is not",
                  matrix.source, shown(matrix.rows.back())));
}

/// Joins the blocks, in order, into one matrix.
class MatrixBuilder {
 public:
  MatrixBuilder(const InputStream& stream, const Layout& layout, MatrixAllowance& allowance)
      : allowance_(allowance),
        expected_bytes_(stream.expected_bytes().value_or(0)),
        lines_(layout.lines_before_body) {
    matrix_.source = stream.name();
    matrix_.samples.assign(layout.header.begin() + 1, layout.header.end());
  }

  void append(Block block) {
    lines_ += block.lines;
    if (!block.error.empty()) {
      throw InputError(fmt::format("{}, line {}{}", matrix_.source, lines_ + 1, block.error));
    }
    if (matrix_.rows.size() + block.ids.size() > max_rows) {
      throw InputError(
          fmt::format("{} has more rows than the limit of {}", matrix_.source, grouped(max_rows)));
    }
    allowance_.take(matrix_.source, block.ids.size(), matrix_.samples.size());
    if (matrix_.values.empty() && !block.values.empty()) reserve_from(block);
    std::ranges::move(block.ids, std::back_inserter(matrix_.rows));
    matrix_.values.insert(matrix_.values.end(), block.values.begin(), block.values.end());
  }

  Expression take() { return std::move(matrix_); }

 private:
  /// Pages that stay unused cost nothing, while growing would hold two copies.
  void reserve_from(const Block& block) {
    const double blocks = 1.5 * expected_bytes_ / static_cast<double>(block.bytes);
    const double count = std::min(blocks * static_cast<double>(block.values.size()),
                                  static_cast<double>(allowance_.bytes()) / sizeof(double));
    reserve_large(matrix_.values, static_cast<std::size_t>(count));
  }

  MatrixAllowance& allowance_;
  double expected_bytes_;
  std::size_t lines_;
  Expression matrix_;
};

}  // namespace

void MatrixAllowance::take(std::string_view source, std::size_t rows, std::size_t columns) {
  // Each value as read and as a profile; each row's id, gene and bookkeeping.
  const std::size_t bytes = rows * ((columns * (sizeof(double) + sizeof(std::int32_t))) + 200);
  if (taken_.fetch_add(bytes) + bytes <= bytes_) return;
  throw InputError(fmt::format(
      "{} does not fit in --memory, which leaves {} for the input. Allow 12 bytes for each value",
      source, megabytes(bytes_)));
}

Expression read_matrix_text(InputStream& stream, MatrixAllowance& allowance, Progress& progress) {
  constexpr std::size_t block_bytes = std::size_t{128} << 10;
  constexpr std::size_t sampled_lines = 8;
  std::string start = stream.next_lines(block_bytes);
  while (start.size() < (std::size_t{8} << 20) &&
         std::ranges::count_if(start, [](char c) { return c == '\n' || c == '\r'; }) <
             static_cast<std::ptrdiff_t>(2 * sampled_lines)) {
    const std::string more = stream.next_lines(start.size());
    if (more.empty()) break;
    start += more;
  }
  const Layout layout = find_layout(stream.name(), start, false);
  check_header(stream.name(), layout);

  MatrixBuilder builder(stream, layout, allowance);
  builder.append(BlockParser(layout.body, layout).parse());
  using Item = std::pair<std::string, Block>;
  run_pipeline<Item>(
      [&](Item& item) { return !(item.first = stream.next_lines(block_bytes)).empty(); },
      [&](Item& item) { item.second = BlockParser(item.first, layout).parse(); },
      [&](Item& item) {
        progress.advance(item.second.bytes);
        builder.append(std::move(item.second));
      });
  Expression matrix = builder.take();
  refuse_summary_row(matrix);
  return matrix;
}

void write_matrix_text(const std::filesystem::path& path, const Expression& expression) {
  const std::string header = fmt::format("gene\t{}\n", fmt::join(expression.samples, "\t"));
  write_lines(path, header, expression.rows.size(), [&](std::size_t row, TextBuffer& out) {
    out.append(expression.rows[row]);
    for (const double value : expression.row(row)) {
      fmt::format_to(fmt::appender(out), FMT_COMPILE("\t{}"), value);
    }
    out.push_back('\n');
  });
}

}  // namespace binet
