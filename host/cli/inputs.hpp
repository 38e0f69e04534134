// The input options that commands share, and the reading that they ask for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/prepare.hpp"
#include "cli/job.hpp"
#include "cli/option.hpp"

namespace binet::cli {

/// For the help of an option that takes a matrix.
inline constexpr std::string_view matrix_formats = "TSV, CSV, GEO, GCT, h5ad or an imported .h5";

/// How to read a matrix. Where these are silent, a data set's own settings hold.
struct MatrixSettings {
  std::filesystem::path annotation;
  std::vector<std::string> clinical;
  Scale scale = Scale::automatic;
  std::optional<double> floor;
  bool transpose = false;

  Options options();
};

struct MatrixFile {
  std::string option;
  std::filesystem::path path;
};

/// Reads one matrix, or two side by side. Clinical tables come back under each matrix's own ids.
std::vector<Expression> read_matrices(const std::vector<MatrixFile>& files,
                                      const MatrixSettings& settings, Job& job);

struct PairSettings {
  std::filesystem::path tumor;
  std::filesystem::path stroma;
  std::filesystem::path pairs;
  MatrixSettings matrix;
  PrepareOptions prepare;

  Options options();
};

PreparedPair read_pair(const PairSettings& settings, Job& job);

/// The size of the pair's matrix product, by which a device is chosen.
double multiply_adds(const PreparedPair& pair);

/// "6,000 tumor x 6,000 stroma rows, 47 samples"
std::string shape_in_words(const PreparedPair& pair);

/// The same facts for run.json, with the scales that were used.
Settings shape_for_record(const PreparedPair& pair);

}  // namespace binet::cli
