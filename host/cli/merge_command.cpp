#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "binet/error.hpp"
#include "binet/merge.hpp"
#include "cli/command.hpp"
#include "cli/job.hpp"
#include "core/wording.hpp"
#include "io/merge_results.hpp"
#include "io/stored_networks.hpp"
#include "io/stored_survival.hpp"
#include "report/doubts.hpp"

namespace binet::cli {
namespace {

enum class Select : std::uint8_t { all, p, q, random };
constexpr std::array<std::string_view, 4> select_names = {"all", "p", "q", "random"};

bool significant_somewhere(const StoredSurvival& survival, std::size_t set, Select column) {
  return std::ranges::any_of(survival.result.screens, [&](const CohortScreen& screen) {
    const SurvivalTest& test = screen.tests[set];
    if (column == Select::random) return test.random_p < survival.alpha;
    return (column == Select::q ? test.log10_q : test.groups.log10_p) < std::log10(survival.alpha);
  });
}

std::string merge_summary(const MergeResult& result, std::size_t binets, std::size_t kept,
                          double density) {
  std::string text = fmt::format("{} at density >= {}, from {} of {}.\n",
                                 counted(result.macros.size(), "macro network"), density,
                                 grouped(binets), counted(kept, "kept BiNet"));
  const auto count = [&](const auto& holds) {
    return static_cast<std::size_t>(std::ranges::count_if(result.macros, holds));
  };
  if (const auto lone = count(rests_on_one_patient)) {
    text += fmt::format("One patient supplies over half the weight of {}; see top_sample_share.\n",
                        grouped(lone));
  }
  if (const auto thin = count([&](const BiNet& macro) { return macro.density < density; }))
    text += fmt::format("Left alone, being less dense than that: {}.\n", counted(thin, "BiNet"));
  return text;
}

class MergeCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "merge",
            .summary = "Unite BiNets into macro networks, with a dendrogram",
            .out = "Result folder",
            .positional = ""};
  }

  Options options() override {
    return {
        required(path("from", from_, "Folder from binet mine")),
        path("survival", survival_, "Folder from binet survive, with the tests of its BiNets"),
        number("density", merge_.density, "Merging stops at a union less dense than this"),
        choice("select", select_, select_names,
               "All kept BiNets, or those significant in some cohort by this column"),
    };
  }

  void rehearse(Job& /*job*/) override { validate(merge_); }

  std::string run(const Invocation& invocation) override {
    validate(merge_);
    if (select_ != Select::all && survival_.empty())
      throw InputError("--select needs --survival, a folder from binet survive");
    Job job(invocation);
    job.progress().begin("read", 0);
    StoredNetworks mined = read_networks(from_, "mine", WithProfiles::yes);
    job.use_result("from", from_);
    job.hold((mined.pair.tumor.profiles.values.size() + mined.pair.stroma.profiles.values.size()) *
             sizeof(std::int32_t));
    const std::size_t kept = std::ranges::count_if(mined.networks, &BiNet::kept);
    const MergedBiNets chosen = choose(mined, job);
    std::vector<BiNet> binets;
    binets.reserve(chosen.numbers.size());
    for (const std::uint32_t number : chosen.numbers)
      binets.push_back(std::move(mined.networks[number - 1]));

    merge_.memory = job.memory();
    const MergeResult result = merge(mined.pair, binets, merge_, job.progress());
    job.progress().begin("write", 0);
    write_merge_results(job.output(), mined.pair, chosen, result);
    job.finish({{"kept", kept}, {"merged", binets.size()}, {"macros", result.macros.size()}});
    return merge_summary(result, binets.size(), kept, merge_.density);
  }

 private:
  MergedBiNets choose(const StoredNetworks& mined, Job& job) const {
    std::optional<StoredSurvival> survival;
    if (!survival_.empty()) {
      survival = read_survival(survival_);
      job.use_result("survival", survival_);
    }
    MergedBiNets chosen;
    std::size_t untested = 0;
    std::size_t kept = 0;
    for (std::uint32_t i = 0; i < mined.networks.size(); ++i) {
      if (!mined.networks[i].kept) continue;
      ++kept;
      if (survival) {
        const std::optional<std::size_t> set = survival->find(mined.gene_set(i));
        untested += set ? 0 : 1;
        const auto passes = [&](Select by) {
          return set && significant_somewhere(*survival, *set, by);
        };
        if (select_ != Select::all && !passes(select_)) continue;
        chosen.significant.push_back(passes(Select::p) ? 1 : 0);
      }
      chosen.numbers.push_back(i + 1);
    }
    if (untested > 0) {
      throw InputError(fmt::format(
          "{} has no test of {} of the {} in {}. Run binet survive --sets on that folder",
          survival_.string(), grouped(untested), counted(kept, "kept BiNet"), from_.string()));
    }
    for (std::size_t i = 0; select_ != Select::all && i < survival->cohorts.size(); ++i)
      chosen.chosen_in += (i == 0 ? "" : " and ") + survival->cohorts[i].name;
    return chosen;
  }

  std::filesystem::path from_;
  std::filesystem::path survival_;
  MergeOptions merge_;
  Select select_ = Select::all;
};

}  // namespace

std::unique_ptr<Command> merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace binet::cli
