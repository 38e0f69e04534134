#include "sweeping/stability.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace binet {
namespace {

using GeneSets = std::vector<std::vector<std::uint32_t>>;

/// Renumbers the genes so that each set lists its rarest first.
void order_by_rarity(GeneSets& sets, std::size_t genes) {
  std::vector<std::uint32_t> uses(genes);
  for (const auto& set : sets) {
    for (const std::uint32_t gene : set) ++uses[gene];
  }
  std::vector<std::uint32_t> order(genes);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t gene) { return std::pair(uses[gene], gene); });
  std::vector<std::uint32_t> numbers(genes);
  for (std::uint32_t rank = 0; rank < genes; ++rank) numbers[order[rank]] = rank;
  tbb::parallel_for(std::size_t{0}, sets.size(), [&](std::size_t i) {
    for (std::uint32_t& gene : sets[i]) gene = numbers[gene];
    std::ranges::sort(sets[i]);
  });
}

struct Jaccard {
  std::int64_t shared = 0;
  std::int64_t either = 1;

  /// Whether two sets with `sizes` genes in all would do better by sharing so many.
  [[nodiscard]] bool is_under(std::int64_t genes, std::int64_t sizes) const {
    return genes * either > shared * (sizes - genes);
  }
  [[nodiscard]] double value() const {
    return static_cast<double>(shared) / static_cast<double>(either);
  }
};

/// Finds a set's best match among one rule's BiNets. Where two sets first meet, going from their
/// rarest genes, bounds what they can share, so that the long lists of common genes are seldom
/// read.
class MatchIndex {
 public:
  MatchIndex(const GeneSets& sets, std::size_t genes, const KeptSets& kept)
      : sets_(sets), kept_(kept), holders_(genes), first_place_(sets.size(), UINT32_MAX) {
    for (std::uint32_t place = 0; place < kept.sets.size(); ++place) {
      const std::uint32_t id = kept.sets[place];
      if (first_place_[id] < place) continue;
      first_place_[id] = place;
      const auto size = static_cast<std::uint32_t>(sets[id].size());
      for (std::uint32_t i = 0; i < size; ++i)
        holders_[sets[id][i]].push_back({&sets[id][i], place, static_cast<std::uint16_t>(size),
                                         static_cast<std::uint16_t>(size - i)});
    }
  }

  /// Raises `best` by the BiNets from `first` to `last`. `marks` has a zero for each gene.
  void improve(std::uint32_t id, std::size_t first, std::size_t last, Jaccard& best,
               std::vector<std::uint8_t>& marks) const {
    if (first_place_[id] < last) best = {1, 1};
    if (first == last || best.shared == best.either) return;
    const std::vector<std::uint32_t>& set = sets_[id];
    const auto size = std::ssize(set);
    for (const std::uint32_t gene : set) marks[gene] = 1;
    for (std::int64_t left = size; best.is_under(left, size + left); --left) {
      const std::vector<Holder>& holders = holders_[set[size - left]];
      for (auto holder = first == 0 ? holders.begin()
                                    : std::ranges::lower_bound(holders, first, {}, &Holder::place);
           holder != holders.end() && holder->place < last; ++holder) {
        const std::int64_t sizes = size + holder->size;
        if (best.is_under(std::min<std::int64_t>(left, holder->left), sizes))
          compare(*holder, sizes, marks, best);
      }
    }
    for (const std::uint32_t gene : set) marks[gene] = 0;
  }

  [[nodiscard]] const KeptSets& kept() const { return kept_; }
  [[nodiscard]] std::size_t genes() const { return holders_.size(); }

 private:
  struct Holder {
    const std::uint32_t* genes;  ///< from this one on
    std::uint32_t place;
    std::uint16_t size;  ///< two sides of max_binet_side fit
    std::uint16_t left;  ///< of those genes
  };

  /// Few candidates last beyond their first genes.
  static void compare(const Holder& holder, std::int64_t sizes, std::span<const std::uint8_t> marks,
                      Jaccard& best) {
    std::int64_t shared = holder.left;
    for (std::size_t i = 0; i < holder.left && best.is_under(shared, sizes);) {
      for (const std::size_t end = std::min<std::size_t>(i + 8, holder.left); i < end; ++i)
        shared -= 1 - marks[holder.genes[i]];
    }
    if (best.is_under(shared, sizes)) best = {shared, sizes - shared};
  }

  const GeneSets& sets_;
  const KeptSets& kept_;
  std::vector<std::vector<Holder>> holders_;
  std::vector<std::uint32_t> first_place_;
};

/// For each beta, the summed best matches of a rule's BiNets in another rule at the same beta.
std::vector<double> matches_across(const KeptSets& own, const MatchIndex& index) {
  std::vector<double> sums(own.counts.size());
  std::vector<std::uint8_t> marks(index.genes());
  for (std::size_t place = 0; place < own.sets.size(); ++place) {
    Jaccard best;
    for (std::size_t beta = sums.size(), searched = 0; beta-- > 0;) {
      if (place >= own.counts[beta]) continue;
      const std::size_t last = index.kept().counts[beta];
      index.improve(own.sets[place], std::exchange(searched, last), last, best, marks);
      sums[beta] += best.value();
    }
  }
  return sums;
}

/// The same within a rule, at the next lower and the next higher beta. The lower has them all.
std::vector<double> matches_along(const MatchIndex& index) {
  const KeptSets& own = index.kept();
  std::vector<double> sums(own.counts.size());
  std::vector<std::uint8_t> marks(index.genes());
  for (std::size_t beta = 0; beta < sums.size(); ++beta) {
    if (beta > 0) sums[beta] = static_cast<double>(own.counts[beta]);
    for (std::size_t place = 0; beta + 1 < sums.size() && place < own.counts[beta]; ++place) {
      Jaccard best;
      index.improve(own.sets[place], 0, own.counts[beta + 1], best, marks);
      sums[beta] += best.value();
    }
  }
  return sums;
}

std::vector<std::size_t> rules_beside(std::size_t rule, std::size_t rules, std::size_t taus) {
  std::vector<std::size_t> others;
  if (rule >= taus) others.push_back(rule - taus);
  if (rule % taus > 0) others.push_back(rule - 1);
  if ((rule % taus) + 1 < taus) others.push_back(rule + 1);
  if (rule + taus < rules) others.push_back(rule + taus);
  return others;
}

}  // namespace

std::vector<double> stabilities(GeneSets sets, std::size_t genes, std::span<const KeptSets> rules,
                                std::size_t taus) {
  order_by_rarity(sets, genes);
  // For each rule: the sums of itself, and then of each rule beside it, against its BiNets.
  std::vector<std::vector<std::vector<double>>> sums(rules.size());
  tbb::parallel_for(
      std::size_t{0}, rules.size(),
      [&](std::size_t rule) {
        const MatchIndex index(sets, genes, rules[rule]);
        const std::vector<std::size_t> others = rules_beside(rule, rules.size(), taus);
        sums[rule].resize(1 + others.size());
        tbb::parallel_for(std::size_t{0}, sums[rule].size(), [&](std::size_t i) {
          sums[rule][i] =
              i == 0 ? matches_along(index) : matches_across(rules[others[i - 1]], index);
        });
      },
      tbb::simple_partitioner());

  std::vector<double> result;
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    const std::vector<std::size_t>& counts = rules[rule].counts;
    const std::vector<std::size_t> others = rules_beside(rule, rules.size(), taus);
    for (std::size_t beta = 0; beta < counts.size(); ++beta) {
      double sum = sums[rule][0][beta];
      for (const std::size_t other : others) {
        const std::vector<std::size_t> back = rules_beside(other, rules.size(), taus);
        sum += sums[other][1 + (std::ranges::find(back, rule) - back.begin())][beta];
      }
      const std::size_t neighbours =
          others.size() + (beta > 0 ? 1 : 0) + (beta + 1 < counts.size() ? 1 : 0);
      const std::size_t matches = neighbours * counts[beta];
      result.push_back(matches == 0 ? std::nan("") : sum / static_cast<double>(matches));
    }
  }
  return result;
}

}  // namespace binet
