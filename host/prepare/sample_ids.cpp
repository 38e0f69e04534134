#include "prepare/sample_ids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "binet/error.hpp"
#include "core/wording.hpp"
#include "prepare/clinical.hpp"

namespace binet {
namespace {

bool is_digit_char(char c) { return c >= '0' && c <= '9'; }

/// A sample of a group, as far as its id or its clinical row tell.
struct Specimen {
  static constexpr int normal = 10;

  std::string patient;      ///< empty if unknown
  std::optional<int> type;  ///< as in a barcode
  std::string_view id;
  std::optional<std::size_t> row;
};

/// cBioPortal has "Primary" or "Metastasis", and Xena "Primary Tumor" or "Solid Tissue Normal".
std::optional<int> type_in_words(std::string_view cell) {
  constexpr int other_tumor = 9;
  const std::string words = lowercase(cell);
  const auto says = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  if (says("normal") && !says("like") && !says("abnormal")) return Specimen::normal;
  if (says("primary")) return 1;
  if (says("metasta") || says("recurr")) return other_tumor;
  return std::nullopt;
}

std::vector<Specimen> specimens_of(const Clinical& table,
                                   std::span<const std::string_view> samples) {
  const Clinical::Column* patients = patient_column(table);
  const Clinical::Column* types = find_column(table, "sample_type");
  std::unordered_map<std::string_view, std::size_t> rows;
  for (std::size_t row = 0; row < table.samples.size(); ++row)
    rows.emplace(table.samples[row], row);
  std::vector<Specimen> specimens;
  for (const std::string_view id : samples) {
    Specimen& specimen = specimens.emplace_back();
    specimen.id = id;
    if (const auto row = rows.find(id); row != rows.end()) specimen.row = row->second;
    if (const std::optional<Barcode> barcode = Barcode::parse(id)) {
      specimen.patient = barcode->patient;
      specimen.type = barcode->type;
    } else if (specimen.row && patients != nullptr) {
      specimen.patient = patients->cells[*specimen.row];
      if (types != nullptr) specimen.type = type_in_words(types->cells[*specimen.row]);
    }
  }
  return specimens;
}

/// Without types, one of the two may be normal tissue. A column that parts them may know.
void refuse_blind_choice(const Clinical& table, const Specimen& kept, const Specimen& other) {
  if (kept.type || !kept.row || !other.row) return;
  const auto parts = std::ranges::find_if(table.columns, [&](const Clinical::Column& column) {
    return column.cells[*kept.row] != column.cells[*other.row];
  });
  if (parts == table.columns.end()) return;
  throw InputError(fmt::format(
      "samples {} and {} are both from patient {}, who must count once. They differ in column {}: "
      "choose one kind with --subset, or remove the other's clinical row",
      shown(kept.id), shown(other.id), shown(kept.patient), shown(parts->name)));
}

}  // namespace

std::string spelling_key(std::string_view id) {
  if (id.size() > 1 && id[0] == 'X' && is_digit_char(id[1])) id.remove_prefix(1);
  if (std::ranges::all_of(id, is_digit_char)) {
    while (id.size() > 1 && id[0] == '0') id.remove_prefix(1);
  }
  std::string key = lowercase(id);
  std::ranges::replace_if(
      key, [](char c) { return c == '-' || c == '_' || c == ' ' || c == '/'; }, '.');
  return key;
}

std::vector<std::optional<std::size_t>> match_spelling(std::span<const std::string> ids,
                                                       std::span<const std::string> others) {
  std::unordered_map<std::string_view, std::size_t> exact;
  for (std::size_t i = 0; i < others.size(); ++i) exact.emplace(others[i], i);
  std::vector<std::optional<std::size_t>> matches(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (const auto found = exact.find(ids[i]); found != exact.end()) matches[i] = found->second;
  }
  if (std::ranges::count(matches, std::optional<std::size_t>()) == 0) return matches;

  // For each key, the one id that has it; nothing if several do.
  const auto owners_of = [](std::span<const std::string> list) {
    std::unordered_map<std::string, std::optional<std::size_t>> owners;
    for (std::size_t i = 0; i < list.size(); ++i) {
      std::optional<std::size_t>& owner = owners.emplace(spelling_key(list[i]), i).first->second;
      if (owner && list[*owner] != list[i]) owner.reset();
    }
    return owners;
  };
  auto ours = owners_of(ids);
  auto theirs = owners_of(others);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::string key = spelling_key(ids[i]);
    if (!matches[i] && ours[key]) matches[i] = theirs[key];
  }
  return matches;
}

std::optional<Barcode> Barcode::parse(std::string_view id) {
  constexpr std::size_t patient_size = std::string_view("TCGA-AA-0001").size();
  if (id.size() < patient_size || (id[0] != 'T' && id[0] != 't')) return std::nullopt;
  const std::string key = spelling_key(id);
  if (!key.starts_with("tcga.") || key[7] != '.') return std::nullopt;
  Barcode barcode{.patient = key.substr(0, patient_size), .type = 0, .portion = ""};
  const std::string_view rest = std::string_view(key).substr(patient_size);
  if (rest.empty()) return barcode;
  if (rest.size() < 3 || rest[0] != '.' || !is_digit_char(rest[1]) || !is_digit_char(rest[2]))
    return std::nullopt;
  barcode.type = (10 * (rest[1] - '0')) + (rest[2] - '0');
  barcode.portion = rest.substr(3);
  return barcode;
}

bool names_patients(std::string_view name) {
  const std::string plain = plain_name(name);
  return plain == "patientid" || plain == "patient";
}

const Clinical::Column* patient_column(const Clinical& table) {
  // Two values say whether a sample is from a patient, and not from which.
  const auto found = std::ranges::find_if(table.columns, [](const Clinical::Column& column) {
    return names_patients(column.name) && distinct_values(column).size() > 2;
  });
  return found == table.columns.end() ? nullptr : &*found;
}

std::map<std::string_view, std::string> surplus_samples(const Clinical& table,
                                                        std::span<const std::string_view> samples) {
  std::vector<Specimen> specimens = specimens_of(table, samples);
  const auto is_normal = [](const Specimen& s) { return s.type >= Specimen::normal; };
  const bool all_normal = std::ranges::all_of(specimens, is_normal);
  std::ranges::sort(specimens, {}, [](const Specimen& s) {
    return std::tuple(std::string_view(s.patient), s.type.value_or(2), s.id);
  });
  std::map<std::string_view, std::string> surplus;
  const Specimen* kept = nullptr;
  for (const Specimen& specimen : specimens) {
    if (is_normal(specimen) && !all_normal) {
      surplus.emplace(specimen.id, "normal tissue in place of a tumor");
    } else if (kept != nullptr && !specimen.patient.empty() && specimen.patient == kept->patient) {
      refuse_blind_choice(table, *kept, specimen);
      surplus.emplace(specimen.id, "a patient who already counts");
    } else {
      kept = &specimen;
    }
  }
  return surplus;
}

}  // namespace binet
