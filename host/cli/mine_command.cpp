#include <algorithm>
#include <iterator>

#include "binet/mine.hpp"
#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "cli/mine_options.hpp"
#include "cli/mine_summary.hpp"
#include "io/results.hpp"

namespace binet::cli {
namespace {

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
            number("C", mine_.c, "Higher keeps a young BiNet denser"),
            number("tau", mine_.tau, "Offset of a BiNet's size in the growth rule"),
            number("beta", mine_.beta, "Seeds reach this share of the greatest weight"),
            number("min-weight", mine_.min_weight, "Seeds reach this weight; replaces --beta"),
        });
    std::ranges::move(mining_options(input_.prepare, mine_), std::back_inserter(options));
    return options;
  }

  [[nodiscard]] bool shares_work() const override { return mine_.shuffles > 0; }

  void rehearse(Job& job) override {
    validate(mine_);
    read_pair(input_, job);
  }

  std::string run(const Invocation& invocation) override {
    validate(mine_);
    Job job(invocation);
    mine_.memory = job.memory();
    mine_.seed = invocation.common.seed;
    const PreparedPair pair = read_pair(input_, job);
    const MineResult result = mine(
        pair, mine_, job.open_device(static_cast<double>(1 + mine_.shuffles) * multiply_adds(pair)),
        job.progress());
    if (!job.leads()) return "";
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
