#include <fmt/format.h>

#include <algorithm>

#include "binet/error.hpp"
#include "cli/command.hpp"
#include "cli/import_summary.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/data_set.hpp"
#include "prepare/scaling.hpp"

namespace binet::cli {
namespace {

/// A matrix whose scale is unknown is still described, so that the user can tell which it is.
Scale scale_to_report(const Expression& matrix, const std::string& description) {
  try {
    return resolve_scale(matrix);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}\n{}", error.what(), description.substr(0, description.size() - 1)));
  }
}

class ImportCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {
        .name = "import",
        .summary = "Describe a matrix, and store it with its genes and clinical table as one .h5",
        .out = "File to write",
        .positional = "expression"};
  }

  Options options() override {
    Options options = settings_.options();
    // One file each time that it is given, or it would also take a matrix that follows it.
    std::ranges::find(options, "clinical", &Option::name)->kind = Option::Kind::path;
    options.insert(options.begin(),
                   required(path("expression", file_, fmt::format("Matrix: {}", matrix_formats))));
    return options;
  }

  std::string run(const Invocation& invocation) override {
    Job job(invocation, StagedOutput::Kind::data_set);
    const Expression matrix = std::move(read_matrices({{"expression", file_}}, settings_, job)[0]);
    std::string description;
    Scale scale = Scale::automatic;
    job.progress().begin("write", 0);
    run_both([&] { scale = scale_to_report(matrix, description = describe_matrix(matrix)); },
             [&] { write_data_set(job.output(), matrix); });
    std::string summary =
        fmt::format("Imported {} x {}, scale {}", counted(matrix.rows.size(), "row"),
                    counted(matrix.samples.size(), "sample"), name_of(scale));
    if (!matrix.genes.empty()) {
      const std::size_t without = std::ranges::count_if(matrix.genes, &std::string::empty);
      summary += fmt::format(", genes for {}", counted(matrix.genes.size() - without, "row"));
    }
    if (!matrix.clinical.columns.empty()) {
      summary +=
          fmt::format(", {} for {}", counted(matrix.clinical.columns.size(), "clinical column"),
                      counted(samples_with_facts(matrix), "sample"));
    }
    job.finish();
    return summary + ".\n" + description;
  }

 private:
  std::filesystem::path file_;
  MatrixSettings settings_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace binet::cli
