#include "io/matrix_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "binet/limits.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

class BlockParser {
 public:
  BlockParser(const MatrixTable& table, MatrixBlock& block)
      : table_(table), block_(block), reader_(block.text, table.dialect) {
    for (const ColumnRole role : table.roles) {
      if (role != ColumnRole::value || runs_.empty() || runs_.back().role != role)
        runs_.push_back({.role = role, .columns = 0});
      ++runs_.back().columns;
      has_genes_ |= role == ColumnRole::gene;
    }
  }

  void parse() {
    while (!reader_.at_end()) {
      if (reader_.at_blank_record()) {
        reader_.skip_line();
      } else if (block_.ended) {
        block_.error = ": more follows the end of the table. Keep one table in each file";
      } else if (at_end_mark()) {
        block_.ended = true;
        reader_.skip_line();
      } else {
        parse_row();
      }
      if (!block_.error.empty()) return;
      block_.lines = reader_.lines_read();
    }
  }

 private:
  /// Neighbouring columns of values, or one column of another kind.
  struct Run {
    ColumnRole role;
    std::size_t columns;
  };

  [[nodiscard]] bool at_end_mark() const {
    return !table_.end_mark.empty() && starts_with_key(reader_.rest(), table_.end_mark);
  }

  void parse_row() {
    const std::string_view line = reader_.rest();
    id_.clear();
    spare_id_.clear();
    column_ = 0;
    for (const Run& run : runs_) {
      if (column_ > 0 && reader_.record_ended()) break;
      if (!(run.role == ColumnRole::value ? parse_values(run.columns) : parse_text(run.role)))
        break;
    }
    bool extra = false;
    while (!reader_.record_ended()) extra |= !reader_.field().empty();
    const std::size_t width = table_.header.size();
    if (column_ == width && !extra) return finish_row();
    const std::size_t fields = FieldReader(line, table_.dialect).count_fields();
    if (block_.error.empty() || fields < width) block_.error = ": " + ragged_row(fields, width);
  }

  bool parse_values(std::size_t count) {
    block_.values.resize(block_.values.size() + count);
    double* value = &block_.values[block_.values.size() - count];
    for (const std::size_t end = column_ + count; column_ < end; ++column_, ++value) {
      const std::size_t plain = reader_.numbers(value, end - column_ - 1);
      column_ += plain;
      value += plain;
      if (!parse_cell(reader_.field(), *value)) return false;
      if (reader_.record_ended()) return ++column_ == end;
    }
    return true;
  }

  bool parse_cell(std::string_view cell, double& value) {
    value = std::numeric_limits<double>::quiet_NaN();
    if (is_missing(cell)) return true;
    if (const std::optional<double> number = parse_number(cell, table_.dialect.decimal_mark)) {
      value = *number;
      return true;
    }
    if (is_infinite(cell))
      return refuse_cell(cell, "is infinite. Correct it, or write NA for a missing value");
    if (cell.find_first_not_of("+-0123456789., \xC2\xA0") == std::string_view::npos &&
        cell.size() > 2 && cell.find_first_of(".,") != std::string_view::npos &&
        cell.find_first_of("+-", 1) == std::string_view::npos) {
      return refuse_cell(cell,
                         "has a comma or point that may mark decimals or thousands. Save the file "
                         "with decimal points and no thousands separators");
    }
    return refuse_cell(cell, "is not a number. Correct it, or write NA for a missing value");
  }

  bool parse_text(ColumnRole role) {
    const std::string_view cell = reader_.field();
    const bool is_name =
        role == ColumnRole::id || role == ColumnRole::spare_id || role == ColumnRole::gene;
    const std::string_view name = role == ColumnRole::gene ? first_gene(cell) : cell;
    if (is_name && (name.size() > max_id_bytes || name.find('\0') != std::string_view::npos))
      return refuse_cell(cell,
                         fmt::format("is no id: an id is text of at most {} bytes", max_id_bytes));
    if ((role == ColumnRole::words || role == ColumnRole::fact) &&
        parse_number(cell, table_.dialect.decimal_mark)) {
      return refuse_cell(cell,
                         "is a number in a column that began with text. Make each of its cells a "
                         "number or NA, or remove it");
    }
    if (role == ColumnRole::id) id_ = name;
    if (role == ColumnRole::spare_id && !is_missing(name)) spare_id_ = name;
    if (role == ColumnRole::gene) block_.genes.emplace_back(name == "-666" ? "" : name);
    if (role == ColumnRole::fact) block_.facts.emplace_back(is_missing(cell) ? "" : cell);
    ++column_;
    return true;
  }

  void finish_row() {
    // cBioPortal has rows with an Entrez id and no symbol.
    const std::string& id = is_missing(id_) && !spare_id_.empty() ? spare_id_ : id_;
    if (id.empty()) {
      block_.error =
          fmt::format(", column {}: the row has no id. Name it or remove it",
                      std::ranges::find(table_.roles, ColumnRole::id) - table_.roles.begin() + 1);
      return;
    }
    block_.ids.push_back(id);
    if (has_genes_ && block_.genes.back().empty()) block_.genes.back() = id;
    if (!table_.transposed)
      block_.dates.check(has_genes_ ? block_.genes.back() : id, reader_.lines_read());
  }

  bool refuse_cell(std::string_view cell, std::string_view cause) {
    block_.error = fmt::format(", column {} ({}): {} {}", column_ + 1,
                               shown(table_.header[column_]), shown(cell), cause);
    return false;
  }

  const MatrixTable& table_;
  MatrixBlock& block_;
  FieldReader reader_;
  std::vector<Run> runs_;
  bool has_genes_ = false;
  std::size_t column_ = 0;
  std::string id_;
  std::string spare_id_;
};

}  // namespace

void parse_block(const MatrixTable& table, MatrixBlock& block) {
  block.ids.clear();
  block.genes.clear();
  block.facts.clear();
  block.values.clear();
  block.dates = {};
  block.lines = 0;
  block.ended = false;
  block.error.clear();
  BlockParser(table, block).parse();
}

}  // namespace binet
