#include "cli/netsam_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "binet/limits.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "core/require.hpp"
#include "io/network_results.hpp"
#include "io/ranked_edges.hpp"
#include "prepare/scaling.hpp"

namespace binet::cli {
namespace {

constexpr std::array<std::string_view, 2> prior_names = {"on", "off"};
constexpr std::array<std::string_view, 2> stop_names = {"bic", "fixed"};
constexpr std::array<std::string_view, 3> learner_names = {"boost", "lasso", "correlation"};
constexpr std::array<std::string_view, 2> edge_score_names = {"evidence", "coefficients"};
constexpr std::array<std::string_view, 2> rank_by_names = {"score", "order"};

class NetworkCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "network",
            .summary = "Infer one gene network by boosting, or by the lasso or correlation",
            .out = "Result folder",
            .positional = ""};
  }

  Options options() override {
    Options options = {
        required(path("expression", expression_, fmt::format("The matrix: {}", matrix_formats))),
        text("subset", subset_, "Only the samples for which this holds, as in \"er=1\""),
        choice("learner", network_.learner, learner_names, "Method"),
        flag("all-pairs", network_.all_pairs, "Also list the pairs without a coefficient"),
        choice("score", network_.score, edge_score_names, "What ranks boosting's pairs"),
        number("lambda", network_.lambda,
               "The lasso's penalty; by default sqrt(log(genes) / samples)"),
        number("alpha", network_.alpha, "Level of the correlation t-test"),
    };
    std::ranges::move(boost_options(network_.boost), std::back_inserter(options));
    std::ranges::move(matrix_.options(), std::back_inserter(options));
    return options;
  }

  std::string run(const Invocation& invocation) override {
    validate(network_);
    Job job(invocation);
    const NetworkInput input =
        prepare_network(std::move(read_matrices({{"expression", expression_}}, matrix_, job)[0]),
                        job.progress(), subset_);
    job.hold(input.profiles.values.size() * sizeof(std::int32_t));
    network_.memory = job.memory();
    const std::size_t genes = input.genes.size();
    const std::size_t samples = input.profiles.samples;
    const std::size_t steps = network_.learner == Learner::boost ? network_.boost.steps : 0;
    const Device device =
        job.open_device(network_multiply_adds(genes, samples, steps), Work::networks);
    const Network network = learn_network(input, network_, device, job.progress());

    job.progress().begin("write", 0);
    write_network_results(job.output(), input, network_, network);
    job.finish({{"genes", genes},
                {"samples", samples},
                {"edges", network.edges},
                {"scale", std::string(name_of(input.scale))}});
    return fmt::format("{} among {} x {}; edges.tsv ranks {}.\n", counted(network.edges, "edge"),
                       counted(genes, "gene"), counted(samples, "sample"),
                       counted(network.pairs.size(), "pair"));
  }

 private:
  std::filesystem::path expression_;
  std::string subset_;
  MatrixSettings matrix_;
  NetworkOptions network_;
};

class EvaluateCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "evaluate",
            .summary = "Score a ranking of gene pairs against a known network",
            .out = "Result folder",
            .positional = ""};
  }

  Options options() override {
    return {
        required(path("edges", edges_, "Pairs of genes with a score, or a network folder")),
        required(path("truth", truth_, "The true edges; their direction does not matter")),
        choice("rank-by", rank_by_, rank_by_names, "What ranks the pairs"),
        count("genes", genes_, "Number of genes; 0 for those that the two files name"),
    };
  }

  std::string run(const Invocation& invocation) override {
    require_count("--genes", genes_, 0, max_rows);
    Job job(invocation);
    job.progress().begin("read", 0);
    EdgeReader reader;
    std::vector<RankedPair> ranking = job.read(
        "edges", std::filesystem::is_directory(edges_) ? edges_ / "edges.tsv" : edges_,
        [&](InputStream& stream) { return reader.ranking(stream, rank_by_, job.memory()); });
    std::vector<RankedPair> truth =
        job.read("truth", truth_, [&](InputStream& stream) { return reader.truth(stream); });
    require_value(genes_ == 0 || genes_ >= reader.genes(), "--genes", static_cast<double>(genes_),
                  fmt::format("at least the {} that the files name", grouped(reader.genes())));

    job.progress().begin("evaluate", 0);
    const Accuracy accuracy =
        evaluate(std::move(ranking), std::move(truth), std::max(genes_, reader.genes()));
    job.progress().begin("write", 0);
    write_accuracy(job.output(), accuracy);
    job.finish({{"auroc", accuracy.auroc}, {"aupr", accuracy.aupr}});
    std::string summary =
        fmt::format("AUROC {:.4f} and AUPR {:.4f} (by chance {:.4f}), for {} among the {} of {}.\n",
                    accuracy.auroc, accuracy.aupr, accuracy.curve.back().precision,
                    counted(accuracy.true_edges, "true edge"), counted(accuracy.pairs, "pair"),
                    counted(accuracy.genes, "gene"));
    if (accuracy.ranked < accuracy.pairs) {
      summary += fmt::format(
          "{} are ranked, and the rest tie for last; binet network --all-pairs ranks them all.\n",
          grouped(accuracy.ranked));
    }
    return summary;
  }

 private:
  std::filesystem::path edges_;
  std::filesystem::path truth_;
  RankBy rank_by_ = RankBy::score;
  std::size_t genes_ = 0;
};

}  // namespace

Options boost_options(BoostOptions& options) {
  return {
      count("steps", options.steps, "Rounds of boosting"),
      number("step-size", options.step_size, "Share of a fit that each round takes"),
      choice("prior", options.prior, prior_names, "The scale-free prior"),
      choice("stop", options.stop, stop_names, "Keep each gene's best round, or the last"),
  };
}

std::vector<std::unique_ptr<Command>> netsam_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(netsam_command());
  commands.push_back(std::make_unique<NetworkCommand>());
  commands.push_back(std::make_unique<EvaluateCommand>());
  commands.push_back(simulate_network_command());
  return commands;
}

}  // namespace binet::cli
