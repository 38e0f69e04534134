#include "io/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "io/hdf5.hpp"
#include "prepare/scaling.hpp"

namespace binet {
namespace {

constexpr std::string_view content = "data set";

/// Columns go by number, since a name may hold any character.
std::string clinical_column(std::size_t index) {
  return fmt::format("clinical/cells/{}", index + 1);
}

}  // namespace

void write_data_set(const std::filesystem::path& path, const Expression& expression) {
  Hdf5File file(path, content, Hdf5File::Checksums::on);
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
  const Hdf5File file(path, content);
  Expression expression;
  expression.source = path.string();
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw InputError(fmt::format("{} is damaged: {}", expression.source, what));
  };
  const auto* scale = std::ranges::find(scale_names, file.attribute("scale").value_or(""));
  require(scale != scale_names.end(), "its scale is unknown");
  expression.scale = static_cast<Scale>(scale - scale_names.begin());
  expression.floor = parse_number(file.attribute("floor").value_or(""));
  expression.rows = file.read_texts("rows");
  expression.samples = file.read_texts("samples");
  if (file.contains("genes")) expression.genes = file.read_texts("genes");
  require(file.shape("values") == Shape{expression.rows.size(), expression.samples.size()},
          "its values do not match its ids");
  allowance.take(expression.source, expression.rows.size(), expression.samples.size());
  expression.values = file.read<double>("values");

  if (Clinical& clinical = expression.clinical; file.contains("clinical")) {
    clinical.samples = file.read_texts("clinical/samples");
    for (std::string& name : file.read_texts("clinical/columns")) {
      std::vector<std::string> cells = file.read_texts(clinical_column(clinical.columns.size()));
      require(cells.size() == clinical.samples.size(), "its clinical columns differ in length");
      clinical.columns.push_back({.name = std::move(name), .cells = std::move(cells)});
    }
  }
  return expression;
}

bool is_data_set(const std::filesystem::path& path) {
  try {
    const Hdf5File file(path, content);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace binet
