#include "simulate/draws.hpp"

#include <fmt/format.h>

#include <Random123/boxmuller.hpp>
#include <Random123/uniform.hpp>
#include <cmath>

namespace binet {

double normal(const RandomStream& random, std::uint64_t i, std::uint64_t j) {
  const RandomStream::Block words = random.block(i, j);
  return r123::boxmuller(words[0], words[1]).x;
}

double uniform(const RandomStream& random, std::uint64_t i) {
  return r123::u01fixedpt<double>(random.block(i)[0]);
}

std::vector<std::uint32_t> shuffled(const RandomStream& random, std::size_t count) {
  std::vector<std::uint32_t> order(count);
  shuffle_numbers(order, random, 0, 0);
  return order;
}

std::vector<std::string> numbered(std::string_view prefix, std::size_t count) {
  const std::size_t digits = std::to_string(count).size();
  std::vector<std::string> ids;
  for (std::size_t i = 1; i <= count; ++i)
    ids.push_back(fmt::format("{}{:0{}}", prefix, i, digits));
  return ids;
}

double measured(double value) { return std::round(value * 1e4) / 1e4; }

}  // namespace binet
