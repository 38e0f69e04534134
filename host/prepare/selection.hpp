#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "binet/data.hpp"
#include "binet/progress.hpp"

namespace binet {

/// Comparisons joined by &, such as "er=1 & dmfs_years<=5". Numbers compare as numbers.
class Selection {
 public:
  /// Messages name `option`. Throws InputError if the text is no such expression. Empty selects
  /// all.
  Selection(std::string_view text, std::string option);

  /// For each row of the table: true, false, or unknown if it hangs on a missing value.
  [[nodiscard]] std::vector<std::optional<bool>> evaluate(const Clinical& table,
                                                          Progress& progress) const;

 private:
  struct Comparison {
    std::string column;
    std::string relation;
    std::string value;
  };

  [[nodiscard]] bool holds(const Comparison& comparison, const std::string& cell) const;

  std::string option_;
  std::vector<Comparison> comparisons_;
};

}  // namespace binet
