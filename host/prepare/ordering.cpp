#include "prepare/ordering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

std::vector<std::uint32_t> byte_order(const std::vector<std::string>& ids) {
  std::vector<std::uint32_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(ids)) {
    std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) { return ids[a] < ids[b]; });
  }
  return order;
}

void check_count(const Expression& expression, std::size_t count, std::size_t most,
                 std::string_view noun) {
  if (count == 0) throw InputError(fmt::format("{} has no {}s", expression.source, noun));
  if (count > most) {
    throw InputError(fmt::format("{} has {}, and the limit is {}", expression.source,
                                 counted(count, noun), grouped(most)));
  }
}

}  // namespace

void check_shape(const Expression& expression) {
  const std::size_t rows = expression.rows.size();
  check_count(expression, rows, max_rows, "row");
  check_count(expression, expression.samples.size(), max_samples, "sample");
  if (expression.values.size() != rows * expression.samples.size() ||
      (!expression.genes.empty() && expression.genes.size() != rows)) {
    throw InputError(fmt::format("{}: its ids and values differ in number", expression.source));
  }
  const std::vector<std::uint32_t> order = byte_order(expression.samples);
  const auto twin = std::ranges::adjacent_find(
      order, {}, [&](std::uint32_t i) -> const std::string& { return expression.samples[i]; });
  if (twin != order.end()) {
    throw InputError(fmt::format(
        "{}: samples {} and {} are both named {}. Rename or remove one; if these are genes, add "
        "--transpose",
        expression.source, std::min(twin[0], twin[1]) + 1, std::max(twin[0], twin[1]) + 1,
        shown(expression.samples[*twin])));
  }
}

bool has_values(const Expression& expression, std::size_t sample) {
  for (std::size_t row = 0; row < expression.rows.size(); ++row) {
    if (!std::isnan(expression.row(row)[sample])) return true;
  }
  return false;
}

std::vector<std::uint32_t> canonical_rows(const Expression& expression) {
  const std::vector<std::uint32_t> samples = byte_order(expression.samples);
  const auto by_values = [&](std::uint32_t a, std::uint32_t b) {
    const auto key = [&](std::uint32_t row, std::uint32_t sample) {
      const double value = expression.row(row)[sample];
      return std::isnan(value) ? HUGE_VAL : value;
    };
    for (const std::uint32_t sample : samples) {
      if (key(a, sample) != key(b, sample)) return key(a, sample) < key(b, sample);
    }
    return !expression.genes.empty() && expression.genes[a] < expression.genes[b];
  };

  std::vector<std::uint32_t> order = byte_order(expression.rows);
  for (auto begin = order.begin(); begin != order.end();) {
    const auto end = std::find_if(begin + 1, order.end(), [&](std::uint32_t row) {
      return expression.rows[row] != expression.rows[*begin];
    });
    std::sort(begin, end, by_values);
    begin = end;
  }
  return order;
}

std::vector<std::string> distinct_ids(const Expression& expression,
                                      std::span<const std::uint32_t> order) {
  const auto id_of = [&](std::uint32_t row) -> const std::string& { return expression.rows[row]; };
  std::vector<std::string> ids;
  ids.reserve(order.size());
  std::size_t copy = 1;
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::string& id = ids.emplace_back(id_of(order[i]));
    if (i == 0 || id != id_of(order[i - 1])) {
      copy = 1;
      continue;
    }
    while (std::ranges::binary_search(order, id, {}, id_of)) {
      id = fmt::format("{}#{}", id_of(order[i]), ++copy);
    }
  }
  return ids;
}

}  // namespace binet
