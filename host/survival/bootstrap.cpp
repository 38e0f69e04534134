#include "survival/bootstrap.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "stats/cox.hpp"
#include "stats/tails.hpp"
#include "survival/compare.hpp"

namespace binet {
namespace {

struct Replicate {
  bool found = false;
  bool significant = false;
  double agreement = 0;
  double hazard_ratio = not_available;  ///< may be 0 or infinite
};

/// A patient's exit as often as the patient was drawn.
std::vector<Exit> resampled_exits(std::span<const Exit> exits, const Entries& entries) {
  std::vector<Exit> repeated;
  repeated.reserve(exits.size());
  for (const Exit& exit : exits) {
    repeated.insert(repeated.end(), entries.copies_of(exit.patient),
                    {.patient = exit.patient, .event = exit.event, .ends_time = 0});
    if (exit.ends_time != 0 && !repeated.empty()) repeated.back().ends_time = 1;
  }
  return repeated;
}

Replicate judge(const Split& split, const Entries& entries, std::span<const std::uint32_t> original,
                std::span<const Exit> exits, double alpha) {
  if (!split.found()) return {};
  // The new groups take their names from their overlap with the original ones, never from outcome.
  std::vector<std::uint8_t> high_risk = members_of(split.group, exits.size());
  std::size_t drawn = 0;
  std::size_t same = 0;
  for (std::uint32_t p = 0; p < exits.size(); ++p) {
    const std::size_t present = entries.copies_of(p) > 0 ? 1 : 0;
    drawn += present;
    same += high_risk[p] == bit_of(original.data(), p) ? present : 0;
  }
  const bool swap =
      2 * same == drawn ? bit_of(original.data(), entries.patient_of(0)) != 0 : 2 * same < drawn;
  for (std::uint8_t& member : high_risk) member ^= swap ? 1 : 0;

  Replicate replicate{
      .found = true,
      .agreement = static_cast<double>(std::max(same, drawn - same)) / static_cast<double>(drawn)};
  const LogRank& sums = split.log_rank;
  if (!sums.defined()) return replicate;
  replicate.significant = (swap ? sums.excess < 0 : sums.excess > 0) &&
                          log10_chi2_tail(sums.chi2()) < std::log10(alpha);
  const CoxFit fit = fit_cox(resampled_exits(exits, entries), high_risk);
  if (fit.state == CoxFit::State::converged)
    replicate.hazard_ratio = std::exp(fit.log_hazard_ratio);
  if (fit.state == CoxFit::State::diverged)
    replicate.hazard_ratio = fit.log_hazard_ratio > 0 ? HUGE_VAL : 0;
  return replicate;
}

/// Linear between neighbours, as R's default.
double quantile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const double low = sorted[static_cast<std::size_t>(place)];
  const double high = sorted[static_cast<std::size_t>(std::ceil(place))];
  return std::isinf(high) ? high : std::lerp(low, high, place - std::floor(place));
}

/// The replicates of one test so far.
class StabilityTally {
 public:
  void add(const Replicate& replicate) {
    ++replicates_;
    found_ += replicate.found ? 1 : 0;
    significant_ += replicate.significant ? 1 : 0;
    agreement_ += replicate.agreement;
    if (!std::isnan(replicate.hazard_ratio)) hazard_ratios_.push_back(replicate.hazard_ratio);
  }

  void add(const StabilityTally& part) {
    replicates_ += part.replicates_;
    found_ += part.found_;
    significant_ += part.significant_;
    agreement_ += part.agreement_;
    hazard_ratios_.insert(hazard_ratios_.end(), part.hazard_ratios_.begin(),
                          part.hazard_ratios_.end());
    interval_ = part.interval_;
  }

  /// Replaces the hazard ratios by their interval, once no more will come.
  void close() {
    if (hazard_ratios_.empty()) return;
    std::ranges::sort(hazard_ratios_);
    interval_ = {quantile(hazard_ratios_, 0.025), quantile(hazard_ratios_, 0.975)};
    hazard_ratios_ = std::vector<double>();
  }

  Stability finish() && {
    close();
    return {.significant = significant_ / replicates_,
            .hr_low = interval_[0],
            .hr_high = interval_[1],
            .agreement = found_ > 0 ? agreement_ / found_ : not_available};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(replicates_, found_, significant_, agreement_, hazard_ratios_, interval_[0],
            interval_[1]);
  }

 private:
  double replicates_ = 0;
  double found_ = 0;
  double significant_ = 0;
  double agreement_ = 0;
  std::vector<double> hazard_ratios_;
  std::array<double, 2> interval_ = {not_available, not_available};
};

}  // namespace

Resample resample_patients(const RandomStream& random, std::uint64_t replicate,
                           std::uint32_t patients) {
  Resample resample{.first = std::vector<std::uint32_t>(patients + 1),
                    .patient = std::vector<std::uint32_t>(patients + 1)};
  RandomStream::Block words{};
  for (std::uint32_t draw = 0; draw < patients; ++draw) {
    if (draw % words.size() == 0) words = random.block(replicate, draw, draw_resample);
    ++resample.first[below(patients, words[draw % words.size()]) + 1];
  }
  std::inclusive_scan(resample.first.begin(), resample.first.end(), resample.first.begin());
  // An entry's patient is the number of patients whose entries end at or before it.
  for (std::uint32_t p = 1; p <= patients; ++p) ++resample.patient[resample.first[p]];
  resample.patient.pop_back();
  std::inclusive_scan(resample.patient.begin(), resample.patient.end(), resample.patient.begin());
  return resample;
}

void bootstrap_hits(const Cohort& cohort, const MatchedSets& matched, const SurviveOptions& options,
                    SplitRunner& runner, CohortScreen& screen) {
  const std::size_t resamples = options.bootstrap;
  if (resamples == 0) return;
  std::vector<std::size_t> hits;
  std::vector<std::uint64_t> keys;
  std::size_t genes = 0;
  for (std::size_t set = 0; set < screen.tests.size(); ++set) {
    if (!is_significant(screen.tests[set], options)) continue;
    hits.push_back(set);
    keys.push_back(key_of(cohort, matched.sets[set].rows));
    genes += resamples * matched.sets[set].rows.size();
  }

  const auto plan = [&](std::size_t i) {
    const std::uint64_t key = keys[i / resamples];
    const std::uint64_t replicate = 1 + (i % resamples);
    return SplitTest{.genes = matched.sets[hits[i / resamples]].rows,
                     .key = key,
                     .replicate = replicate,
                     .resample = resample_patients(RandomStream(options.seed, key), replicate,
                                                   cohort.patients.size())};
  };
  const auto digest = [&](std::size_t i, const Resample& resample, const Split& split) {
    return judge(split, resample.entries(), screen.tests[hits[i / resamples]].high_risk,
                 runner.exits(), options.alpha);
  };
  // A task is a test's resamples, or a part of very many, so that little but its summary travels.
  constexpr std::size_t part_size = 2000;
  const std::size_t parts = (resamples + part_size - 1) / part_size;
  const auto first_of = [&](std::size_t task) {
    return (task / parts * resamples) + (task % parts * part_size);
  };
  const auto work = [&](std::size_t lane, std::size_t first, std::size_t last) {
    std::vector<StabilityTally> tallies(last - first);
    runner.stream(lane, first_of(first), first_of(last), plan, digest,
                  [&](std::size_t i, const Replicate& replicate) {
                    StabilityTally& tally =
                        tallies[(i / resamples * parts) + (i % resamples / part_size) - first];
                    tally.add(replicate);
                    if (parts == 1 && (i + 1) % resamples == 0) tally.close();
                  });
    return tallies;
  };
  StabilityTally whole;
  runner.share({.stage = "bootstrap", .count = hits.size() * parts, .units = genes},
               hits.size() * resamples, work, [&](std::size_t task, const StabilityTally& part) {
                 whole.add(part);
                 if ((task + 1) % parts == 0)
                   screen.tests[hits[task / parts]].bootstrap = std::exchange(whole, {}).finish();
               });
}

}  // namespace binet
