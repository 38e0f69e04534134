// Reads back what store() wrote.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "io/hdf5.hpp"

namespace binet {

struct StoredLists {
  std::vector<std::string> ids;
  std::vector<std::int64_t> offsets;
  std::vector<std::uint32_t> indices;

  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t row) const {
    return std::span(indices).subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }
  [[nodiscard]] std::vector<std::string> texts(std::size_t row) const;
};

struct StoredLabels {
  std::vector<std::string> levels;
  std::vector<std::uint32_t> codes;

  [[nodiscard]] const std::string& operator[](std::size_t row) const { return levels[codes[row]]; }
};

/// The results.h5 of a folder. What does not fit together throws InputError.
class ResultStore {
 public:
  ResultStore(const std::filesystem::path& folder, std::string_view command);

  [[nodiscard]] const Hdf5File& file() const { return file_; }
  void require(bool holds, std::string_view what) const;
  /// Numbers that are all under `limit`.
  [[nodiscard]] std::vector<std::uint32_t> indices(const std::string& name,
                                                   std::size_t limit) const;

 private:
  std::filesystem::path path_;
  Hdf5File file_;
};

/// Each column that it gives has rows() cells.
class StoredTable {
 public:
  /// `key` is any column of numbers or of text.
  StoredTable(const ResultStore& store, std::string name, const std::string& key);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::vector<double> reals(const std::string& column) const;
  [[nodiscard]] std::vector<double> log10(const std::string& column) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& column) const;
  [[nodiscard]] StoredLists lists(const std::string& column) const;
  [[nodiscard]] StoredLabels labels(const std::string& column) const;

 private:
  template <class Cell>
  std::vector<Cell> whole(std::vector<Cell> cells, const std::string& column) const;

  const ResultStore& store_;
  std::string prefix_;
  std::size_t rows_;
};

inline std::size_t as_count(double value) {
  return value >= 0 && value < 0x1p53 ? static_cast<std::size_t>(value) : 0;
}

template <class Item>
std::vector<Item*> pointers_to(std::vector<Item>& items) {
  std::vector<Item*> pointers;
  pointers.reserve(items.size());
  for (Item& item : items) pointers.push_back(&item);
  return pointers;
}

/// Sets a member of each item from a column that has a cell for each.
template <class Item, class Member>
void fill_from(const std::vector<double>& cells, const std::vector<Item*>& items,
               Member Item::* member) {
  for (std::size_t row = 0; row < items.size(); ++row) {
    if constexpr (std::is_same_v<Member, double>) {
      items[row]->*member = cells[row];
    } else {
      items[row]->*member = static_cast<Member>(as_count(cells[row]));
    }
  }
}

}  // namespace binet
