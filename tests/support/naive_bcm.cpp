#include "support/naive_bcm.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

namespace binet::test {
namespace {

__extension__ using Wide = __int128;
using Rows = std::vector<std::uint32_t>;

struct Candidate {
  std::uint32_t row;
  Wide sum;
};

template <class WeightOf>
std::optional<Candidate> best_outsider(std::size_t rows, const Rows& inside, const Rows& partners,
                                       const WeightOf& weight) {
  std::optional<Candidate> best;
  for (std::uint32_t row = 0; row < rows; ++row) {
    if (std::ranges::count(inside, row) > 0) continue;
    Wide sum = 0;
    for (const std::uint32_t partner : partners) sum += weight(row, partner);
    if (!best || sum > best->sum) best = {.row = row, .sum = sum};
  }
  return best;
}

/// sum / other >= alpha(size) total / (size other), with alpha = 1 - 1 / (lambda m).
bool joins(Wide sum, Wide size, Wide total, int c, int tau) {
  const Wide m = size + tau + 1;
  const Wide lambda_m_squared = std::max<Wide>(m * m, c);
  return sum * size * lambda_m_squared >= (lambda_m_squared - m) * total;
}

NaiveBiNet grow(const WeightMatrix& w, std::uint32_t x, std::uint32_t y, int c, int tau) {
  NaiveBiNet binet{.tumor = {x}, .stroma = {y}};
  for (;;) {
    const Wide a = std::ssize(binet.tumor);
    const Wide b = std::ssize(binet.stroma);
    Wide total = 0;
    for (const std::uint32_t i : binet.tumor) {
      for (const std::uint32_t j : binet.stroma) total += w[i][j];
    }
    binet.density = std::ldexp(static_cast<double>(total) / static_cast<double>(a * b), -48);
    const auto p =
        best_outsider(w.size(), binet.tumor, binet.stroma, [&](auto i, auto j) { return w[i][j]; });
    const auto q = best_outsider(w[0].size(), binet.stroma, binet.tumor,
                                 [&](auto j, auto i) { return w[i][j]; });
    if (p && (!q || p->sum * a > q->sum * b)) {
      if (!joins(p->sum, a, total, c, tau)) return binet;
      binet.tumor.push_back(p->row);
    } else {
      if (!q || !joins(q->sum, b, total, c, tau)) return binet;
      binet.stroma.push_back(q->row);
    }
  }
}

}  // namespace

WeightMatrix all_weights(const PreparedPair& pair) {
  const Profiles& tumor = pair.tumor.profiles;
  const Profiles& stroma = pair.stroma.profiles;
  WeightMatrix weights(tumor.rows, std::vector<std::int64_t>(stroma.rows));
  for (std::size_t x = 0; x < tumor.rows; ++x) {
    for (std::size_t y = 0; y < stroma.rows; ++y) {
      for (std::size_t i = 0; i < tumor.samples; ++i) {
        weights[x][y] += std::int64_t{tumor.row(x)[i]} * stroma.row(y)[i];
      }
    }
  }
  return weights;
}

std::vector<NaiveBiNet> naive_bcm(const WeightMatrix& weights, int c, int tau, double beta) {
  std::vector<std::tuple<std::int64_t, std::uint32_t, std::uint32_t>> edges;
  for (std::uint32_t x = 0; x < weights.size(); ++x) {
    for (std::uint32_t y = 0; y < weights[x].size(); ++y) edges.emplace_back(-weights[x][y], x, y);
  }
  std::ranges::sort(edges);
  const auto greatest = static_cast<double>(-std::get<0>(edges[0]));

  std::vector<NaiveBiNet> binets;
  for (const auto& [negated, x, y] : edges) {
    if (greatest <= 0 || static_cast<double>(-negated) < beta * greatest) break;
    const auto covers = [&](const NaiveBiNet& binet) {
      return std::ranges::count(binet.tumor, x) > 0 && std::ranges::count(binet.stroma, y) > 0;
    };
    if (std::ranges::none_of(binets, covers)) binets.push_back(grow(weights, x, y, c, tau));
  }
  return binets;
}

}  // namespace binet::test
