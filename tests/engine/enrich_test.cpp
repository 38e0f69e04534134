#include "binet/enrich.hpp"

#include <gmock/gmock.h>

#include <boost/math/distributions/hypergeometric.hpp>
#include <map>
#include <random>
#include <set>

#include "binet/connect.hpp"
#include "core/wording.hpp"
#include "stats/hypergeometric.hpp"

namespace binet::test {
namespace {

using GeneNames = std::set<std::string>;

double boost_tail(unsigned hits, unsigned marked, unsigned drawn, unsigned population) {
  if (hits + population <= marked + drawn || hits == 0) return 1;
  return cdf(complement(boost::math::hypergeometric(marked, drawn, population), hits - 1));
}

TEST(Hypergeometric, EqualsBoostEverywhereInASmallUrn) {
  constexpr unsigned population = 23;
  const Hypergeometric draws(population);
  for (unsigned marked = 0; marked <= population; ++marked) {
    for (unsigned drawn = 0; drawn <= population; ++drawn) {
      for (unsigned hits = 0; hits <= std::min(marked, drawn); ++hits)
        ASSERT_NEAR(draws.log10_tail(hits, marked, drawn),
                    std::log10(boost_tail(hits, marked, drawn, population)), 1e-12);
    }
  }
}

/// In mixed case, and with repeats.
std::vector<std::string> drawn_genes(std::mt19937& random, unsigned first, unsigned range,
                                     unsigned count) {
  std::vector<std::string> genes(count);
  for (std::string& gene : genes)
    gene = (random() % 4 == 0 ? "g" : "G") + std::to_string(first + (random() % range));
  return genes;
}

GeneNames within(const std::vector<std::string>& genes, const GeneNames* bounds) {
  GeneNames kept;
  for (const std::string& gene : genes) {
    if (bounds == nullptr || bounds->contains(lowercase(gene))) kept.insert(lowercase(gene));
  }
  return kept;
}

struct NaiveTerm {
  double p;
  double q;
  GeneNames genes;
};

std::map<std::string, NaiveTerm> naive_terms(const GeneNames& query, const GeneNames& universe,
                                             const Library& library) {
  std::map<std::string, NaiveTerm> terms;
  for (const GeneSet& term : library.terms) {
    const std::size_t size = within(term.genes, &universe).size();
    if (size < 5 || size > 30) continue;
    const GeneNames shared = within(term.genes, &query);
    terms[term.name] = {boost_tail(shared.size(), size, query.size(), universe.size()), 1, shared};
  }
  std::vector<double> sorted;
  sorted.reserve(terms.size());
  for (const auto& [name, term] : terms) sorted.push_back(term.p);
  std::ranges::sort(sorted);
  for (auto& [name, term] : terms) {
    for (std::size_t rank = 1; rank <= sorted.size(); ++rank) {
      if (sorted[rank - 1] >= term.p)
        term.q = std::min(term.q, sorted[rank - 1] * static_cast<double>(sorted.size()) /
                                      static_cast<double>(rank));
    }
  }
  return terms;
}

std::size_t expect_naive_terms(const SetCollection& sets, const Library& library, double max_q) {
  GeneNames listed;
  for (const GeneSet& term : library.terms) listed.merge(within(term.genes, nullptr));
  const GeneNames universe = sets.universe.empty() ? listed : within(sets.universe, &listed);
  Progress silent;
  const EnrichResult result =
      enrich({&sets, 1}, {&library, 1}, {.max_term = 30, .max_q = max_q}, silent);
  std::size_t rows = 0;
  for (std::size_t set = 0; set < sets.sets.size(); ++set) {
    const Enrichment& found = result.tests[0][set][0];
    const GeneNames query = within(sets.sets[set].genes, &universe);
    auto expected = naive_terms(query, universe, library);
    EXPECT_EQ(std::tuple(found.universe, found.query_size, found.tested),
              std::tuple(universe.size(), query.size(), expected.size()));
    std::erase_if(expected, [&](const auto& term) { return term.second.q > max_q; });
    EXPECT_EQ(found.terms.size(), expected.size());
    EXPECT_TRUE(std::ranges::is_sorted(found.terms, {}, &EnrichedTerm::log10_p));
    for (const EnrichedTerm& term : found.terms) {
      const NaiveTerm& naive = expected.at(library.terms[term.term].name);
      EXPECT_NEAR(term.log10_p, std::log10(naive.p), 1e-10);
      EXPECT_NEAR(term.log10_q, std::log10(naive.q), 1e-10);
      GeneNames genes;
      for (const std::uint32_t gene : std::span(found.genes).subspan(term.first_gene, term.overlap))
        genes.insert(lowercase(result.genes[gene]));
      EXPECT_EQ(genes, naive.genes);
    }
    rows += found.terms.size();
  }
  return rows;
}

TEST(Enrich, EqualsANaiveCount) {
  std::mt19937 random(4);
  Library library;
  for (unsigned term = 0; term < 70; ++term)
    library.terms.push_back(
        {"T" + std::to_string(term), drawn_genes(random, random() % 120, 45, 2 + (random() % 70))});
  SetCollection sets;
  for (unsigned set = 0; set < 12; ++set)
    sets.sets.push_back(
        {"S", drawn_genes(random, 15 * set, 30, set == 0 ? 0 : 5 + (random() % 30))});
  for (const unsigned universe : {0, 300}) {
    sets.universe = drawn_genes(random, 10, 200, universe);
    for (const double max_q : {1e-4, 0.05, 0.77, 1.0})
      EXPECT_GT(expect_naive_terms(sets, library, max_q), 0);
  }
}

TEST(Connect, PrefersAParticularGeneToOneThatTouchesEverything) {
  std::vector<Interaction> edges = {{"S1", "s2"}, {"NEAR", "NEAR"}, {"LONE", "S1"}, {"s1", "near"}};
  for (int gene = 1; gene <= 6; ++gene) edges.push_back({"ALL", "S" + std::to_string(gene)});
  for (int gene = 1; gene <= 3; ++gene) edges.push_back({"NEAR", "S" + std::to_string(gene)});
  for (int gene = 1; gene <= 90; ++gene) edges.push_back({"X" + std::to_string(gene), "ALL"});
  const GeneSet set{"set", {"S1", "S2", "S3", "S4", "S5", "S6", "UNKNOWN"}};
  Progress silent;
  const ConnectResult result = connect({&set, 1}, edges, {}, silent);
  EXPECT_EQ(result.network_genes, 99);
  EXPECT_EQ(result.network_edges, 101);
  const ConnectedSet& found = result.sets[0];
  EXPECT_EQ(found.in_network, 6);
  EXPECT_EQ(found.inner_edges.size(), 2);
  ASSERT_EQ(found.connectors.size(), 2);
  EXPECT_EQ(result.genes[found.connectors[0].gene], "NEAR");
  EXPECT_NEAR(found.connectors[0].log10_p, std::log10(6.0 * 5 * 4 / 98 / 97 / 96), 1e-12);
  EXPECT_NEAR(found.connectors[0].log10_q, found.connectors[0].log10_p + std::log10(93), 1e-12);
  EXPECT_EQ(found.connectors[1].neighbours.size(), 6);
  EXPECT_NEAR(found.connectors[1].log10_p, std::log10(boost_tail(6, 6, 96, 98)), 1e-12);
}

}  // namespace
}  // namespace binet::test
