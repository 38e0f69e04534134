// What the tables of all results share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "binet/data.hpp"
#include "io/gene_sets.hpp"
#include "io/table.hpp"

namespace binet {

inline constexpr const char* store_name = "results.h5";

/// A column that shows one member of each item.
template <class Cells, class Item, class Member>
Cells each(const std::vector<Item>& items, Member Item::* member) {
  return [&items, member](std::size_t row) -> const Member& { return items[row].*member; };
}

inline Table dropped_table(const std::vector<Dropped>& dropped) {
  return {"dropped",
          dropped.size(),
          {{"source", each<Texts>(dropped, &Dropped::source)},
           {"kind", each<Texts>(dropped, &Dropped::kind)},
           {"id", each<Texts>(dropped, &Dropped::id)},
           {"action", each<Texts>(dropped, &Dropped::action)},
           {"reason", each<Texts>(dropped, &Dropped::reason)}}};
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
