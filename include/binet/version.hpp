#pragma once

#include <string_view>

namespace binet {

inline constexpr std::string_view version = "0.1.0";

}  // namespace binet
