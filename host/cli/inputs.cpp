#include "cli/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/hdf5.hpp"
#include "io/matrix.hpp"
#include "io/side_tables.hpp"
#include "prepare/scaling.hpp"

namespace binet::cli {
namespace {

constexpr std::array<std::string_view, 2> method_names = {"pearson", "spearman"};

/// For the progress bar; 0 if unknown. It also finds a missing file before any is read.
std::uint64_t expected_bytes(const std::vector<MatrixFile>& files) {
  double total = 0;
  bool known = true;
  for (const MatrixFile& file : files) {
    std::error_code missing;
    if (std::filesystem::is_other(file.path, missing)) {
      known = false;  // a pipe can be opened only once
    } else {
      InputStream stream(file.path);
      known = !stream.starts_with(Hdf5File::magic) && known;
      total += stream.expected_bytes().value_or(0);
    }
  }
  return known ? static_cast<std::uint64_t>(total) : 0;
}

KnownIds ids_of(const std::vector<Expression>& matrices,
                std::vector<std::string> Expression::* axis) {
  KnownIds ids;
  for (const Expression& matrix : matrices)
    ids.insert((matrix.*axis).begin(), (matrix.*axis).end());
  return ids;
}

void attach_side_tables(std::vector<Expression>& matrices, const MatrixSettings& settings,
                        Job& job) {
  if (!settings.annotation.empty()) {
    const Annotation annotation =
        job.read("annotation", settings.annotation, [&](InputStream& stream) {
          return Annotation(stream, ids_of(matrices, &Expression::rows), job.progress());
        });
    for (Expression& matrix : matrices) annotation.apply(matrix);
  }
  if (!settings.clinical.empty()) {
    const Clinical clinical = job.read("clinical", settings.clinical, [&](InputStream& stream) {
      return read_clinical(stream, ids_of(matrices, &Expression::samples), job.progress());
    });
    for (Expression& matrix : matrices) matrix.clinical = clinical;
  }
}

}  // namespace

Options MatrixSettings::options() {
  return {
      path("annotation", annotation,
           "Table of row ids and their genes; rows with none are dropped"),
      path("clinical", clinical, "Table of facts about the samples, with their ids first"),
      choice("scale", scale, scale_names, "Scale of the values"),
      number("floor", floor, "Raise lower values to this one"),
      flag("transpose", transpose, "Text files have their samples in rows"),
  };
}

std::vector<Expression> read_matrices(const std::vector<MatrixFile>& files,
                                      const MatrixSettings& settings, Job& job) {
  job.progress().begin("read", expected_bytes(files));
  MatrixAllowance allowance(job.memory());
  std::vector<Expression> matrices(files.size());
  const auto read = [&](std::size_t index) {
    if (index >= files.size()) return;
    Expression& matrix = matrices[index];
    matrix = job.read(files[index].option, files[index].path, [&](InputStream& stream) {
      return read_matrix(stream, settings.transpose, allowance, job.progress());
    });
    if (settings.scale != Scale::automatic) matrix.scale = settings.scale;
    if (settings.floor) matrix.floor = settings.floor;
  };
  run_both([&] { read(0); }, [&] { read(1); });
  for (const Expression& matrix : matrices) {
    job.progress().note(fmt::format("read {}: {} x {}", matrix.source,
                                    counted(matrix.rows.size(), "row"),
                                    counted(matrix.samples.size(), "sample")));
  }
  attach_side_tables(matrices, settings, job);
  return matrices;
}

Options PairSettings::options() {
  Options options = {
      required(path("tumor", tumor, "Tumor matrix: TSV, CSV, gzip or an imported .h5")),
      required(path("stroma", stroma, "Stroma matrix, of the same patients")),
      path("pairs", pairs, "Table of tumor and stroma sample ids, if they differ"),
      number("variance-filter", prepare.variance_filter,
             "Share of each side's rows to drop, least variable first"),
      choice("method", prepare.method, method_names, "Correlation"),
      list("covariates", prepare.covariates, "Clinical columns to regress out of every row"),
  };
  std::ranges::move(matrix.options(), std::back_inserter(options));
  return options;
}

PreparedPair read_pair(const PairSettings& settings, Job& job) {
  PrepareOptions prepare = settings.prepare;
  validate(prepare);
  if (!settings.pairs.empty()) prepare.pairs = job.read("pairs", settings.pairs, read_pairs);
  std::vector<Expression> matrices =
      read_matrices({{"tumor", settings.tumor}, {"stroma", settings.stroma}}, settings.matrix, job);
  return prepare_pair(std::move(matrices[0]), std::move(matrices[1]), prepare, job.progress());
}

double multiply_adds(const PreparedPair& pair) {
  return static_cast<double>(pair.tumor.ids.size() * pair.stroma.ids.size() *
                             pair.tumor.samples.size());
}

std::string shape_in_words(const PreparedPair& pair) {
  return fmt::format("{} tumor x {} stroma rows, {} samples", grouped(pair.tumor.ids.size()),
                     grouped(pair.stroma.ids.size()), grouped(pair.tumor.samples.size()));
}

Settings shape_for_record(const PreparedPair& pair) {
  return {{"tumor_rows", pair.tumor.ids.size()},
          {"stroma_rows", pair.stroma.ids.size()},
          {"samples", pair.tumor.samples.size()},
          {"tumor_scale", std::string(name_of(pair.tumor.scale))},
          {"stroma_scale", std::string(name_of(pair.stroma.scale))}};
}

}  // namespace binet::cli
