#pragma once

#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "binet/progress.hpp"

namespace binet {

struct ClinicalFile {
  std::string source;
  Clinical table;
};

/// Joins the files into each matrix's clinical table, under the matrix's own ids, so that later
/// steps need only equal ids. A file's columns replace those of the same name that a matrix came
/// with. A file about patients is joined through the samples' patient column, and barcodes by their
/// patient and type. A file that fits no matrix, or contradicts another, is an InputError.
void join_clinical(std::span<Expression> matrices, std::vector<ClinicalFile> files,
                   Progress& progress);

/// Throws the InputError for a table that has none of the matrix's samples.
[[noreturn]] void refuse_unrelated_table(const Expression& matrix, std::string_view source,
                                         const Clinical& table);

}  // namespace binet
