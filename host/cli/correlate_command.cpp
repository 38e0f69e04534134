#include <fmt/format.h>

#include "binet/mine.hpp"
#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "io/results.hpp"

namespace binet::cli {
namespace {

class CorrelateCommand final : public Command {
 public:
  CorrelateCommand() { input_.prepare.variance_filter = 0; }

  [[nodiscard]] Description describe() const override {
    return {.name = "correlate",
            .summary = "Write the whole tumor x stroma correlation matrix to HDF5",
            .out = "Result folder",
            .positional = ""};
  }

  Options options() override { return input_.options(); }

  std::string run(const Invocation& invocation) override {
    Job job(invocation);
    const PreparedPair pair = read_pair(input_, job);
    // Exact doubles take about eight times as long as the screen that mining runs.
    const Device device = job.open_device(8 * multiply_adds(pair));
    write_correlation_results(job.output(), pair, [&](const CorrelationSink& sink) {
      correlate(pair, job.memory(), device, sink, job.progress());
    });
    job.finish(shape_for_record(pair));
    return fmt::format("Correlated {}. The matrix is /correlation in results.h5.\n",
                       shape_in_words(pair));
  }

 private:
  PairSettings input_;
};

}  // namespace

std::unique_ptr<Command> correlate_command() { return std::make_unique<CorrelateCommand>(); }

}  // namespace binet::cli
