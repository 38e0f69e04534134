#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "binet/error.hpp"
#include "binet/sweep.hpp"
#include "cli/cohort_inputs.hpp"
#include "cli/command.hpp"
#include "cli/mine_options.hpp"
#include "cli/mine_summary.hpp"
#include "core/wording.hpp"
#include "io/sweep_results.hpp"

namespace binet::cli {
namespace {

std::string cell_in_words(const SweepCell& cell) {
  return fmt::format("-C {} --tau {} --beta {}", cell.c, cell.tau, cell.beta);
}

std::string sweep_summary(const PreparedPair& pair, const SweepResult& result,
                          const SweepOptions& options) {
  const auto [fewest, most] = std::ranges::minmax_element(result.cells, {}, &SweepCell::kept);
  std::string text =
      fmt::format("{}, from {}. They keep {} to {}, with {} in all.\n",
                  counted(result.cells.size(), "cell"), shape_in_words(pair), grouped(fewest->kept),
                  counted(most->kept, "BiNet"), counted(result.distinct_sets, "distinct gene set"));
  if (const SweepCell* stablest = result.most_stable()) {
    text +=
        fmt::format("Most stable{}: {}, with {} and stability {:.2f}.\n",
                    options.mine.shuffles > 0 ? " at fdr <= 0.05" : "", cell_in_words(*stablest),
                    counted(stablest->kept, "kept BiNet"), stablest->stability);
  }
  if (options.mine.shuffles == 0)
    return text + "Add --shuffles 20 to see how many of them chance would give.\n";
  const std::size_t sound =
      std::ranges::count_if(result.cells, [](const SweepCell& cell) { return cell.fdr <= 0.05; });
  text += fmt::format(
      "{} of the cells have fdr <= 0.05; sweep.tsv has the lowest beta for each C and tau.\n",
      grouped(sound));
  if (result.rules.size() == 1) text += lowest_betas_line(result.rules[0].shuffles);
  return text;
}

class SweepCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "sweep",
            .summary = "Mine a whole grid of C, tau and beta for the price of a few runs",
            .out = "Result folder",
            .positional = ""};
  }

  Options options() override {
    Options options = input_.options();
    options.insert(options.end(),
                   {
                       numbers("C", sweep_.c, "Values of C, as 25,36 or 20:100:20"),
                       numbers("tau", sweep_.tau, "Values of tau"),
                       numbers("beta", sweep_.beta, "Values of beta, as 0.6:0.9:0.05"),
                   });
    for (Options more : {mining_options(input_.prepare, sweep_.mine),
                         cohorts_.defaults.outcome_options(), split_options(sweep_.survive)})
      std::ranges::move(more, std::back_inserter(options));
    for (Option& option : cohorts_.defaults.matrix.options()) {
      option.help = fmt::format("As {}, for the cohort", option.spelling());
      option.name.insert(0, "cohort-");
      options.push_back(std::move(option));
    }
    return options;
  }

  Options add_item(std::string_view list) override {
    return list == "cohort" ? cohorts_.add() : Options();
  }

  [[nodiscard]] bool shares_work() const override {
    return sweep_.mine.shuffles > 0 || has_cohorts();
  }

  void rehearse(Job& job) override {
    resolve();
    read_pair(input_, job);
    validate(read_cohorts(job), sweep_.survive);
  }

  std::string run(const Invocation& invocation) override {
    sweep_.mine.seed = sweep_.survive.seed = invocation.common.seed;
    resolve();
    Job job(invocation);
    const std::vector<Cohort> cohorts = read_cohorts(job);
    sweep_.mine.memory = job.memory();
    const PreparedPair pair = read_pair(input_, job);
    const auto passes = static_cast<double>(1 + sweep_.mine.shuffles);
    const Device device = job.open_device(
        passes * multiply_adds(pair), cohorts.empty() ? Work::mining : Work::mining_and_survival);
    const SweepResult result = sweep(pair, cohorts, sweep_, device, job.progress());
    if (!job.leads()) return "";

    job.progress().begin("write", 0);
    write_sweep_results(job.output(), pair, result);
    Settings figures = shape_for_record(pair);
    figures.insert(figures.end(), {{"cells", result.cells.size()},
                                   {"seeds_grown", result.trajectories.size()},
                                   {"distinct_sets", result.distinct_sets},
                                   {"splits", result.distinct_sets * cohorts.size()}});
    job.finish(figures);
    return sweep_summary(pair, result, sweep_);
  }

 private:
  [[nodiscard]] bool has_cohorts() const {
    const CohortSettings& one = cohorts_.defaults;
    return cohorts_.has_list() || !one.expression.empty() || !one.cohort.time.empty() ||
           !one.cohort.event.empty();
  }

  void resolve() {
    validate(sweep_);
    if (!has_cohorts()) return;
    // --clinical is the cohort's, as in survive, unless the cohort has a table of its own.
    if (MatrixSettings& own = cohorts_.defaults.matrix;
        !cohorts_.has_list() && own.clinical.empty()) {
      const PrepareOptions& pair = input_.prepare;
      if (pair.covariates.empty() && (pair.tumor_where + pair.stroma_where + pair.pair_by).empty())
        std::swap(own.clinical, input_.matrix.clinical);
    }
    cohorts_.resolve();
  }

  std::vector<Cohort> read_cohorts(Job& job) {
    if (!has_cohorts()) return {};
    return cohorts_.read(job, [](const std::filesystem::path&) { return std::vector<GeneSet>(); });
  }

  PairSettings input_;
  CohortList cohorts_;
  SweepOptions sweep_;
};

}  // namespace

std::unique_ptr<Command> sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace binet::cli
