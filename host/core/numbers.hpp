#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <optional>
#include <string_view>

namespace binet {

/// The finite number that all of `text` spells, if any.
inline std::optional<double> parse_number(std::string_view text, char decimal_mark = '.') {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace binet
