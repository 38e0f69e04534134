// Lists of gene pairs, as binet and other tools write them: a ranking, or a known network.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "binet/network.hpp"
#include "io/input_stream.hpp"

namespace binet {

enum class RankBy : std::uint8_t { score, order };

/// Numbers the genes of all its files alike, whatever their letter case. A file has the genes in
/// the columns that gene_pair_columns() finds, and may lack a header.
class EdgeReader {
 public:
  /// Scores are in a column named for them, or else in the third if it holds numbers. A column `r`
  /// breaks ties by its size. Without scores, the first row is the best.
  std::vector<RankedPair> ranking(InputStream& stream, RankBy rank_by, std::size_t memory);

  /// A row with 0 in the column `edge`, or else in the third, only names its genes.
  /// Throws InputError if none of its genes is in an earlier file that has any.
  std::vector<RankedPair> truth(InputStream& stream);

  [[nodiscard]] std::size_t genes() const { return names_.size(); }

 private:
  class File;

  std::uint32_t number_of(const std::string& gene);

  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<std::string> names_;
};

}  // namespace binet
