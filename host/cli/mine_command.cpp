#include <array>

#include "binet/mine.hpp"
#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "cli/mine_summary.hpp"
#include "io/results.hpp"

namespace binet::cli {
namespace {

constexpr std::array<std::string_view, 2> sign_names = {"positive", "negative"};

class MineCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {
        .name = "mine",
        .summary = "Grow dense tumor x stroma networks (BiNets) from the strongest correlations",
        .out = "Result folder",
        .positional = ""};
  }

  Options options() override {
    Options options = input_.options();
    options.insert(
        options.end(),
        {
            choice("sign", input_.prepare.sign, sign_names, "Which correlations count as strong"),
            number("C", mine_.c, "Higher keeps a young BiNet denser"),
            number("tau", mine_.tau, "Offset of a BiNet's size in the growth rule"),
            number("beta", mine_.beta, "Seeds reach this share of the greatest weight"),
            number("min-weight", mine_.min_weight, "Seeds reach this weight; replaces --beta"),
            count("min-genes", mine_.min_genes, "Distinct genes that a BiNet needs to be kept"),
            count("max-seeds", mine_.max_seeds, "Refuse a job with more seeds than this"),
        });
    return options;
  }

  void rehearse(Job& job) override {
    validate(mine_);
    read_pair(input_, job);
  }

  std::string run(const Invocation& invocation) override {
    validate(mine_);
    Job job(invocation);
    mine_.memory = job.memory();
    const PreparedPair pair = read_pair(input_, job);
    const MineResult result =
        mine(pair, mine_, job.open_device(multiply_adds(pair)), job.progress());
    job.progress().begin("write", 0);
    write_mine_results(job.output(), pair, result);
    job.finish(mine_figures(pair, mine_, result));
    return mine_summary(pair, mine_, result);
  }

 private:
  PairSettings input_;
  MineOptions mine_;
};

}  // namespace

std::unique_ptr<Command> mine_command() { return std::make_unique<MineCommand>(); }

}  // namespace binet::cli
