#include "binet/enrich.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "binet/error.hpp"
#include "core/parallel.hpp"
#include "core/require.hpp"
#include "enrichment/gene_numbers.hpp"
#include "stats/hypergeometric.hpp"
#include "stats/tails.hpp"

namespace binet {
namespace {

using GeneList = std::vector<std::uint32_t>;

std::vector<GeneList> numbered_sets(std::span<const GeneSet> sets, const GeneNumbers& numbers) {
  std::vector<GeneList> lists(sets.size());
  for_each_part(sets.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) lists[i] = numbers.find_all(sets[i].genes);
  });
  return lists;
}

/// A library cut to a universe, gene by gene.
struct TermIndex {
  TermIndex(const Library& library, std::span<const GeneList> members,
            const std::vector<std::uint8_t>& allowed, const EnrichOptions& options)
      : in_universe(allowed.size()), terms_of(allowed.size()) {
    std::vector<std::uint32_t> all_sizes(members.size());
    for (std::uint32_t term = 0; term < members.size(); ++term) {
      for (const std::uint32_t gene : members[term]) {
        in_universe[gene] = allowed[gene];
        all_sizes[term] += allowed[gene];
      }
      if (all_sizes[term] >= options.min_term && all_sizes[term] <= options.max_term)
        terms.push_back(term);
    }
    universe = std::ranges::count(in_universe, 1);
    const auto key = [&](std::uint32_t term) {
      return std::tie(library.terms[term].name, library.terms[term].description, members[term]);
    };
    if (!std::ranges::is_sorted(terms, {}, key)) std::ranges::sort(terms, {}, key);
    for (const std::uint32_t term : terms) {
      for (const std::uint32_t gene : members[term]) {
        if (allowed[gene] != 0) terms_of[gene].push_back(sizes.size());
      }
      sizes.push_back(all_sizes[term]);
    }
    distinct_sizes = sizes;
    std::ranges::sort(distinct_sizes);
    distinct_sizes.erase(std::ranges::unique(distinct_sizes).begin(), distinct_sizes.end());
  }

  std::size_t universe = 0;
  std::vector<std::uint8_t> in_universe;
  std::vector<std::uint32_t> terms;  ///< the tested ones, by name
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint32_t> distinct_sizes;
  std::vector<std::vector<std::uint32_t>> terms_of;  ///< per gene, positions in `terms`
};

/// Tests one query after another. Those of one size share their tails.
class TermTester {
 public:
  TermTester(const TermIndex& index, const Hypergeometric& draws, double max_q)
      : index_(index),
        draws_(draws),
        log10_max_q_(std::log10(max_q)),
        missing_(index.terms.size()),
        candidates_(index.terms.size() + 1),
        places_(index.terms.size(), unlisted),
        tails_(index.sizes.empty() ? 0 : std::ranges::max(index.sizes) + 1),
        least_overlaps_(index.terms.size()) {}

  /// The query's genes are in the universe.
  Enrichment test(const GeneList& query) {
    if (query.size() != query_size_) resize(query.size());
    Enrichment result{.query_size = query.size(),
                      .universe = index_.universe,
                      .tested = index_.terms.size(),
                      .terms = {},
                      .genes = {}};
    // q is never under p, and so only the terms with p <= max_q need ranks.
    std::ranges::copy(least_overlaps_, missing_.begin());
    std::size_t candidates = with_no_hit_.size();
    std::ranges::copy(with_no_hit_, candidates_.begin());
    for (const std::uint32_t gene : query) {
      for (const std::uint32_t term : index_.terms_of[gene]) {
        candidates_[candidates] = term;
        candidates += --missing_[term] == 0 ? 1 : 0;
      }
    }
    ranked_.resize(candidates);
    for (std::size_t i = 0; i < candidates; ++i) {
      const std::uint32_t term = candidates_[i];
      ranked_[i] = {tail(index_.sizes[term], overlap(term)), term};
    }
    drop_hopeless();
    std::ranges::sort(ranked_);
    std::vector<double> q(ranked_.size());
    std::ranges::transform(ranked_, q.begin(), [](const auto& entry) { return entry.first; });
    adjust_ranked(q, index_.terms.size());
    const std::size_t found = std::ranges::upper_bound(q, log10_max_q_) - q.begin();
    list_terms(query, std::span(q).first(found), result);
    return result;
  }

 private:
  static constexpr std::uint32_t unlisted = UINT32_MAX;

  /// Those of one term size, from the least overlap whose p is at most max_q.
  struct Tails {
    std::int32_t first = -1;
    std::vector<double> values;
  };

  [[nodiscard]] std::uint32_t overlap(std::uint32_t term) const {
    return least_overlaps_[term] - missing_[term];
  }

  double tail(std::uint32_t term_size, std::uint32_t hits) {
    auto& [first, values] = tails_[term_size];
    while (first + values.size() <= hits)
      values.push_back(draws_.log10_tail(first + values.size(), term_size, query_size_));
    return values[hits - first];
  }

  void resize(std::size_t query_size) {
    query_size_ = query_size;
    // A larger term needs no fewer hits.
    std::int32_t hits = 0;
    for (const std::uint32_t size : index_.distinct_sizes) {
      double log10_p = 0;
      while ((log10_p = draws_.log10_tail(hits, size, query_size)) > log10_max_q_) ++hits;
      tails_[size].first = hits;
      tails_[size].values.assign(1, log10_p);
    }
    with_no_hit_.clear();
    for (std::uint32_t term = 0; term < least_overlaps_.size(); ++term) {
      least_overlaps_[term] = tails_[index_.sizes[term]].first;
      if (least_overlaps_[term] == 0) with_no_hit_.push_back(term);
    }
  }

  /// Among k candidates, a term passes only if p <= max_q k / tested. Cutting saves sorting.
  void drop_hopeless() {
    constexpr double rounding = 1e-9;
    for (std::size_t before = SIZE_MAX; !ranked_.empty() && ranked_.size() < before / 8 * 7;) {
      before = ranked_.size();
      const double bar =
          log10_max_q_ + rounding +
          std::log10(static_cast<double>(before) / static_cast<double>(index_.terms.size()));
      std::erase_if(ranked_, [bar](const auto& entry) { return entry.first > bar; });
    }
  }

  void list_terms(const GeneList& query, std::span<const double> q, Enrichment& result) {
    if (q.empty()) return;
    std::uint32_t listed = 0;
    result.terms.reserve(q.size());
    for (std::size_t rank = 0; rank < q.size(); ++rank) {
      const auto [log10_p, term] = ranked_[rank];
      result.terms.push_back({.term = index_.terms[term],
                              .term_size = index_.sizes[term],
                              .overlap = overlap(term),
                              .first_gene = listed,
                              .log10_p = log10_p,
                              .log10_q = q[rank]});
      places_[term] = std::exchange(listed, listed + overlap(term));
    }
    result.genes.resize(listed);
    for (const std::uint32_t gene : query) {
      for (const std::uint32_t term : index_.terms_of[gene]) {
        if (places_[term] != unlisted) result.genes[places_[term]++] = gene;
      }
    }
    for (std::size_t rank = 0; rank < q.size(); ++rank) places_[ranked_[rank].second] = unlisted;
  }

  const TermIndex& index_;
  const Hypergeometric& draws_;
  double log10_max_q_;
  std::size_t query_size_ = SIZE_MAX;
  std::vector<std::int32_t> missing_;  ///< per term, the hits that it lacks to its least overlap
  std::vector<std::uint32_t> candidates_;
  std::vector<std::uint32_t> places_;  ///< per listed term, where its next gene goes
  std::vector<Tails> tails_;           ///< by term size
  std::vector<std::int32_t> least_overlaps_;
  std::vector<std::uint32_t> with_no_hit_;  ///< the terms that need none, as when max_q is 1
  std::vector<std::pair<double, std::uint32_t>> ranked_;
};

std::vector<Enrichment> test_queries(std::vector<GeneList> queries, const TermIndex& index,
                                     const EnrichOptions& options, std::atomic<std::size_t>& bytes,
                                     Progress& progress) {
  for (GeneList& query : queries)
    std::erase_if(query, [&](std::uint32_t gene) { return index.in_universe[gene] == 0; });
  std::vector<std::size_t> order(queries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t set) { return queries[set].size(); });

  const Hypergeometric draws(index.universe);
  std::vector<Enrichment> results(queries.size());
  tbb::enumerable_thread_specific<TermTester> testers(
      [&] { return TermTester(index, draws, options.max_q); });
  for_each_part(order.size(), 64, [&](std::size_t begin, std::size_t end) {
    TermTester& tester = testers.local();
    for (const std::size_t set : std::span(order).subspan(begin, end - begin)) {
      results[set] = tester.test(queries[set]);
      // Writing takes as much again for each term.
      const std::size_t taken = bytes += (2 * sizeof(EnrichedTerm) * results[set].terms.size()) +
                                         (sizeof(std::uint32_t) * results[set].genes.size());
      if (taken > options.memory) {
        throw InputError(
            "the enriched terms do not fit --memory; lower --max-q, or test fewer sets");
      }
    }
    progress.advance(end - begin);
  });
  return results;
}

}  // namespace

void validate(const EnrichOptions& options) {
  require_value(options.max_q > 0 && options.max_q <= 1, "--max-q", options.max_q, "in (0, 1]");
  require_count("--min-term", options.min_term, 1, options.max_term);
}

EnrichResult enrich(std::span<const SetCollection> collections, std::span<const Library> libraries,
                    const EnrichOptions& options, Progress& progress) {
  validate(options);
  GeneNumbers numbers;
  EnrichResult result;
  std::size_t sets = 0;
  for (const SetCollection& collection : collections) {
    numbers.add(collection.universe);
    for (const GeneSet& set : collection.sets) numbers.add(set.genes);
    result.tests.emplace_back(collection.sets.size());
    sets += collection.sets.size();
  }
  progress.begin("enrich", sets * libraries.size());
  if (std::ranges::any_of(collections,
                          [](const auto& sets_of) { return sets_of.universe.empty(); })) {
    for (const Library& library : libraries) {
      for (const GeneSet& term : library.terms) numbers.add(term.genes);
    }
  }
  numbers.seal();

  std::atomic<std::size_t> bytes = 0;
  for (const Library& library : libraries) {
    const std::vector<GeneList> members = numbered_sets(library.terms, numbers);
    tbb::parallel_for(std::size_t{0}, collections.size(), [&](std::size_t i) {
      const SetCollection& collection = collections[i];
      std::vector<std::uint8_t> allowed(numbers.size(), collection.universe.empty() ? 1 : 0);
      for (const std::uint32_t gene : numbers.find_all(collection.universe)) allowed[gene] = 1;
      std::vector<Enrichment> tests =
          test_queries(numbered_sets(collection.sets, numbers),
                       TermIndex(library, members, allowed, options), options, bytes, progress);
      for (std::size_t set = 0; set < tests.size(); ++set)
        result.tests[i][set].push_back(std::move(tests[set]));
    });
  }
  result.genes = numbers.spellings();
  return result;
}

}  // namespace binet
