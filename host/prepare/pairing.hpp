#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binet/prepare.hpp"

namespace binet {

using SampleColumns = std::map<std::string_view, std::size_t>;

/// Names the samples in a note, as left out "with `reason`", and lists them in `dropped`.
void leave_out(std::string_view side, const SampleColumns& columns, const std::string& reason,
               std::vector<Dropped>& dropped, Progress& progress);

/// The samples by id, less any empty one, which would be filled with medians and count as a
/// patient.
SampleColumns filled_columns(std::string_view side, const Expression& expression,
                             std::vector<Dropped>& dropped, Progress& progress);

/// Keeps only the samples for which `where` holds, and lists the others in `dropped`.
void choose_samples(std::string_view side, Expression& expression, const std::string& where,
                    std::vector<Dropped>& dropped, Progress& progress);

/// The two columns that belong to one patient.
struct Patient {
  std::size_t tumor;
  std::size_t stroma;
  std::string name = {};  ///< the tumor sample's id, or the value that paired the two
};

/// Joins the samples as the options say, in the byte order of the patients' names.
/// Samples left over are named in a note and in `dropped`. No overlap is an InputError.
std::vector<Patient> pair_samples(const Expression& tumor, const Expression& stroma,
                                  const PrepareOptions& options, std::vector<Dropped>& dropped,
                                  Progress& progress);

}  // namespace binet
