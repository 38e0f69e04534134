// What the simulations share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/random.hpp"

namespace binet {

double normal(const RandomStream& random, std::uint64_t i, std::uint64_t j = 0);

/// In (0, 1).
double uniform(const RandomStream& random, std::uint64_t i);

/// 0 to count - 1, in a random order.
std::vector<std::uint32_t> shuffled(const RandomStream& random, std::size_t count);

/// prefix001, prefix002, ...: byte order is number order.
std::vector<std::string> numbered(std::string_view prefix, std::size_t count);

/// Four decimals, as a table of measurements might have.
double measured(double value);

}  // namespace binet
