#include "io/h5ad.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "common/large_vector.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

using Cells = std::vector<std::string>;
using Content = Hdf5File::Content;

/// obs or var.
class DataFrame {
 public:
  DataFrame(const Hdf5File& file, std::string name) : file_(file), name_(std::move(name)) {
    if (file.content(name_) != Content::group) {
      throw InputError(fmt::format(
          "{} is from a version of anndata before 0.7. Read and write it with a newer one",
          file.name()));
    }
    index_ = file.attribute("_index", name_).value_or("_index");
    std::string array = path_of(index_);
    if (file.content(array) == Content::group)
      array += file.contains(array + "/codes") ? "/codes" : "/values";
    size_ = file.length(array);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Cells names() const { return file_.attribute_texts("column-order", name_); }

  [[nodiscard]] Cells ids() const {
    std::optional<Cells> ids = column(index_);
    file_.require(ids.has_value(), name_ + " has no index of text or numbers");
    check_stored_ids(file_.name(), path_of(index_), *ids);
    return std::move(*ids);
  }

  /// As text, with an empty cell for a missing value. Nothing if it is of an unknown kind.
  [[nodiscard]] std::optional<Cells> column(const std::string& name) const {
    const std::string path = path_of(name);
    if (file_.content(path) != Content::group) {
      const std::string levels = path_of("__categories/" + name);  // before anndata 0.8
      return file_.contains(levels) ? categorical(path, levels) : plain(path, size_);
    }
    if (file_.contains(path + "/codes")) return categorical(path + "/codes", path + "/categories");
    return nullable(path, size_);
  }

 private:
  [[nodiscard]] std::string path_of(const std::string& name) const { return name_ + '/' + name; }

  void require_length(const std::string& path, std::size_t length) const {
    file_.require(file_.length(path) == length, path + " differs in length from its table");
  }

  template <class Number>
  [[nodiscard]] Cells spelled(const std::string& path) const {
    Cells cells;
    for (const Number number : file_.read<Number>(path))
      cells.push_back(std::isnan(number) ? "" : fmt::to_string(number));
    return cells;
  }

  [[nodiscard]] std::optional<Cells> plain(const std::string& path, std::size_t length) const {
    const Content content = file_.content(path);
    file_.require(content != Content::none, path + " is missing");
    if (content == Content::other || content == Content::group) return std::nullopt;
    require_length(path, length);
    if (content == Content::texts) return file_.read_texts(path);
    if (content == Content::floats) return spelled<float>(path);
    if (content == Content::doubles) return spelled<double>(path);
    Cells cells = spelled<std::int64_t>(path);
    if (content == Content::booleans) {
      for (std::string& cell : cells) cell = cell == "0" ? "FALSE" : "TRUE";
    }
    return cells;
  }

  [[nodiscard]] std::optional<Cells> nullable(const std::string& path, std::size_t length) const {
    if (!file_.contains(path + "/mask")) return std::nullopt;
    std::optional<Cells> cells = plain(path + "/values", length);
    require_length(path + "/mask", length);
    const std::vector<std::int32_t> mask = file_.read<std::int32_t>(path + "/mask");
    for (std::size_t i = 0; cells && i < length; ++i) {
      if (mask[i] != 0) (*cells)[i].clear();
    }
    return cells;
  }

  [[nodiscard]] std::optional<Cells> categorical(const std::string& codes,
                                                 const std::string& levels) const {
    const bool masked = file_.content(levels) == Content::group;
    const std::size_t count = file_.length(masked ? levels + "/values" : levels);
    file_.require(count <= max_rows, levels + " has more levels than a table may have rows");
    const std::optional<Cells> names = masked ? nullable(levels, count) : plain(levels, count);
    if (!names) return std::nullopt;
    require_length(codes, size_);
    Cells cells;
    std::size_t bytes = 0;
    for (const std::int64_t code : file_.read<std::int64_t>(codes)) {
      file_.require(code >= -1 && std::cmp_less(code, count),
                    "a categorical column has a code with no level");
      bytes += cells.emplace_back(code < 0 ? "" : (*names)[code]).size();
      file_.require(bytes <= max_text_bytes, "a categorical column is over the limit for text");
    }
    return cells;
  }

  const Hdf5File& file_;
  std::string name_;
  std::string index_;
  std::size_t size_ = 0;
};

[[noreturn]] void refuse_without_x(const Hdf5File& file) {
  std::vector<std::string> others;
  if (file.content("layers") == Content::group) {
    for (const std::string& layer : file.members("layers")) others.push_back("layers/" + layer);
  }
  if (file.contains("raw/X")) others.emplace_back("raw/X");
  throw InputError(fmt::format(
      "{} has no matrix X{}", file.name(),
      others.empty()
          ? ", only annotations"
          : fmt::format(", but it has {}. Assign one to X in anndata, and write it again",
                        examples(others))));
}

void read_dense_x(const Hdf5File& file, Expression& matrix) {
  const std::size_t rows = matrix.rows.size();
  const std::size_t samples = matrix.samples.size();
  file.read_slabs("X", [&](std::size_t first, std::span<const double> slab) {
    for_each_part(rows, 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        for (std::size_t i = 0; i < slab.size() / rows; ++i)
          matrix.values[(row * samples) + first + i] = slab[(i * rows) + row];
      }
    });
  });
}

/// Compressed by sample (CSR) or by gene (CSC).
class SparseX {
 public:
  SparseX(const Hdf5File& file, std::size_t samples, std::size_t rows) : file_(file) {
    const std::string encoding = file.attribute("encoding-type", "X").value_or("");
    file.require(encoding == "csr_matrix" || encoding == "csc_matrix",
                 "X is neither dense, CSR nor CSC");
    by_sample_ = encoding == "csr_matrix";
    const Cells shape = file.attribute_texts("shape", "X");
    file.require(shape.empty() || shape == Cells{fmt::to_string(samples), fmt::to_string(rows)},
                 "the shape of X is not that of obs and var");
    file.require(file.content("X/indptr") == Content::integers &&
                     file.content("X/indices") == Content::integers,
                 "the indices of X are not integers");
    file.require(file.length("X/indptr") == (by_sample_ ? samples : rows) + 1,
                 "X/indptr does not match obs and var");
    const std::size_t count = file.length("X/data");
    file.require(count <= samples * rows && file.length("X/indices") == count,
                 "X/data and X/indices do not match the shape of X");
    starts_ = file.read<std::int64_t>("X/indptr");
    file.require(starts_.front() == 0 && std::ranges::is_sorted(starts_) &&
                     std::cmp_equal(starts_.back(), count),
                 "X/indptr does not rise from 0 to the number of values");
    indices_ = file.read<std::int32_t>("X/indices");
    const auto inside = [&](std::int32_t index) {
      return index >= 0 && std::cmp_less(index, by_sample_ ? rows : samples);
    };
    file.require(std::ranges::all_of(indices_, inside), "X/indices points outside the matrix");
  }

  /// Entries for one cell add up, as in SciPy.
  void add_to(Expression& matrix) const {
    const std::size_t samples = matrix.samples.size();
    std::size_t line = 0;
    file_.read_slabs("X/data", [&](std::size_t entry, std::span<const double> slab) {
      for (const double value : slab) {
        while (std::cmp_less_equal(starts_[line + 1], entry)) ++line;
        const std::size_t index = indices_[entry++];
        matrix.values[by_sample_ ? (index * samples) + line : (line * samples) + index] += value;
      }
    });
  }

 private:
  const Hdf5File& file_;
  bool by_sample_ = false;
  std::vector<std::int64_t> starts_;
  std::vector<std::int32_t> indices_;
};

Clinical read_obs(const DataFrame& obs, const Expression& matrix, Progress& progress) {
  const Cells names = obs.names();
  check_table_cells(matrix.source, obs.size(), names.size());
  Clinical clinical;
  for (const std::string& name : names) {
    std::optional<Cells> cells = obs.column(name);
    if (!cells) {
      progress.note(
          fmt::format("{}: left out column {} of obs, which holds neither text nor numbers",
                      matrix.source, shown(name)));
      continue;
    }
    std::ranges::replace_if(*cells, is_missing, "");
    clinical.columns.push_back({.name = name, .cells = std::move(*cells)});
  }
  if (!clinical.columns.empty()) clinical.samples = matrix.samples;
  return clinical;
}

void read_var_genes(const DataFrame& var, Expression& matrix, Progress& progress) {
  const Cells names = var.names();
  const std::optional<std::size_t> column = symbol_column(names, names.size());
  const std::optional<Cells> cells = column ? var.column(names[*column]) : std::nullopt;
  if (!cells) return;
  for (std::size_t row = 0; row < cells->size(); ++row) {
    const std::string_view gene = first_gene((*cells)[row]);
    matrix.genes.emplace_back(gene.empty() ? matrix.rows[row] : gene);
  }
  check_stored_ids(matrix.source, "var/" + names[*column], matrix.genes);
  progress.note(fmt::format("{}: taking the genes from column {} of var", matrix.source,
                            shown(names[*column])));
}

}  // namespace

bool is_h5ad(const Hdf5File& file) { return file.contains("obs") && file.contains("var"); }

Expression read_h5ad(const Hdf5File& file, MatrixAllowance& allowance, Progress& progress) {
  Expression matrix;
  matrix.source = file.name();
  const Content content = file.content("X");
  if (content == Content::none || file.attribute("encoding-type", "X") == "null")
    refuse_without_x(file);
  const DataFrame obs(file, "obs");
  const DataFrame var(file, "var");
  check_matrix_limits(matrix.source, var.size(), obs.size());
  allowance.take(matrix.source, var.size(), obs.size());
  matrix.samples = obs.ids();
  matrix.rows = var.ids();
  if (obs.size() == 0 || var.size() == 0) return matrix;

  if (content == Content::group) {
    const SparseX sparse(file, obs.size(), var.size());
    matrix.values = large_vector<double>(obs.size() * var.size());
    sparse.add_to(matrix);
  } else {
    file.require(file.shape("X") == Shape{obs.size(), var.size()},
                 "the shape of X is not that of obs and var");
    matrix.values = large_vector<double>(obs.size() * var.size());
    read_dense_x(file, matrix);
  }
  const auto infinite =
      std::ranges::find_if(matrix.values, [](double value) { return std::isinf(value); });
  if (infinite != matrix.values.end()) {
    const std::size_t cell = infinite - matrix.values.begin();
    throw InputError(fmt::format(
        "{}: X is infinite for sample {} and row {}. Correct it, or make it NaN", matrix.source,
        shown(matrix.samples[cell % obs.size()]), shown(matrix.rows[cell / obs.size()])));
  }
  matrix.clinical = read_obs(obs, matrix, progress);
  read_var_genes(var, matrix, progress);
  return matrix;
}

}  // namespace binet
