#include "devices/self_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "binet/prepare.hpp"
#include "binet/simulate.hpp"
#include "cpu/cpu_backend.hpp"

namespace binet {
namespace {

struct Answers {
  std::vector<float> matrix;
  std::vector<Edge> seeds;
  std::vector<Members> grown;
};

Answers solve(const PreparedPair& pair, Backend& backend) {
  constexpr std::size_t host_bytes = std::size_t{1} << 20;
  constexpr std::size_t sampled_seeds = 12;
  const auto kernels = backend.load_pair(pair.tumor.profiles, pair.stroma.profiles, host_bytes);
  Answers answers;
  answers.matrix.resize(pair.tumor.ids.size() * pair.stroma.ids.size());
  kernels->correlate(0, answers.matrix);

  Progress silent;
  EdgeFloor floor({.beta = 0.5, .min_weight = {}}, answers.matrix.size());
  kernels->list_edges(floor, silent);
  answers.seeds =
      kernels->edges_from(floor.threshold(), answers.matrix.size()).value_or(std::vector<Edge>());
  std::vector<Edge> sample;
  for (std::size_t i = 0; i < answers.seeds.size();
       i += 1 + (answers.seeds.size() / sampled_seeds)) {
    sample.push_back(answers.seeds[i]);
  }
  answers.grown = kernels->grow(sample, {.c = 36, .tau = 2});
  return answers;
}

}  // namespace

void check_against_cpu(Backend& backend) {
  SimulatedPair data = simulate_pair({.genes = 133, .samples = 21, .binets = 2, .binet_size = 7});
  data.stroma.rows.resize(75);
  data.stroma.values.resize(data.stroma.rows.size() * data.stroma.samples.size());
  Progress silent;
  const PreparedPair pair = prepare_pair(std::move(data.tumor), std::move(data.stroma), {}, silent);

  const Answers expected = solve(pair, *cpu::open_backend("portable"));
  const Answers found = solve(pair, backend);
  const auto require = [&](bool same, std::string_view what) {
    if (same) return;
    throw std::runtime_error(
        fmt::format("{} gives other {} than the CPU on a test problem", backend.name(), what));
  };
  require(found.matrix == expected.matrix, "correlations");
  require(found.seeds == expected.seeds, "seeds");
  require(found.grown == expected.grown, "BiNets");
}

}  // namespace binet
