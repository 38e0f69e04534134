#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "binet/error.hpp"
#include "binet/survive.hpp"
#include "cli/cohort_inputs.hpp"
#include "cli/command.hpp"
#include "cli/job.hpp"
#include "cli/set_inputs.hpp"
#include "cli/survive_summary.hpp"
#include "core/wording.hpp"

#include "io/survival_results.hpp"
#include "prepare/scaling.hpp"
#include "survival/compare.hpp"

namespace binet::cli {
namespace {

/// Notes on each test of a set that outcomes helped to choose. Returns a line for the summary.
std::string mark_chosen_sets(std::span<const SetSource> sources, SurviveResult& result) {
  std::size_t marked = 0;
  for (std::size_t set = 0; set < result.sets.size(); ++set) {
    const std::string& cohort = sources[result.sets[set].collection].chosen_in;
    if (cohort.empty()) continue;
    ++marked;
    const std::string note = std::string(chosen_note) + cohort;
    for (CohortScreen& screen : result.screens) {
      add_note(screen.tests[set].note, note);
      if (!screen.validations.empty()) add_note(screen.validations[set].note, note);
    }
  }
  if (marked == 0) return "";
  return fmt::format(
      "Chosen after seeing outcomes: {}. Only other patients can test those; see the note.\n",
      counted(marked, "set"));
}

class SurviveCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "survive",
            .summary = "Split cohorts in two by each gene set, and test the groups for survival",
            .out = "Result folder",
            .positional = ""};
  }

  Options options() override {
    Options options = {required(paths("sets", sets_, "Result folders, GMT files or gene lists"))};
    for (Options more : {cohorts_.defaults.options(), split_options(survive_)})
      std::ranges::move(more, std::back_inserter(options));
    options.insert(
        options.end(),
        {
            paths("untested-sets", untested_, "More sets that --adjust-set may name"),
            count("random-sets", survive_.random_sets, "Random sets of each size, for random_p"),
            path("universe", universe_, "Genes to draw random sets from"),
            count("bootstrap", survive_.bootstrap, "Resamples of each test with p < alpha"),
            count("permutations", survive_.permutations,
                  "Shuffles of the outcomes, for a cohort's count of hits"),
            text("train", survive_.train, "Cohort whose splits are validated in the others"),
            flag("write-groups", write_groups_, "Also write each patient's group to groups.tsv"),
        });
    return options;
  }

  Options add_item(std::string_view list) override {
    return list == "cohort" ? cohorts_.add() : Options();
  }

  [[nodiscard]] std::vector<std::string> cohort_names() const override { return cohorts_.names(); }

  [[nodiscard]] bool shares_work() const override { return true; }

  void rehearse(Job& job) override {
    resolve();
    validate(read_cohorts(whole_sets(read_set_sources(sets_, universe_, false, job)), true, job),
             survive_);
  }

  std::string run(const Invocation& invocation) override {
    survive_.seed = invocation.common.seed;
    resolve();
    Job job(invocation);
    survive_.memory = job.memory();

    job.progress().begin("read", 0);
    const std::vector<SetSource> sources = read_set_sources(sets_, universe_, false, job);
    const std::vector<SetCollection> collections = whole_sets(sources);
    const std::vector<Cohort> cohorts = read_cohorts(collections, false, job);
    const Device device =
        job.open_device(screen_multiply_adds(collections, cohorts, survive_), Work::survival);
    SurviveResult result = survive(collections, cohorts, survive_, device, job.progress());
    if (!job.leads()) return "";
    const std::string caution = mark_chosen_sets(sources, result);

    job.progress().begin("write", 0);
    write_survival_results(job.output(), cohorts, survive_, result, write_groups_);
    std::size_t splits = 0;
    for (const CohortScreen& screen : result.screens) splits += screen.splits;
    std::vector<std::string> scales(cohorts.size());
    std::ranges::transform(cohorts, scales.begin(),
                           [](const Cohort& cohort) { return name_of(cohort.scale); });
    job.finish({{"sets", result.sets.size()}, {"splits", splits}, {"scales", scales}});
    return survive_summary(cohorts, survive_, result) + caution;
  }

 private:
  void resolve() {
    validate(survive_);
    cohorts_.resolve();
  }

  std::vector<GeneSet> adjustment_sets(const std::filesystem::path& place,
                                       std::span<const SetCollection> collections, Job& job) const {
    if (std::filesystem::exists(place)) return read_set_file("adjust-set", place, job);
    std::vector<SetCollection> all = whole_sets(read_set_sources(untested_, {}, false, job));
    all.insert(all.begin(), collections.begin(), collections.end());
    for (const SetCollection& collection : all) {
      const auto named =
          std::ranges::find(collection.sets, place.filename().string(), &GeneSet::name);
      if (named != collection.sets.end()) return {*named};
    }
    throw InputError(fmt::format("--adjust-set: {} is neither a file nor the name of a set",
                                 shown(place.string())));
  }

  std::vector<Cohort> read_cohorts(std::span<const SetCollection> collections, bool before_mining,
                                   Job& job) {
    return cohorts_.read(job, [&](const std::filesystem::path& place) {
      const bool to_come = before_mining && place.filename().string().starts_with("BiNet");
      return to_come ? std::vector<GeneSet>() : adjustment_sets(place, collections, job);
    });
  }

  std::vector<std::string> untested_;
  std::vector<std::string> sets_;
  std::filesystem::path universe_;
  CohortList cohorts_;
  SurviveOptions survive_;
  bool write_groups_ = false;
};

}  // namespace

std::unique_ptr<Command> survive_command() { return std::make_unique<SurviveCommand>(); }

}  // namespace binet::cli
