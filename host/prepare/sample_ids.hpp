// When two ids name one sample, and when two samples come from one patient.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "binet/data.hpp"

namespace binet {

/// What is left of an id whatever R or a spreadsheet has done to it: letter case, dots for dashes
/// and spaces, an X before a digit, and the leading zeros of a number.
std::string spelling_key(std::string_view id);

/// For each of `ids`, its place among the distinct `others`: of the equal one, or else of the one
/// that is spelled alike, if no other id on either side is.
std::vector<std::optional<std::size_t>> match_spelling(std::span<const std::string> ids,
                                                       std::span<const std::string> others);

/// TCGA-AA-0001-01A-11R: a patient, then the type of a sample, its vial and its portions.
struct Barcode {
  static std::optional<Barcode> parse(std::string_view id);

  std::string patient;
  int type = 0;  ///< 0 for the patient alone; 1 is the primary tumor, and tumors end at 9
  std::string portion;

  [[nodiscard]] bool is_normal() const { return type >= 10; }
  [[nodiscard]] bool is_tumor() const { return type > 0 && !is_normal(); }
};

/// Whether a column's name says that it holds the ids of patients.
bool names_patients(std::string_view name);

/// The column that gives each sample's patient, or null.
const Clinical::Column* patient_column(const Clinical& table);

/// Which of a group's samples must not count, and why: normal tissue among tumors, and all but one
/// sample of a patient. The primary tumor stays, and of equals the first in byte order. Throws
/// InputError if a patient's samples differ in a way that only the user can judge.
std::map<std::string_view, std::string> surplus_samples(const Clinical& table,
                                                        std::span<const std::string_view> samples);

}  // namespace binet
