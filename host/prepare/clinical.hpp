#pragma once

#include <string_view>

#include "binet/data.hpp"

namespace binet {

/// The column of that name, or else the only one that differs from it in letter case; or null.
const Clinical::Column* find_column(const Clinical& table, std::string_view name);

/// As find_column, but throws an InputError that names `option` and the columns that there are.
const Clinical::Column& require_column(const Clinical& table, std::string_view name,
                                       std::string_view option);

}  // namespace binet
