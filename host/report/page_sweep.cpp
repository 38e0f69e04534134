#include <fmt/format.h>

#include "core/wording.hpp"
#include "report/page_json.hpp"

namespace binet {

PageJson shuffles_json(const ShuffleReport& report, std::size_t most_points) {
  PageJson counts = PageJson::array();
  const std::size_t step = 1 + (report.counts.size() / most_points);
  for (std::size_t i = 0; i < report.counts.size(); i += step) {
    const ShuffleCount& count = report.counts[i];
    counts.push_back(
        {brief(count.beta), brief(count.weight), count.observed, brief(count.shuffled)});
  }
  return {{"counts", std::move(counts)},
          {"lowest", {brief(report.lowest_beta(0.05)), brief(report.lowest_beta(0.1))}}};
}

void add_sweep(const SweepResult& result, PageJson& page) {
  constexpr std::size_t most_cells = 10'000;
  constexpr std::size_t most_points = 60'000;
  PageJson& sweep = page["sweep"];
  for (const SweepCell& cell :
       std::span(result.cells).first(std::min(most_cells, result.cells.size()))) {
    sweep["cells"].push_back({{"C", cell.c},
                              {"tau", cell.tau},
                              {"beta", cell.beta},
                              {"rule", cell.rule},
                              {"kept", cell.kept},
                              {"size", brief(cell.median_size)},
                              {"density", brief(cell.median_density)},
                              {"genes", cell.genes_covered},
                              {"stability", brief(cell.stability)},
                              {"fdr", brief(cell.fdr)},
                              {"significant", brief(cell.significant)},
                              {"discoveries", brief(cell.discoveries)}});
  }
  for (const SweptRule& rule : result.rules)
    sweep["shuffles"].push_back(shuffles_json(rule.shuffles, most_points / result.rules.size()));
  if (const SweepCell* best = result.most_stable()) sweep["stablest"] = best - result.cells.data();
  if (result.cells.size() <= most_cells) return;
  page["omitted"].push_back(
      fmt::format("The page shows the first {} of {}; sweep.tsv has them all.", grouped(most_cells),
                  counted(result.cells.size(), "cell")));
}

}  // namespace binet
