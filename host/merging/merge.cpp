#include "binet/merge.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <tuple>

#include "binet/error.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "merging/forest.hpp"
#include "mining/describe.hpp"

namespace binet {
namespace {

constexpr std::size_t first_shortlist = 24;

/// A union that a network offers. Its density is a bound until it comes up as the best of all.
struct UnionOffer {
  enum class State : std::uint8_t { exact, bounded, unlisted };

  double density;
  std::uint32_t low;
  std::uint32_t high;
  State state;  ///< an unlisted offer stands for all that a shortlist had no room for

  /// The greater one goes first.
  friend bool operator<(const UnionOffer& a, const UnionOffer& b) {
    return std::tie(a.density, b.low, b.high) < std::tie(b.density, a.low, a.high);
  }
};

/// Finds the densest union without a table of all pairs. Each pair is on offer from the network
/// that changed last, and a network lists only its best partners.
class UnionQueue {
 public:
  UnionQueue(const Forest& forest, Progress& progress) : forest_(forest), lists_(forest.size()) {
    tbb::enumerable_thread_specific<Forest::Scratch> scratches;
    for_each_part(lists_.size(), 16, [&](std::size_t begin, std::size_t end) {
      for (std::uint32_t id = begin; id < end; ++id) {
        list_partners(id, id, scratches.local());
        progress.advance(id);
      }
    });
    for (std::uint32_t id = 0; id < lists_.size(); ++id) announce(id);
  }

  /// At least two networks must be left.
  UnionOffer densest() {
    for (;;) {
      const Entry entry = queue_.top();
      queue_.pop();
      Shortlist& list = lists_[entry.owner];
      if (list.changed > entry.time) continue;
      std::ranges::pop_heap(list.offers, std::less());
      UnionOffer offer = list.offers.back();
      list.offers.pop_back();
      if (offer.state == UnionOffer::State::unlisted) {
        list.room *= 2;
        list_partners(entry.owner, forest_.size(), scratch_);
      } else if (stands(offer, list)) {
        if (offer.state == UnionOffer::State::exact) {
          announce(entry.owner);
          return offer;
        }
        offer.density = forest_.union_density(offer.low, offer.high);
        offer.state = UnionOffer::State::exact;
        list.offers.push_back(offer);
        std::ranges::push_heap(list.offers, std::less());
      }
      announce(entry.owner);
    }
  }

  void record(const UnionOffer& taken, bool grew) {
    lists_[taken.high] = {.offers = {}, .changed = SIZE_MAX};
    if (!grew) return;
    lists_[taken.low] = {.offers = {}, .changed = ++time_};
    list_partners(taken.low, forest_.size(), scratch_);
    announce(taken.low);
  }

 private:
  struct Shortlist {
    std::vector<UnionOffer> offers;  ///< a heap
    std::size_t changed = 0;         ///< when the network did
    std::size_t listed = 0;
    std::size_t room = first_shortlist;
  };
  struct Entry {
    UnionOffer best;
    std::uint32_t owner;
    std::size_t time;

    friend bool operator<(const Entry& a, const Entry& b) { return a.best < b.best; }
  };

  [[nodiscard]] bool stands(const UnionOffer& offer, const Shortlist& list) const {
    return std::max(lists_[offer.low].changed, lists_[offer.high].changed) <= list.listed;
  }

  void list_partners(std::uint32_t id, std::size_t count, Forest::Scratch& scratch) {
    Shortlist& list = lists_[id];
    const std::span<Forest::Bound> best =
        greatest(forest_.bound_unions(id, count, scratch), list.room + 1);
    list.listed = time_;
    list.offers.clear();
    list.offers.reserve(best.size());
    for (const auto& [density, other] : best) {
      list.offers.push_back({.density = density,
                             .low = std::min(id, other),
                             .high = std::max(id, other),
                             .state = list.offers.size() < list.room
                                          ? UnionOffer::State::bounded
                                          : UnionOffer::State::unlisted});
    }
    std::ranges::make_heap(list.offers, std::less());
  }

  /// Moves the `count` greatest to the front, with the least of them last.
  static std::span<Forest::Bound> greatest(std::span<Forest::Bound> bounds, std::size_t count) {
    if (bounds.size() < count) return bounds;
    float bar = -HUGE_VALF;
    std::size_t kept = 0;
    const auto cut = [&] {
      std::ranges::nth_element(bounds.first(kept), bounds.begin() + (count - 1), std::greater(),
                               &Forest::Bound::density);
      bar = bounds[count - 1].density;
      kept = count;
    };
    for (const Forest::Bound bound : bounds) {
      bounds[kept] = bound;
      kept += bound.density > bar ? 1 : 0;
      if (kept == 3 * count) cut();
    }
    cut();
    return bounds.first(count);
  }

  void announce(std::uint32_t id) {
    std::vector<UnionOffer>& offers = lists_[id].offers;
    while (!offers.empty() && offers[0].state != UnionOffer::State::unlisted &&
           !stands(offers[0], lists_[id])) {
      std::ranges::pop_heap(offers, std::less());
      offers.pop_back();
    }
    if (!offers.empty()) queue_.push({.best = offers[0], .owner = id, .time = time_});
  }

  const Forest& forest_;
  std::vector<Shortlist> lists_;
  std::priority_queue<Entry> queue_;
  Forest::Scratch scratch_;
  std::size_t time_ = 0;
};

MacroNetwork macro_of(const Forest& forest, std::uint32_t id) {
  const auto& [tumor, stroma] = forest[id].sides;
  MacroNetwork macro;
  macro.tumor = tumor.rows;
  macro.stroma = stroma.rows;
  macro.density = forest.union_density(id, id);
  macro.kept = true;

  std::vector<double> terms(tumor.sums.size());
  std::ranges::transform(tumor.sums, stroma.sums, terms.begin(), std::multiplies());
  macro.top_sample = std::ranges::max_element(terms) - terms.begin();
  macro.top_sample_share =
      terms[macro.top_sample] / std::accumulate(terms.begin(), terms.end(), 0.0);
  return macro;
}

/// `parents` has, for each BiNet, the lower one that it was united with, or itself.
std::vector<MacroNetwork> macros_of(const PreparedPair& pair, const Forest& forest,
                                    std::span<const std::uint32_t> parents,
                                    std::span<const std::uint32_t> nodes) {
  std::vector<MacroNetwork> macros;
  std::vector<std::size_t> homes(parents.size());
  std::vector<std::uint8_t> listed(pair.genes.size());
  for (std::uint32_t id = 0; id < parents.size(); ++id) {
    homes[id] = parents[id] == id ? macros.size() : homes[parents[id]];
    if (parents[id] == id) {
      macros.emplace_back(macro_of(forest, id)).node = nodes[id];
      list_genes(pair, macros.back(), listed);
    }
    macros[homes[id]].members.push_back(id);
  }
  return macros;
}

}  // namespace

void validate(const MergeOptions& options) {
  require_value(options.density > 0 && options.density <= 1, "--density", options.density,
                "in (0, 1]");
}

MergeResult merge(const PreparedPair& pair, std::span<const BiNet> binets,
                  const MergeOptions& options, Progress& progress) {
  validate(options);
  const std::size_t bytes =
      Forest::bytes_for(pair, binets) + (binets.size() * 2 * first_shortlist * sizeof(UnionOffer));
  if (bytes > options.memory) {
    throw InputError(fmt::format("--memory is too small: merging {} takes {}",
                                 counted(binets.size(), "BiNet"), megabytes(bytes)));
  }
  progress.begin("merge", binets.size() * binets.size());
  Forest forest(pair, binets);
  UnionQueue queue(forest, progress);
  std::vector<std::uint32_t> parents(binets.size());
  std::iota(parents.begin(), parents.end(), 0);
  std::vector<std::uint32_t> nodes = parents;

  MergeResult result;
  while (forest.size() > 1) {
    const UnionOffer best = queue.densest();
    if (best.density < options.density && result.macros.empty())
      result.macros = macros_of(pair, forest, parents, nodes);
    result.joins.push_back(
        {.left = nodes[best.low], .right = nodes[best.high], .density = best.density});
    nodes[best.low] = binets.size() + result.joins.size() - 1;
    parents[best.high] = best.low;
    queue.record(best, forest.unite(best.low, best.high));
    progress.advance(forest.size());
  }
  if (result.macros.empty()) result.macros = macros_of(pair, forest, parents, nodes);
  return result;
}

}  // namespace binet
