#include "io/stored_sets.hpp"

#include <fmt/format.h>

#include "binet/error.hpp"
#include "io/hdf5.hpp"
#include "io/run_record.hpp"

namespace binet {

std::filesystem::path sets_file_of(const std::filesystem::path& folder) {
  for (const std::string& name : files_of_result(folder)) {
    if (name.ends_with(".gmt")) return folder / name;
  }
  throw InputError(fmt::format(
      "{} is not a result folder with gene sets. Name a folder from binet mine, or a GMT file",
      folder.string()));
}

std::vector<std::string> mined_genes_of(const std::filesystem::path& folder) {
  if (sets_file_of(folder).filename() != "binets.gmt") return {};
  return Hdf5File(folder / "results.h5", "mine result").read_texts("genes");
}

}  // namespace binet
