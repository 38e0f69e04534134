#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "binet/error.hpp"
#include "binet/network.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

std::pair<std::uint32_t, std::uint32_t> genes_of_pair(const RankedPair& pair) {
  return std::minmax(pair.a, pair.b);
}

std::pair<double, double> rank_of_pair(const RankedPair& pair) {
  return {-pair.score, -pair.tie_break};
}

/// Leaves each undirected pair once, at its best rank, in the order of its genes.
void keep_distinct_pairs(std::vector<RankedPair>& pairs) {
  std::erase_if(pairs, [](const RankedPair& pair) { return pair.a == pair.b; });
  std::ranges::sort(pairs, {}, [](const RankedPair& pair) {
    return std::pair(genes_of_pair(pair), rank_of_pair(pair));
  });
  pairs.erase(std::ranges::unique(pairs, {}, genes_of_pair).begin(), pairs.end());
}

/// Moves the curve on, past a run of tied pairs, to `pairs` of which `hits` are true.
void extend_curve(Accuracy& accuracy, double score, std::size_t pairs, std::size_t hits) {
  std::vector<CurvePoint>& curve = accuracy.curve;
  const CurvePoint last = curve.empty() ? CurvePoint{} : curve.back();
  const auto share = [](std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  };
  const CurvePoint next{
      .score = score,
      .pairs = pairs,
      .true_edges = hits,
      .recall = share(hits, accuracy.true_edges),
      .false_positive_rate = share(pairs - hits, accuracy.pairs - accuracy.true_edges),
      .precision = share(hits, pairs)};
  accuracy.aupr += (next.recall - last.recall) * next.precision;
  accuracy.auroc +=
      (next.false_positive_rate - last.false_positive_rate) * (next.recall + last.recall) / 2;
  if (curve.size() > 1 && curve[curve.size() - 2].true_edges == hits) curve.pop_back();
  curve.push_back(next);
}

}  // namespace

Accuracy evaluate(std::vector<RankedPair> ranking, std::vector<RankedPair> truth,
                  std::size_t genes) {
  keep_distinct_pairs(ranking);
  keep_distinct_pairs(truth);
  Accuracy accuracy{.genes = genes,
                    .pairs = genes * (genes - 1) / 2,
                    .ranked = ranking.size(),
                    .true_edges = truth.size(),
                    .curve = {}};
  if (truth.empty() || truth.size() == accuracy.pairs) {
    throw InputError(fmt::format(
        "--truth joins {} of the {} of {}; a ranking needs both true and false pairs. List the "
        "true edges only, or mark the others with a 0 in the third column",
        grouped(truth.size()), counted(accuracy.pairs, "pair"), counted(genes, "gene")));
  }
  std::ranges::sort(ranking, {}, rank_of_pair);
  std::size_t hits = 0;
  for (std::size_t i = 0; i < ranking.size(); ++i) {
    hits += std::ranges::binary_search(truth, genes_of_pair(ranking[i]), {}, genes_of_pair) ? 1 : 0;
    if (i + 1 == ranking.size() || rank_of_pair(ranking[i + 1]) != rank_of_pair(ranking[i]))
      extend_curve(accuracy, ranking[i].score, i + 1, hits);
  }
  if (ranking.size() < accuracy.pairs) extend_curve(accuracy, NAN, accuracy.pairs, truth.size());
  return accuracy;
}

}  // namespace binet
