#include "merging/forest.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <iterator>
#include <numeric>

#include "common/weights.hpp"
#include "core/parallel.hpp"
#include "stats/rows.hpp"

namespace binet {
namespace {

constexpr double profile_unit = 1.0 / (1 << Profiles::fraction_bits);

void add_profile(const std::int32_t* profile, std::span<double> sums) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += profile[i];
}

/// Calls visit(row) for the rows of `b` that `a` lacks.
template <class Visit>
void for_each_new_row(const Forest::Side& a, const Forest::Side& b, const Visit& visit) {
  auto known = a.rows.begin();
  for (const std::uint32_t row : b.rows) {
    while (known != a.rows.end() && *known < row) ++known;
    if (known == a.rows.end() || *known != row) visit(row);
  }
}

}  // namespace

Forest::Forest(const PreparedPair& pair, std::span<const BiNet> binets)
    : profiles_{&pair.tumor.profiles, &pair.stroma.profiles},
      samples_(pair.tumor.profiles.samples),
      networks_(binets.size()),
      positions_(binets.size()),
      outlines_(binets.size()),
      panels_(cell(binets.size() + panel_width, 0)) {
  std::iota(positions_.begin(), positions_.end(), 0);
  alive_ = positions_;
  for (std::size_t side = 0; side < 2; ++side) holders_[side].resize(profiles_[side]->rows);
  for_each_part(binets.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t id = begin; id < end; ++id) {
      for (std::size_t side = 0; side < 2; ++side) {
        auto& [rows, sums] = networks_[id].sides[side];
        rows = side == 0 ? binets[id].tumor : binets[id].stroma;
        std::ranges::sort(rows);
        sums.resize(samples_);
        for (const std::uint32_t row : rows) add_profile(profiles_[side]->row(row), sums);
      }
    }
  });
  for (const std::uint32_t id : alive_) index(id);
}

std::size_t Forest::bytes_for(const PreparedPair& pair, std::span<const BiNet> binets) {
  std::size_t bytes = 24 * (pair.tumor.ids.size() + pair.stroma.ids.size());
  for (const BiNet& binet : binets) {
    bytes += 200 + (24 * pair.tumor.profiles.samples) +
             (20 * (binet.tumor.size() + binet.stroma.size()));
  }
  return bytes;
}

double Forest::union_density(std::uint32_t a, std::uint32_t b) const {
  std::array<std::vector<double>, 2> sums;
  double edges = 1;
  for (std::size_t side = 0; side < 2; ++side) {
    const Side* large = &networks_[a].sides[side];
    const Side* small = &networks_[b].sides[side];
    if (large->rows.size() < small->rows.size()) std::swap(large, small);
    sums[side] = large->sums;
    std::size_t rows = large->rows.size();
    for_each_new_row(*large, *small, [&](std::uint32_t row) {
      add_profile(profiles_[side]->row(row), sums[side]);
      ++rows;
    });
    edges *= static_cast<double>(rows);
  }
  return to_correlation(inner_product(sums[0], sums[1]) / edges);
}

// With W(A, B) the weight between A's tumor rows and B's stroma rows, and I the shared rows,
//   W(A + B) = W(A) + W(B) + W(A, B) + W(B, A) - (weights of I's rows to A and to B) + W(I).
// Only W(I) is not at hand. No edge weighs over 1, which bounds it in three ways: by I's own edges,
// and, since W(A - I) = W(A) - (weights of I's rows to A) + W(I), by those of A - I and of B - I.
std::span<Forest::Bound> Forest::bound_unions(std::uint32_t a, std::size_t count,
                                              Scratch& scratch) const {
  scratch.overlaps.resize(networks_.size());
  scratch.weights.resize((count + panel_width - 1) / panel_width * panel_width);
  scratch.bounds.resize(count);
  cross_weights(a, scratch.weights);
  sum_overlaps(a, untouched_ ? count : networks_.size(), scratch.overlaps);

  const Outline own = outlines_[positions_[a]];
  // Each float sum is at most the union's edge count, and loses 2^-24 of that with each term.
  const float margin =
      0x1p-21F * (own.tumor_rows + own.stroma_rows + static_cast<float>(samples_) + 32);
  for (std::size_t position = 0; position < count; ++position) {
    const Outline other = outlines_[position];
    const Overlap shared = std::exchange(scratch.overlaps[alive_[position]], {});
    const auto rest = [&](const Outline& whole, float weight) {
      return ((whole.tumor_rows - shared.rows[0]) * (whole.stroma_rows - shared.rows[1])) -
             whole.weight + weight;
    };
    const float inner = std::min({shared.rows[0] * shared.rows[1], rest(own, shared.weights[0]),
                                  rest(other, shared.weights[1])});
    const float weight = own.weight + other.weight + scratch.weights[position] - shared.weights[0] -
                         shared.weights[1] + inner;
    const float edges = (own.tumor_rows + other.tumor_rows - shared.rows[0]) *
                        (own.stroma_rows + other.stroma_rows - shared.rows[1]);
    scratch.bounds[position] = {.density = (weight / edges) + margin, .other = alive_[position]};
  }
  if (positions_[a] < count) {
    scratch.bounds[positions_[a]] = scratch.bounds.back();
    scratch.bounds.pop_back();
  }
  return scratch.bounds;
}

void Forest::cross_weights(std::uint32_t a, std::span<float> weights) const {
  using Lanes = Eigen::Array<float, panel_width, 1>;
  constexpr std::size_t least_shared_work = 1 << 18;
  const std::size_t length = 2 * samples_;
  std::vector<float> crossed(length);
  for (std::size_t i = 0; i < length; ++i)
    crossed[i] = panels_[cell(positions_[a], (i + samples_) % length)];
  const auto multiply = [&](std::size_t begin, std::size_t end) {
    for (std::size_t panel = begin; panel < end; ++panel) {
      const float* values = &panels_[cell(panel * panel_width, 0)];
      Lanes sums = Lanes::Zero();
      for (std::size_t i = 0; i < length; ++i)
        sums += crossed[i] * Lanes::Map(values + (i * panel_width));
      Lanes::Map(&weights[panel * panel_width]) = sums;
    }
  };
  const std::size_t panels = weights.size() / panel_width;
  // At first, the callers are the ones that run in parallel.
  if (untouched_ || weights.size() * length < least_shared_work) return multiply(0, panels);
  for_each_part(panels, 1 + (least_shared_work / 2 / panel_width / length), multiply);
}

void Forest::sum_overlaps(std::uint32_t a, std::size_t end, std::span<Overlap> overlaps) const {
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::uint32_t row : networks_[a].sides[side].rows) {
      const std::vector<Holder>& holders = holders_[side][row];
      const float own = std::ranges::lower_bound(holders, a, {}, &Holder::network)->weight;
      const Eigen::Array4f step(side == 0 ? 1 : 0, side == 0 ? 0 : 1, own, 0);
      const Eigen::Array4f last(0, 0, 0, 1);
      for (const Holder& holder : holders) {
        if (holder.network >= end) break;
        Eigen::Array4f::MapAligned(reinterpret_cast<float*>(&overlaps[holder.network])) +=
            step + (holder.weight * last);
      }
    }
  }
}

bool Forest::unite(std::uint32_t a, std::uint32_t b) {
  untouched_ = false;
  bool grew = false;
  for (std::size_t side = 0; side < 2; ++side) {
    Side& whole = networks_[a].sides[side];
    std::vector<std::uint32_t> added;
    for_each_new_row(whole, networks_[b].sides[side], [&](std::uint32_t row) {
      add_profile(profiles_[side]->row(row), whole.sums);
      added.push_back(row);
    });
    const auto middle = whole.rows.insert(whole.rows.end(), added.begin(), added.end());
    std::ranges::inplace_merge(whole.rows, middle);
    grew = grew || !added.empty();
  }
  remove(b);
  if (grew) index(a);
  return grew;
}

void Forest::index(std::uint32_t id) {
  const auto& sides = networks_[id].sides;
  const auto length = static_cast<Eigen::Index>(samples_);
  for (std::size_t side = 0; side < 2; ++side) {
    const Eigen::VectorXf other =
        (Eigen::VectorXd::Map(sides[1 - side].sums.data(), length) * profile_unit).cast<float>();
    for (const std::uint32_t row : sides[side].rows) {
      std::vector<Holder>& holders = holders_[side][row];
      auto place = holders.empty() || holders.back().network < id
                       ? holders.end()
                       : std::ranges::lower_bound(holders, id, {}, &Holder::network);
      if (place == holders.end() || place->network != id) place = holders.insert(place, {id, 0});
      place->weight =
          Eigen::VectorXi::Map(profiles_[side]->row(row), length).cast<float>().dot(other) *
          static_cast<float>(profile_unit);
    }
    for (std::size_t i = 0; i < samples_; ++i)
      panels_[cell(positions_[id], ((1 - side) * samples_) + i)] = other.data()[i];
  }
  outlines_[positions_[id]] = {
      .tumor_rows = static_cast<float>(sides[0].rows.size()),
      .stroma_rows = static_cast<float>(sides[1].rows.size()),
      .weight = static_cast<float>(inner_product(sides[0].sums, sides[1].sums) / unit_weight)};
}

void Forest::remove(std::uint32_t id) {
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::uint32_t row : networks_[id].sides[side].rows) {
      std::vector<Holder>& holders = holders_[side][row];
      holders.erase(std::ranges::lower_bound(holders, id, {}, &Holder::network));
    }
  }
  networks_[id] = {};
  const std::uint32_t gap = positions_[id];
  const std::size_t last = alive_.size() - 1;
  for (std::size_t i = 0; i < 2 * samples_; ++i) panels_[cell(gap, i)] = panels_[cell(last, i)];
  outlines_[gap] = outlines_[last];
  alive_[gap] = alive_[last];
  positions_[alive_[gap]] = gap;
  alive_.pop_back();
}

}  // namespace binet
