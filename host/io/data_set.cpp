#include "io/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "io/hdf5.hpp"
#include "prepare/scaling.hpp"

namespace binet {
namespace {

constexpr std::string_view data_set_content = "data set";

/// Columns go by number, since a name may hold any character.
std::string clinical_column(std::size_t index) {
  return fmt::format("clinical/cells/{}", index + 1);
}

Clinical read_stored_clinical(const Hdf5File& file) {
  const std::size_t rows = file.length("clinical/samples");
  const std::size_t columns = file.length("clinical/columns");
  // Each by itself too, since their product may be 0 or overflow.
  check_table_cells(file.name(), std::max(rows, columns), 1);
  check_table_cells(file.name(), rows, columns);
  Clinical clinical;
  clinical.samples = file.read_texts("clinical/samples");
  const std::set<std::string_view> distinct(clinical.samples.begin(), clinical.samples.end());
  file.require(distinct.size() == rows, "its clinical table has a sample twice");
  for (std::string& name : file.read_texts("clinical/columns")) {
    const std::string cells = clinical_column(clinical.columns.size());
    file.require(file.length(cells) == rows, "its clinical columns differ in length");
    clinical.columns.push_back({.name = std::move(name), .cells = file.read_texts(cells)});
  }
  return clinical;
}

}  // namespace

void write_data_set(const std::filesystem::path& path, const Expression& expression) {
  Hdf5File file(path, data_set_content, Hdf5File::Checksums::on);
  file.set_attribute("scale", name_of(expression.scale));
  if (expression.floor) file.set_attribute("floor", fmt::to_string(*expression.floor));
  file.write_texts("rows", expression.rows);
  file.write_texts("samples", expression.samples);
  if (!expression.genes.empty()) file.write_texts("genes", expression.genes);
  file.write("values", expression.values, {expression.rows.size(), expression.samples.size()});

  if (const Clinical& clinical = expression.clinical; !clinical.columns.empty()) {
    std::vector<std::string_view> names;
    for (const Clinical::Column& column : clinical.columns) {
      file.write_texts(clinical_column(names.size()), column.cells);
      names.emplace_back(column.name);
    }
    file.write_texts("clinical/columns", names);
    file.write_texts("clinical/samples", clinical.samples);
  }
  file.close();
}

Expression read_data_set(const std::filesystem::path& path, MatrixAllowance& allowance) {
  const Hdf5File file(path, data_set_content);
  Expression expression;
  expression.source = path.string();
  const auto* scale = std::ranges::find(scale_names, file.attribute("scale").value_or(""));
  file.require(scale != scale_names.end(), "its scale is unknown");
  expression.scale = static_cast<Scale>(scale - scale_names.begin());
  expression.floor = parse_number(file.attribute("floor").value_or(""));
  const std::size_t rows = file.length("rows");
  const std::size_t samples = file.length("samples");
  check_matrix_limits(expression.source, rows, samples);
  const bool has_genes = file.contains("genes");
  file.require(
      file.shape("values") == Shape{rows, samples} && (!has_genes || file.length("genes") == rows),
      "its values do not match its ids");
  allowance.take(expression.source, rows, samples);
  expression.rows = file.read_texts("rows");
  expression.samples = file.read_texts("samples");
  check_stored_ids(expression.source, "rows", expression.rows);
  check_stored_ids(expression.source, "samples", expression.samples);
  if (has_genes) expression.genes = file.read_texts("genes");
  expression.values = file.read<double>("values");
  if (file.contains("clinical")) expression.clinical = read_stored_clinical(file);
  return expression;
}

bool is_data_set(const std::filesystem::path& path) {
  try {
    const Hdf5File file(path, data_set_content);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace binet
