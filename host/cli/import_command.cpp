#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "binet/error.hpp"
#include "cli/command.hpp"
#include "cli/inputs.hpp"
#include "cli/job.hpp"
#include "core/wording.hpp"
#include "io/data_set.hpp"
#include "prepare/scaling.hpp"

namespace binet::cli {
namespace {

std::string clinical_in_words(const Expression& matrix) {
  const Clinical& clinical = matrix.clinical;
  const std::set<std::string_view> known(clinical.samples.begin(), clinical.samples.end());
  const std::size_t covered = std::ranges::count_if(
      matrix.samples, [&](const std::string& id) { return known.contains(id); });
  if (covered == 0) {
    throw InputError(fmt::format(
        "no common samples: {} has {}, and the clinical table has {}. If the matrix has its "
        "samples in rows, add --transpose",
        matrix.source, examples(matrix.samples, 3), examples(clinical.samples, 3)));
  }
  return fmt::format(", {} for {}", counted(clinical.columns.size(), "clinical column"),
                     counted(covered, "sample"));
}

class ImportCommand final : public Command {
 public:
  [[nodiscard]] Description describe() const override {
    return {.name = "import",
            .summary = "Store a matrix, its genes and its clinical table as one .h5 data set",
            .out = "File to write",
            .positional = "expression"};
  }

  Options options() override {
    Options options = settings_.options();
    options.insert(options.begin(),
                   required(path("expression", file_, "Matrix: TSV, CSV or gzip")));
    return options;
  }

  std::string run(const Invocation& invocation) override {
    Job job(invocation, StagedOutput::Kind::data_set);
    const Expression matrix = std::move(read_matrices({{"expression", file_}}, settings_, job)[0]);
    std::string summary =
        fmt::format("Imported {} x {}, scale {}", counted(matrix.rows.size(), "row"),
                    counted(matrix.samples.size(), "sample"), name_of(resolve_scale(matrix)));
    if (!matrix.genes.empty()) {
      const std::size_t without = std::ranges::count_if(matrix.genes, &std::string::empty);
      summary += fmt::format(", genes for {}", counted(matrix.genes.size() - without, "row"));
    }
    if (!matrix.clinical.columns.empty()) summary += clinical_in_words(matrix);
    job.progress().begin("write", 0);
    write_data_set(job.output(), matrix);
    job.finish();
    return summary + ".\n";
  }

 private:
  std::filesystem::path file_;
  MatrixSettings settings_;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace binet::cli
