#include <fmt/format.h>

#include "binet/error.hpp"
#include "binet/simulate.hpp"
#include "cli/command.hpp"
#include "cli/job.hpp"
#include "core/wording.hpp"
#include "io/results.hpp"

namespace binet::cli {
namespace {

class SimulatePairCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "simulate pair",
            .summary = "Simulate a tumor and a stroma matrix with planted BiNets",
            .out = "Folder for tumor.tsv, stroma.tsv and truth.tsv",
            .positional = ""};
  }

  Options options() override {
    return {
        count("genes", simulation_.genes, "Genes on each side"),
        count("samples", simulation_.samples, "Patients"),
        count("binets", simulation_.binets, "BiNets to plant"),
        count("binet-size", simulation_.binet_size, "Genes on each side of a planted BiNet"),
        number("correlation", simulation_.correlation, "Expected between any two genes of one"),
    };
  }

  std::string run(const Invocation& invocation) override {
    simulation_.seed = invocation.common.seed;
    validate(simulation_);
    Job job(invocation);
    const std::size_t bytes = 2 * simulation_.genes * (simulation_.samples + 8) * sizeof(double);
    if (bytes > job.memory()) {
      throw InputError(fmt::format("the two matrices take {}, which is more than --memory leaves",
                                   megabytes(bytes)));
    }
    job.progress().begin("simulate", 0);
    const SimulatedPair pair = simulate_pair(simulation_);
    job.progress().begin("write", 0);
    write_simulated_pair(job.output(), pair);
    job.finish();
    return fmt::format("Simulated {} a side x {}, with {} in truth.tsv.\n",
                       counted(simulation_.genes, "gene"), counted(simulation_.samples, "sample"),
                       counted(simulation_.binets, "planted BiNet"));
  }

 private:
  PairSimulation simulation_;
};

}  // namespace

std::unique_ptr<Command> simulate_pair_command() { return std::make_unique<SimulatePairCommand>(); }

}  // namespace binet::cli
