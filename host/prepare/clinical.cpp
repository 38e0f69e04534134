#include "prepare/clinical.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"

namespace binet {

const Clinical::Column* find_column(const Clinical& table, std::string_view name) {
  const auto exact = std::ranges::find(table.columns, name, &Clinical::Column::name);
  if (exact != table.columns.end()) return &*exact;
  const auto alike = [&](const Clinical::Column& column) {
    return lowercase(column.name) == lowercase(name);
  };
  return std::ranges::count_if(table.columns, alike) == 1
             ? &*std::ranges::find_if(table.columns, alike)
             : nullptr;
}

const Clinical::Column& require_column(const Clinical& table, std::string_view name,
                                       std::string_view option) {
  if (const Clinical::Column* column = find_column(table, name)) return *column;
  if (table.columns.empty())
    throw InputError(fmt::format("{} needs a clinical table: add --clinical", option));
  std::vector<std::string> names(table.columns.size());
  std::ranges::transform(table.columns, names.begin(), &Clinical::Column::name);
  throw InputError(fmt::format("{}: the clinical table has no column {}. It has {}", option,
                               shown(name), examples(names, 30)));
}

bool same_value(std::string_view a, std::string_view b) {
  const std::optional<double> number = parse_number(a);
  return number ? number == parse_number(b) : lowercase(a) == lowercase(b);
}

std::vector<std::string> distinct_values(const Clinical::Column& column) {
  std::set<std::string> values(column.cells.begin(), column.cells.end());
  values.erase("");
  return {values.begin(), values.end()};
}

}  // namespace binet
