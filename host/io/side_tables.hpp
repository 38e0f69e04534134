// The small tables that come with a matrix.
#pragma once

#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/prepare.hpp"
#include "io/input_stream.hpp"

namespace binet {

/// The first column holds the sample ids.
Clinical read_clinical(InputStream& stream);

/// A tumor sample, then its stroma sample. A header, if any, is a pair that matches nothing.
std::vector<SamplePair> read_pairs(InputStream& stream);

/// Which gene each row id stands for.
class Annotation {
 public:
  /// Ids are in the first column. Genes are in the column named for symbols, or else the second.
  explicit Annotation(InputStream& stream);

  /// Sets the matrix's genes. Throws InputError if not one of its rows has a gene.
  void apply(Expression& expression) const;

 private:
  struct Entry {
    std::string id;
    std::string gene;
    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

  std::string source_;
  std::vector<Entry> entries_;  ///< sorted
};

}  // namespace binet
