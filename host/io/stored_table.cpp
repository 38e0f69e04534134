#include "io/stored_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/error.hpp"

#include "io/run_record.hpp"

namespace binet {
namespace {

std::filesystem::path store_of(const std::filesystem::path& folder, std::string_view command) {
  const std::string found = read_run_record(folder).command;
  if (found == command) return folder / store_name;
  if (found == "run" || found == "demo") {
    throw InputError(fmt::format("{} holds a whole study; name its folder {}", folder.string(),
                                 (folder / command).string()));
  }
  throw InputError(
      fmt::format("{} is a result of binet {}, not of binet {}", folder.string(), found, command));
}

}  // namespace

std::vector<std::string> StoredLists::texts(std::size_t row) const {
  std::vector<std::string> list;
  for (const std::uint32_t id : (*this)[row]) list.push_back(ids[id]);
  return list;
}

ResultStore::ResultStore(const std::filesystem::path& folder, std::string_view command)
    : path_(store_of(folder, command)), file_(path_, fmt::format("{} result", command)) {}

void ResultStore::require(bool holds, std::string_view what) const {
  if (holds) return;
  throw InputError(fmt::format("{} is damaged ({} does not fit the rest); copy or make it again",
                               path_.string(), what));
}

std::vector<std::uint32_t> ResultStore::indices(const std::string& name, std::size_t limit) const {
  std::vector<std::uint32_t> values = file_.read<std::uint32_t>(name);
  require(values.empty() || std::ranges::max(values) < limit, name);
  return values;
}

StoredTable::StoredTable(const ResultStore& store, std::string name, const std::string& key)
    : store_(store), prefix_(std::move(name) + '/') {
  const Shape shape = store.file().shape(prefix_ + key);
  store.require(shape.size() == 1, prefix_ + key);
  rows_ = shape[0];
}

template <class Cell>
std::vector<Cell> StoredTable::whole(std::vector<Cell> cells, const std::string& column) const {
  store_.require(cells.size() == rows_, prefix_ + column);
  return cells;
}

std::vector<double> StoredTable::reals(const std::string& column) const {
  return whole(store_.file().read<double>(prefix_ + column), column);
}

std::vector<double> StoredTable::log10(const std::string& column) const {
  return reals("log10/" + column);
}

std::vector<std::string> StoredTable::texts(const std::string& column) const {
  return whole(store_.file().read_texts(prefix_ + column), column);
}

StoredLists StoredTable::lists(const std::string& column) const {
  const std::string name = prefix_ + column;
  StoredLists lists;
  lists.ids = store_.file().read_texts(name + "/ids");
  lists.offsets = store_.file().read<std::int64_t>(name + "/offsets");
  lists.indices = store_.indices(name + "/indices", lists.ids.size());
  store_.require(lists.offsets.size() == rows_ + 1 && lists.offsets[0] == 0 &&
                     std::ranges::is_sorted(lists.offsets) &&
                     lists.offsets.back() == std::ssize(lists.indices),
                 name);
  return lists;
}

StoredLabels StoredTable::labels(const std::string& column) const {
  StoredLabels labels;
  labels.levels = store_.file().read_texts(prefix_ + column + "/levels");
  labels.codes = whole(store_.indices(prefix_ + column + "/codes", labels.levels.size()), column);
  return labels;
}

}  // namespace binet
