#include "prepare/join_clinical.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "binet/error.hpp"
#include "core/wording.hpp"
#include "prepare/clinical.hpp"
#include "prepare/sample_ids.hpp"

namespace binet {
namespace {

using TableRows = std::vector<std::size_t>;

/// The rows of a table by the patient in their barcodes.
class BarcodeIndex {
 public:
  explicit BarcodeIndex(const std::vector<std::string>& ids) {
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (const std::optional<Barcode> barcode = Barcode::parse(ids[row]))
        patients_[barcode->patient].emplace_back(*barcode, row);
    }
  }

  /// The rows that come nearest to being this sample's.
  [[nodiscard]] TableRows rows_for(const std::string& id) const {
    const std::optional<Barcode> sample = Barcode::parse(id);
    const auto patient = sample ? patients_.find(sample->patient) : patients_.end();
    if (patient == patients_.end()) return {};
    std::map<int, TableRows> by_distance;
    for (const auto& [barcode, row] : patient->second) {
      if (const std::optional<int> far = distance(*sample, barcode))
        by_distance[*far].push_back(row);
    }
    return by_distance.empty() ? TableRows() : by_distance.begin()->second;
  }

 private:
  /// A patient's barcode stands for the first tumor. A row of another type is never the sample's.
  static std::optional<int> distance(const Barcode& sample, const Barcode& row) {
    if (sample.type == row.type)
      return sample.portion.starts_with(row.portion) || row.portion.starts_with(sample.portion) ? 0
                                                                                                : 1;
    if (row.type == 0 || (sample.type == 0 && row.is_tumor())) return 2 + row.type;
    return std::nullopt;
  }

  std::unordered_map<std::string, std::vector<std::pair<Barcode, std::size_t>>> patients_;
};

/// For each sample, its rows in a table. Only a barcode can have several.
struct RowMatch {
  std::vector<std::string> keys;  ///< what each sample was looked up by
  std::vector<TableRows> rows;
  std::size_t samples = 0;  ///< that have a row

  RowMatch(std::vector<std::string> ids, const Clinical& table) : keys(std::move(ids)) {
    const BarcodeIndex barcodes(table.samples);
    for (const std::optional<std::size_t> row : match_spelling(keys, table.samples)) {
      rows.push_back(row ? TableRows{*row} : barcodes.rows_for(keys[rows.size()]));
      samples += rows.back().empty() ? 0 : 1;
    }
  }
};

std::vector<std::string> patients_of(const Expression& matrix, const Clinical::Column& column) {
  std::vector<std::string> patients;
  for (const std::optional<std::size_t> row :
       match_spelling(matrix.samples, matrix.clinical.samples)) {
    const bool known = row && !column.cells[*row].empty();
    patients.push_back(known ? column.cells[*row] : matrix.samples[patients.size()]);
  }
  return patients;
}

RowMatch match_rows(const Expression& matrix, const Clinical& table) {
  RowMatch direct(matrix.samples, table);
  const Clinical::Column* patients = patient_column(matrix.clinical);
  if (patients == nullptr || (direct.samples > 0 && !names_patients(table.id_column)))
    return direct;
  RowMatch linked(patients_of(matrix, *patients), table);
  return linked.samples > 0 ? linked : direct;
}

void note_match(const Expression& matrix, const ClinicalFile& file, const RowMatch& match,
                Progress& progress) {
  std::map<std::string_view, std::map<std::string_view, std::string_view>> ways;
  for (std::size_t i = 0; i < match.rows.size(); ++i) {
    if (match.rows[i].empty()) continue;
    const std::string& sample = matrix.samples[i];
    std::string_view id = file.table.samples[match.rows[i][0]];
    for (const std::size_t row : match.rows[i])
      id = std::min<std::string_view>(id, file.table.samples[row]);
    if (id == sample) continue;
    std::string_view way = "by TCGA barcode";
    if (spelling_key(id) == spelling_key(sample)) way = "apart from letter case and punctuation";
    if (match.keys[i] != sample) way = "through the patient";
    if (match.rows[i].size() > 1) way = "by TCGA barcode, to what several rows agree on";
    ways[way].emplace(sample, id);
  }
  for (const auto& [way, ids] : ways) {
    progress.note(fmt::format("{}: matched {} of {} {}, as {} to {}", file.source,
                              counted(ids.size(), "sample"), matrix.source, way,
                              shown(ids.begin()->first), shown(ids.begin()->second)));
  }
}

/// Adds rows and columns to a matrix's clinical table.
class TableEditor {
 public:
  explicit TableEditor(Clinical& table) : table_(table) {
    for (std::size_t row = 0; row < table.samples.size(); ++row)
      rows_.emplace(table.samples[row], row);
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      columns_.emplace(table.columns[i].name, i);
  }

  std::size_t row(const std::string& id) {
    const auto [entry, fresh] = rows_.emplace(id, table_.samples.size());
    if (!fresh) return entry->second;
    table_.samples.push_back(id);
    for (Clinical::Column& column : table_.columns) column.cells.emplace_back();
    return entry->second;
  }

  std::vector<std::string>& cells(const std::string& name) {
    const auto [entry, fresh] = columns_.emplace(name, table_.columns.size());
    if (fresh)
      table_.columns.push_back(
          {.name = name, .cells = std::vector<std::string>(table_.samples.size())});
    return table_.columns[entry->second].cells;
  }

 private:
  Clinical& table_;
  std::unordered_map<std::string, std::size_t> rows_;
  std::unordered_map<std::string, std::size_t> columns_;
};

/// Empty if the rows disagree.
std::string_view agreed_cell(const Clinical::Column& column, const TableRows& rows) {
  std::string_view agreed;
  for (const std::size_t row : rows) {
    const std::string& cell = column.cells[row];
    if (!cell.empty() && !agreed.empty() && cell != agreed) return {};
    if (!cell.empty()) agreed = cell;
  }
  return agreed;
}

/// Rows that belong to no sample come along: they show how a column is coded.
void copy_rows(Expression& matrix, const ClinicalFile& file, const RowMatch& match) {
  const Clinical& table = file.table;
  TableEditor editor(matrix.clinical);
  std::vector<std::pair<std::size_t, TableRows>> copies;
  std::vector<bool> used(table.samples.size());
  for (std::size_t i = 0; i < match.rows.size(); ++i) {
    if (!match.rows[i].empty()) copies.emplace_back(editor.row(matrix.samples[i]), match.rows[i]);
    for (const std::size_t row : match.rows[i]) used[row] = true;
  }
  const std::set<std::string_view> samples(matrix.samples.begin(), matrix.samples.end());
  for (std::size_t row = 0; row < used.size(); ++row) {
    if (!used[row] && !samples.contains(table.samples[row]))
      copies.emplace_back(editor.row(table.samples[row]), TableRows{row});
  }
  for (const Clinical::Column& column : table.columns) {
    std::vector<std::string>& cells = editor.cells(column.name);
    for (const auto& [target, rows] : copies) {
      const std::string_view cell = agreed_cell(column, rows);
      if (cells[target].empty()) cells[target] = cell;
      if (cell.empty() || same_value(cells[target], cell)) continue;
      throw InputError(
          fmt::format("{}: {} has {} in column {}, but {} in another clinical table. Rename or "
                      "remove one of the columns",
                      file.source, shown(matrix.clinical.samples[target]), shown(cell),
                      shown(column.name), shown(cells[target])));
    }
  }
}

void drop_replaced_columns(Clinical& own, std::span<const ClinicalFile> files) {
  std::set<std::string> given;
  for (const ClinicalFile& file : files) {
    for (const Clinical::Column& column : file.table.columns) given.insert(lowercase(column.name));
  }
  std::erase_if(own.columns, [&](const Clinical::Column& column) {
    return given.contains(lowercase(column.name));
  });
  if (own.columns.empty()) own.samples.clear();
}

/// So that options can choose between the tumors and the normal tissue of one matrix.
void add_tissue_column(Expression& matrix) {
  const std::string name = "tcga_tissue";
  std::map<std::string, bool> normal;
  std::set<bool> kinds;
  for (const std::string& id : matrix.samples) {
    const std::optional<Barcode> barcode = Barcode::parse(id);
    if (barcode && barcode->type > 0) kinds.insert(normal[id] = barcode->is_normal());
  }
  if (kinds.size() < 2 || find_column(matrix.clinical, name) != nullptr) return;
  TableEditor editor(matrix.clinical);
  std::vector<std::string>& cells = editor.cells(name);
  for (const auto& [id, is_normal] : normal) {
    const std::size_t row = editor.row(id);
    cells[row] = is_normal ? "normal" : "tumor";
  }
}

}  // namespace

void join_clinical(std::span<Expression> matrices, std::vector<ClinicalFile> files,
                   Progress& progress) {
  for (Expression& matrix : matrices) drop_replaced_columns(matrix.clinical, files);
  // A file that names the samples' patients leads the way to those about patients.
  std::ranges::stable_sort(files, {}, [](const ClinicalFile& file) {
    return std::pair(names_patients(file.table.id_column), patient_column(file.table) == nullptr);
  });
  for (const ClinicalFile& file : files) {
    std::size_t matched = 0;
    for (Expression& matrix : matrices) {
      const RowMatch match = match_rows(matrix, file.table);
      matched += match.samples;
      note_match(matrix, file, match, progress);
      copy_rows(matrix, file, match);
    }
    if (matched == 0) refuse_unrelated_table(matrices[0], file.source, file.table);
  }
  for (Expression& matrix : matrices) add_tissue_column(matrix);
}

void refuse_unrelated_table(const Expression& matrix, std::string_view source,
                            const Clinical& table) {
  std::string_view advice =
      "One of its columns must hold the matrix's sample ids. If the matrix has its samples in "
      "rows, add --transpose";
  if (RowMatch(matrix.rows, table).samples > 0) {
    advice = "The matrix has its samples in rows: add --transpose, or leave it out if it is given";
  } else if (names_patients(table.id_column)) {
    advice = "If another table gives each sample's patient, add it with a second --clinical";
  }
  throw InputError(fmt::format(
      "no common samples: {} has {}, and {} has {}. {}", matrix.source, examples(matrix.samples, 3),
      source, table.samples.empty() ? "none" : examples(table.samples, 3), advice));
}

}  // namespace binet
