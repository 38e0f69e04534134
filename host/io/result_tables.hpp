// What the tables of all results share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "io/gene_sets.hpp"
#include "io/run_record.hpp"
#include "io/table.hpp"

namespace binet {

/// A column that shows one member of each item.
template <class Cells, class Item, class Member>
Cells each(const std::vector<Item>& items, Member Item::* member) {
  return [&items, member](std::size_t row) -> const Member& { return items[row].*member; };
}

template <class Item>
IdLists each_list(const std::vector<Item>& items, std::vector<std::uint32_t> Item::* member,
                  std::span<const std::string> ids) {
  return {.ids = ids, .indices = each<decltype(IdLists::indices)>(items, member)};
}

inline Integers row_numbers() {
  return [](std::size_t row) { return static_cast<std::int64_t>(row + 1); };
}

/// Declares a table whose rows are `items`, with a function of an item for each column.
template <class Item>
class TableOf {
 public:
  TableOf(std::string name, const std::vector<Item>& items)
      : table{std::move(name), items.size(), {}}, items_(items) {}

  template <class Cells, class Cell>
  void add(std::string name, const Cell& cell) {
    table.columns.push_back({std::move(name), Cells{of_row(cell)}});
  }

  template <class Cell>
  void add_lists(std::string name, std::span<const std::string> ids, const Cell& cell) {
    table.columns.push_back({std::move(name), IdLists{ids, of_row(cell)}});
  }

  template <class Cell>
  void add_labels(std::string name, std::span<const std::string> levels, const Cell& cell) {
    table.columns.push_back({std::move(name), Labels{levels, of_row(cell)}});
  }

  Table table;

 private:
  template <class Cell>
  [[nodiscard]] auto of_row(const Cell& cell) const {
    return [&items = items_, cell](std::size_t row) -> decltype(auto) {
      return std::invoke(cell, items[row]);
    };
  }

  const std::vector<Item>& items_;
};

inline Table dropped_table(const std::vector<Dropped>& dropped) {
  return {"dropped",
          dropped.size(),
          {{"source", each<Texts>(dropped, &Dropped::source)},
           {"kind", each<Texts>(dropped, &Dropped::kind)},
           {"id", each<Texts>(dropped, &Dropped::id)},
           {"action", each<Texts>(dropped, &Dropped::action)},
           {"reason", each<Texts>(dropped, &Dropped::reason)}}};
}

inline Texts each_text(const std::vector<std::string>& cells) {
  return [&cells](std::size_t row) { return std::string_view(cells[row]); };
}

inline Table clinical_table(std::string name, const Clinical& clinical) {
  Table table{std::move(name), clinical.samples.size(), {{"sample", each_text(clinical.samples)}}};
  for (const Clinical::Column& column : clinical.columns)
    table.columns.push_back({column.name, each_text(column.cells)});
  return table;
}

/// What every simulation writes beside its data.
inline void write_truth(const std::filesystem::path& folder, const Table& truth) {
  write_tsv(folder, truth);
  write_tsv(folder, dropped_table({}));
  Hdf5File file(folder / store_name, "simulate result", Hdf5File::Checksums::off);
  store(file, truth);
  file.close();
}

/// Writes `folder`/`file`.gmt: set i is names[i], with the genes of row i.
inline void write_own_sets(const std::filesystem::path& folder, const std::string& file,
                           std::span<const std::string> names, const IdLists& genes) {
  write_gmt(folder,
            {file,
             names.size(),
             {{"name", Texts([&](std::size_t row) { return std::string_view(names[row]); })},
              {"description", Texts([](std::size_t) { return own_set_description; })},
              {"genes", genes}}});
}

}  // namespace binet
