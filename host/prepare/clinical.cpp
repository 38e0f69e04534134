#include "prepare/clinical.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "binet/error.hpp"
#include "core/numbers.hpp"
#include "core/wording.hpp"

namespace binet {

std::string plain_name(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters,
                [](char c) { return std::string_view(" _.#:").find(c) != std::string_view::npos; });
  return letters;
}

std::optional<std::size_t> column_named(std::span<const std::string> header,
                                        std::initializer_list<std::string_view> names) {
  std::vector<std::string> plain(header.size());
  std::ranges::transform(header, plain.begin(), plain_name);
  for (const std::string_view name : names) {
    if (const auto found = std::ranges::find(plain, name); found != plain.end())
      return found - plain.begin();
  }
  return std::nullopt;
}

const Clinical::Column* find_column(const Clinical& table, std::string_view name) {
  const auto exact = std::ranges::find(table.columns, name, &Clinical::Column::name);
  if (exact != table.columns.end()) return &*exact;
  const auto only = [&](const auto& key_of) {
    const std::string key = key_of(name);
    const auto alike = [&](const Clinical::Column& column) { return key_of(column.name) == key; };
    return std::ranges::count_if(table.columns, alike) == 1
               ? &*std::ranges::find_if(table.columns, alike)
               : nullptr;
  };
  if (const Clinical::Column* column = only(lowercase)) return column;
  return only([](std::string_view text) {
    const std::string plain = plain_name(text);
    return plain.substr(0, plain.size() - (plain.ends_with("ch1") ? 3 : 0));
  });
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
