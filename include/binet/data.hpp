#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace binet {

/// A figure that could not be computed.
inline constexpr double not_available = std::numeric_limits<double>::quiet_NaN();

enum class Scale : std::uint8_t { automatic, log2, log10, linear, counts };

/// Facts about samples, as text. An empty cell is missing.
struct Clinical {
  struct Column {
    std::string name;
    std::vector<std::string> cells;  ///< one per sample
  };
  std::vector<std::string> samples;
  std::vector<Column> columns;
  std::string id_column = {};  ///< what the file called the ids, if anything
};

/// An expression matrix as the user holds it: any order, any scale, with gaps.
struct Expression {
  std::string source;  ///< what messages call it, such as a file's path
  std::vector<std::string> rows;
  std::vector<std::string> samples;
  std::vector<double> values;  ///< row by row; NaN is a gap
  /// One per row, empty where the row has no gene. With none at all, a row's id is its gene.
  std::vector<std::string> genes;
  Scale scale = Scale::automatic;
  std::optional<double> floor;  ///< lower values are raised to this one
  Clinical clinical;

  [[nodiscard]] std::span<double> row(std::size_t index) {
    return {values.data() + (index * samples.size()), samples.size()};
  }
  [[nodiscard]] std::span<const double> row(std::size_t index) const {
    return {values.data() + (index * samples.size()), samples.size()};
  }
};

/// Centred rows of unit norm, in multiples of 2^-24. The dot product of two is their correlation.
struct Profiles {
  static constexpr int fraction_bits = 24;
  /// Rows are padded with zeros to a multiple of this many values.
  static constexpr std::size_t padding = 8;

  std::size_t rows = 0;
  std::size_t samples = 0;
  std::vector<std::int32_t> values;  ///< rows x stride()

  [[nodiscard]] std::size_t stride() const { return (samples + padding - 1) / padding * padding; }
  [[nodiscard]] const std::int32_t* row(std::size_t index) const {
    return values.data() + (index * stride());
  }
  [[nodiscard]] std::int32_t* row(std::size_t index) { return values.data() + (index * stride()); }
};

/// The rows of one tissue that enter an analysis, in the byte order of their ids.
struct Tissue {
  std::vector<std::string> ids;      ///< distinct: the second row named TP53 is TP53#2
  std::vector<std::uint32_t> genes;  ///< per row, an index into PreparedPair::genes
  std::vector<std::string> samples;  ///< the two tissues' samples pair up by position
  Profiles profiles;
  Scale scale = Scale::log2;  ///< the scale that the input was taken to have
};

/// A row or sample that preparation removed or changed.
struct Dropped {
  std::string source;  ///< "tumor", "stroma" or a cohort's name
  std::string kind;    ///< "row" or "sample"
  std::string id;
  std::string action;  ///< "dropped" or "filled"
  std::string reason;
};

struct PreparedPair {
  Tissue tumor;
  Tissue stroma;
  std::vector<std::string> genes;      ///< of both tissues, distinct, in byte order
  std::size_t degrees_of_freedom = 0;  ///< of a correlation: samples - 2 - covariate terms
  std::vector<Dropped> dropped;
};

}  // namespace binet
