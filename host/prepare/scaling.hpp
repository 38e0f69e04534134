#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "binet/data.hpp"

namespace binet {

/// As --scale spells them, in the order of the enumeration.
inline constexpr std::array<std::string_view, 5> scale_names = {"auto", "log2", "log10", "linear",
                                                                "counts"};

inline std::string_view name_of(Scale scale) {
  return scale_names.at(static_cast<std::size_t>(scale));
}

/// The stated scale, or else the one that the values imply once they are raised to the floor.
/// Throws InputError if they imply none, or cannot be on the stated one.
Scale resolve_scale(const Expression& expression);

/// Applies the floor and converts to log2. Library sizes are summed in the order of `rows`.
void convert_to_log2(Expression& expression, Scale scale, std::span<const std::uint32_t> rows);

}  // namespace binet
