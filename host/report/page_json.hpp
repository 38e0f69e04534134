// What the parts of the page's data share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "report/contents.hpp"

namespace binet {

using PageJson = nlohmann::json;

inline std::string dumped(const PageJson& json) {
  return json.dump(-1, ' ', false, PageJson::error_handler_t::replace);
}

/// To four significant digits. NaN becomes null.
inline PageJson brief(double value) {
  if (!std::isfinite(value) || value == 0) return value == 0 ? PageJson(0) : PageJson();
  const double scale =
      std::pow(10.0, std::clamp(3 - std::floor(std::log10(std::abs(value))), 0.0, 12.0));
  return std::round(value * scale) / scale;
}

std::string base64(std::span<const std::uint8_t> bytes);

/// Adds "macros" and "tree".
void add_macros(const StoredMerge& merged, PageJson& page);

PageJson shuffles_json(const ShuffleReport& report, std::size_t most_points);

/// Adds "sweep".
void add_sweep(const SweepResult& result, PageJson& page);

/// Adds a cohort after another to "netsam".
void add_netsam(const Contents& contents, PageJson& page);

}  // namespace binet
