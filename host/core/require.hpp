// Checks of an option's value. A failure is an InputError that names the option.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "binet/error.hpp"
#include "core/wording.hpp"

namespace binet {

inline void require_value(bool holds, std::string_view option, double value,
                          std::string_view rule) {
  if (!holds) throw InputError(fmt::format("{} is {}, but must be {}", option, value, rule));
}

inline void require_count(std::string_view option, std::size_t value, std::size_t least,
                          std::size_t most) {
  require_value(value >= least && value <= most, option, static_cast<double>(value),
                fmt::format("from {} to {}", least, grouped(most)));
}

inline void require_cohort(std::string_view option, const std::string& name,
                           std::span<const std::string> cohorts) {
  if (std::ranges::count(cohorts, name) > 0) return;
  throw InputError(fmt::format("{} is {}, but must name a cohort: {}", option, shown(name),
                               examples(cohorts, 20)));
}

}  // namespace binet
