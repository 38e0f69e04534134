#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <list>

#include "binet/error.hpp"
#include "binet/survive.hpp"
#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "cli/survive_summary.hpp"
#include "core/wording.hpp"
#include "io/gene_sets.hpp"
#include "io/stored_sets.hpp"
#include "io/survival_results.hpp"
#include "prepare/scaling.hpp"

namespace binet::cli {
namespace {

struct CohortSettings {
  std::string name;
  std::filesystem::path expression;
  std::filesystem::path adjust_set;
  MatrixSettings matrix;
  CohortOptions cohort;

  Options options() {
    Options options = {
        path("expression", expression, "The cohort's matrix: TSV, CSV, gzip or an imported .h5"),
        text("name", name, "The cohort's name in the tables; by default its subset, or \"cohort\""),
        text("time", cohort.time, "Clinical column of the time to the event or to censoring"),
        text("event", cohort.event, "Clinical column that says whether the event was seen"),
        text("event-value", cohort.event_value,
             "The value that marks an event, if the coding is unusual"),
        text("subset", cohort.subset,
             "Only the patients for whom this holds, as in \"er=1 & age<=50\""),
        number("min-coverage", cohort.min_coverage, "Share of a set's genes that must be measured"),
        list("adjust", cohort.adjust, "Clinical columns for a second, adjusted Cox model"),
        path("adjust-set", adjust_set, "File of genes, or a set's name; adjusts for their median"),
    };
    std::ranges::move(matrix.options(), std::back_inserter(options));
    return options;
  }

  void resolve() {
    if (!cohort.subset.empty()) cohort.name = cohort.subset;
    if (!name.empty()) cohort.name = name;
    if (expression.empty()) throw InputError("--expression is required; see binet survive --help");
    validate(cohort);
  }
};

class SurviveCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "survive",
            .summary = "Split cohorts in two by each gene set, and test the groups for survival",
            .out = "Result folder",
            .positional = ""};
  }

  Options options() override {
    Options options = {
        required(paths("sets", sets_, "GMT file, gene list or mine folder; may be repeated"))};
    std::ranges::move(defaults_.options(), std::back_inserter(options));
    options.insert(
        options.end(),
        {
            count("restarts", survive_.restarts, "Starts of k-means for each split"),
            count("min-group", survive_.min_group, "Least number of patients in a group"),
            number("alpha", survive_.alpha, "Level of significance"),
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
    return list == "cohort" ? listed_.emplace_back(defaults_).options() : Options();
  }

  std::string run(const Invocation& invocation) override {
    survive_.seed = invocation.common.seed;
    validate(survive_);
    if (listed_.empty()) listed_.push_back(defaults_);
    for (CohortSettings& settings : listed_) in_cohort(settings, [&] { settings.resolve(); });
    Job job(invocation);
    survive_.memory = job.memory();

    const std::vector<SetCollection> collections = read_collections(job);
    std::vector<Cohort> cohorts;
    for (CohortSettings& settings : listed_) {
      in_cohort(settings, [&] { cohorts.push_back(read_cohort(settings, collections, job)); });
      job.hold(cohorts.back().values.size() * sizeof(double));
    }
    const Device device =
        job.open_device(screen_multiply_adds(collections, cohorts, survive_), Work::survival);
    const SurviveResult result = survive(collections, cohorts, survive_, device, job.progress());

    job.progress().begin("write", 0);
    write_survival_results(job.output(), cohorts, survive_, result, write_groups_);
    std::size_t splits = 0;
    for (const CohortScreen& screen : result.screens) splits += screen.splits;
    std::vector<std::string> scales(cohorts.size());
    std::ranges::transform(cohorts, scales.begin(),
                           [](const Cohort& cohort) { return name_of(cohort.scale); });
    job.finish({{"sets", result.sets.size()}, {"splits", splits}, {"scales", scales}});
    return survive_summary(cohorts, survive_, result);
  }

 private:
  /// Says which of several cohorts an error is about.
  template <class Step>
  void in_cohort(const CohortSettings& settings, const Step& step) const {
    try {
      step();
    } catch (const InputError& error) {
      if (listed_.size() == 1) throw;
      throw InputError(fmt::format("cohort {}: {}", shown(settings.cohort.name), error.what()));
    }
  }

  static std::vector<GeneSet> read_some_sets(const std::string& option,
                                             const std::filesystem::path& file, Job& job) {
    std::vector<GeneSet> sets = job.read(option, file, read_gene_sets);
    if (sets.empty()) throw InputError(fmt::format("{} is empty", file.string()));
    return sets;
  }

  std::vector<SetCollection> read_collections(Job& job) const {
    job.progress().begin("read", 0);
    std::vector<std::string> universe;
    if (!universe_.empty()) {
      for (GeneSet& set : read_some_sets("universe", universe_, job))
        std::ranges::move(set.genes, std::back_inserter(universe));
      if (universe.empty()) throw InputError(fmt::format("{} names no gene", universe_.string()));
    }
    std::vector<SetCollection> collections;
    for (const std::string& place : sets_) {
      // A mine folder may rightly have no sets.
      const bool folder = std::filesystem::is_directory(place);
      SetCollection& added = collections.emplace_back();
      added.sets = folder ? job.read("sets", sets_file_of(place), read_gene_sets)
                          : read_some_sets("sets", place, job);
      added.universe = folder && universe.empty() ? mined_genes_of(place) : universe;
      job.progress().note(fmt::format(
          "read {}: {}; random sets are drawn from {}", place, counted(added.sets.size(), "set"),
          added.universe.empty()
              ? "all of a cohort's genes"
              : counted(added.universe.size(), universe.empty() ? "mined gene" : "listed gene")));
    }
    return collections;
  }

  static std::vector<GeneSet> adjustment_sets(const std::filesystem::path& place,
                                              std::span<const SetCollection> collections,
                                              Job& job) {
    if (place.empty()) return {};
    for (const SetCollection& collection : collections) {
      const auto named =
          std::ranges::find(collection.sets, place.filename().string(), &GeneSet::name);
      if (named != collection.sets.end() && !std::filesystem::exists(place)) return {*named};
    }
    if (!std::filesystem::exists(place)) {
      throw InputError(fmt::format("--adjust-set: {} is neither a file nor the name of a set",
                                   shown(place.string())));
    }
    return read_some_sets("adjust-set", place, job);
  }

  static Cohort read_cohort(CohortSettings& settings, std::span<const SetCollection> collections,
                            Job& job) {
    settings.cohort.adjust_sets = adjustment_sets(settings.adjust_set, collections, job);
    std::vector<Expression> matrices =
        read_matrices({{"expression", settings.expression}}, settings.matrix, job);
    return prepare_cohort(std::move(matrices[0]), settings.cohort, job.progress());
  }

  std::vector<std::string> sets_;
  std::filesystem::path universe_;
  CohortSettings defaults_;
  std::list<CohortSettings> listed_;  ///< options stay bound to them
  SurviveOptions survive_;
  bool write_groups_ = false;
};

}  // namespace

std::unique_ptr<Command> survive_command() { return std::make_unique<SurviveCommand>(); }

}  // namespace binet::cli
