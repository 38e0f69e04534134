#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "devices/self_check.hpp"
#include "netsam/boosting.hpp"
#include "netsam/rewiring.hpp"
#include "support/devices.hpp"
#include "support/naive_boost.hpp"

namespace binet::test {
namespace {

float exact_correlation(const Profiles& profiles, std::size_t i, std::size_t j) {
  return static_cast<float>(
      to_correlation(static_cast<double>(dot(profiles.row(i), profiles.row(j), profiles.samples))));
}

/// The rounds of one network, with every gene scored for every target.
class PlainRounds {
 public:
  explicit PlainRounds(const Profiles& profiles) : genes_(profiles.rows) {
    for (std::size_t cell = 0; cell < genes_ * genes_; ++cell)
      gram_.push_back(exact_correlation(profiles, cell / genes_, cell % genes_));
    state_ = gram_;
  }

  Pick pick(std::size_t target, Move move, const PriorTable& prior, const Standing* standings) {
    Pick best{};
    double best_score = 0;
    for (std::uint32_t gene = 0; gene < genes_; ++gene) {
      float& b = state_[(target * genes_) + gene];
      b -= move.step * gram_[(move.source * genes_) + gene];
      const double score = gene == target ? 0 : posterior(prior, standings[gene], move.rss, b);
      if (score > best_score) best = {gene, b};
      best_score = std::max(best_score, score);
    }
    return best;
  }

 private:
  std::size_t genes_;
  std::vector<float> gram_;
  std::vector<float> state_;
};

/// Far rougher than any real prior, or else with just two values, so that scores tie.
void randomise_prior(std::mt19937& random, PriorTable& prior, std::span<Standing> standings) {
  std::uniform_real_distribution<float> uniform(0.001F, 1);
  const bool ties = random() % 2 == 0;
  for (auto& row : prior.fit) {
    for (double& fit : row) fit = ties ? 0.5 + (0.01 * (random() % 2)) : uniform(random);
  }
  prior.bins_per_b = std::pow(30.0F, uniform(random)) - 1;
  for (Standing& standing : standings)
    standing = {.room = random() % 9 == 0 ? 0 : uniform(random),
                .bin = std::uint32_t(random() % 11)};
}

class BoostKernel : public OnEachDevice {
 protected:
  /// With copies of a gene, and one that is constant.
  static Profiles awkward_profiles(std::size_t genes, std::size_t samples, unsigned seed) {
    Profiles profiles = network_profiles(genes, samples, seed);
    for (std::size_t copy = 4; copy < genes; copy += 29)
      std::copy_n(profiles.row(1), samples, profiles.row(copy));
    if (genes > 3) std::fill_n(profiles.row(3), samples, 0);
    return profiles;
  }

  static void expect_plain_picks(std::size_t genes, unsigned seed) {
    const Device chosen = device();
    const std::size_t count =
        std::min<std::size_t>(3, chosen.backend->boost_capacity(genes, 30).networks);
    std::vector<Profiles> networks;
    std::vector<PlainRounds> plain;
    plain.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
      plain.emplace_back(networks.emplace_back(awkward_profiles(genes, 5 + (12 * i), seed + i)));
    const auto kernels = chosen.backend->open_boost(genes);
    kernels->start(networks);

    std::mt19937 random(seed);
    std::vector<PriorTable> priors(count);
    std::vector<Standing> standings(count * genes);
    std::vector<Move> moves(standings.size(), {.source = 0, .step = 0, .rss = 1});
    std::vector<Pick> picks(standings.size());
    for (int round = 0; round < 6; ++round) {
      for (PriorTable& prior : priors) randomise_prior(random, prior, standings);
      kernels->round({priors, standings, moves, round % 3 == 0}, picks);
      for (std::size_t row = 0; row < picks.size(); ++row) {
        const std::size_t network = row / genes;
        Move& move = moves[row];
        ASSERT_EQ(picks[row], plain[network].pick(row % genes, move, priors[network],
                                                  &standings[network * genes]))
            << genes << " genes, round " << round << ", row " << row;
        const auto [source, b] = picks[row];
        const float step = row % 5 == 0 ? b : b / 10;
        move = {source, step, std::max(move.rss - (step * ((2 * b) - step)), 0x1p-20F)};
      }
    }
  }

  static std::vector<std::vector<double>> boosted(const Profiles& profiles,
                                                  const BoostOptions& options) {
    Progress silent;
    const Device chosen = device();
    const Regressions fit = boost_networks(*chosen.backend->open_boost(profiles.rows),
                                           {&profiles, 1}, options, true, silent)[0];
    std::vector betas(profiles.rows, std::vector<double>(profiles.rows));
    for (std::size_t target = 0; target < profiles.rows; ++target) {
      for (const Term& term : fit.of(target)) betas[target][term.source] = term.coefficient;
    }
    return betas;
  }

  static double distance(const std::vector<std::vector<double>>& x,
                         const std::vector<std::vector<double>>& y) {
    double greatest = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = 0; j < x.size(); ++j)
        greatest = std::max(greatest, std::abs(x[i][j] - y[i][j]));
    }
    return greatest;
  }
};

TEST_P(BoostKernel, GramIsTheExactProductRoundedOnce) {
  const Device chosen = device();
  for (const auto& [genes, samples] : {std::pair(2, 5), {81, 43}, {167, 9}}) {
    const auto kernels = chosen.backend->open_boost(genes);
    for (const unsigned seed : {1, 2}) {  // the second must leave nothing of the first
      const Profiles profiles = awkward_profiles(genes, samples + (8 * (2 - seed)), seed);
      kernels->start({&profiles, 1});
      const Gram gram = kernels->gram();
      std::size_t wrong = 0;
      for (int cell = 0; cell < genes * genes; ++cell) {
        wrong += gram.row(cell / genes)[cell % genes] !=
                 exact_correlation(profiles, cell / genes, cell % genes);
      }
      EXPECT_EQ(wrong, 0) << genes << " genes";
    }
  }
}

TEST_P(BoostKernel, PicksTheGreatestPosteriorUnderAnyPrior) {
  for (const std::size_t genes : {2, 7, 32, 33, 65, 291}) expect_plain_picks(genes, genes);
}

TEST_P(BoostKernel, AgreesWithNaiveBoostingAndThePriorMatters) {
  const Profiles profiles = network_profiles(27, 31, 3);
  for (const Stop stop : {Stop::bic, Stop::fixed}) {
    const BoostOptions with{.steps = 18, .step_size = 0.2, .prior = Prior::on, .stop = stop};
    BoostOptions without = with;
    without.prior = Prior::off;
    const auto found = boosted(profiles, with);
    const auto plain = boosted(profiles, without);
    EXPECT_LT(distance(found, naive_boost(profiles, with)), 1e-5);
    EXPECT_LT(distance(plain, naive_boost(profiles, without)), 1e-5);
    EXPECT_GT(distance(found, plain), 0.05);
  }
}

TEST_P(BoostKernel, AShuffleHangsOnItsNumberAlone) {
  constexpr std::size_t genes = 21;
  const Profiles values = network_profiles(genes, 24, 5);
  const Groups groups{.cases = 7,
                      .controls = 17,
                      .twins = {{0, 9}, {3, 7}},
                      .values = {values.values.begin(), values.values.end()}};
  std::vector<std::uint32_t> all(genes);
  std::iota(all.begin(), all.end(), 0);
  const NetsamOptions options{.boost = {.steps = 8, .step_size = 0.3}};
  Progress silent;
  const auto expected =
      GroupNetworks(groups, all, options, *cpu::open_backend("portable")).shuffled(0, 7, silent);
  const Device chosen = device();
  const GroupNetworks networks(groups, all, options, *chosen.backend);
  EXPECT_TRUE(std::ranges::equal(networks.shuffled(2, 7, silent), std::span(expected).subspan(2)));
  EXPECT_NE(expected[0], expected[1]);
}

TEST_P(BoostKernel, PassesTheSelfCheck) { check_against_cpu(*device().backend, Work::networks); }

BINET_TEST_ON_EACH_DEVICE(BoostKernel);

}  // namespace
}  // namespace binet::test
