#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binet/data.hpp"

namespace binet {

/// In lower case, and without spaces and punctuation.
std::string plain_name(std::string_view name);

/// The column whose plain name is the earliest of `names`.
std::optional<std::size_t> column_named(std::span<const std::string> header,
                                        std::initializer_list<std::string_view> names);

/// The column of that name, or else the only one that differs from it in letter case, or else in
/// punctuation and GEO's ending _ch1; or null.
const Clinical::Column* find_column(const Clinical& table, std::string_view name);

/// As find_column, but throws an InputError that names `option` and the columns that there are.
const Clinical::Column& require_column(const Clinical& table, std::string_view name,
                                       std::string_view option);

/// Whether two cells are equal as numbers, or as text in any letter case.
bool same_value(std::string_view a, std::string_view b);

/// In byte order, without the missing ones.
std::vector<std::string> distinct_values(const Clinical::Column& column);

}  // namespace binet
