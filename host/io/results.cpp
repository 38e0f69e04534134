#include "io/results.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <span>

#include "core/wording.hpp"
#include "io/hdf5.hpp"
#include "io/matrix_text.hpp"
#include "io/network_columns.hpp"
#include "io/result_tables.hpp"
#include "io/shuffle_table.hpp"
#include "io/stored_networks.hpp"

namespace binet {
namespace {

namespace fs = std::filesystem;

Table binet_table(const PreparedPair& pair, const std::vector<BiNet>& binets) {
  TableOf out("binets", binets);
  out.table.columns.push_back({"binet", row_numbers()});
  out.add<Reals>("seed_weight", &BiNet::seed_weight);
  out.add<Reals>("density", &BiNet::density);
  add_network_columns(out, pair);
  out.add<Reals>("fdr", &BiNet::fdr);
  return out.table;
}

void write_kept_sets(const fs::path& folder, const PreparedPair& pair,
                     const std::vector<BiNet>& binets) {
  std::vector<std::string> names;
  std::vector<const BiNet*> kept;
  for (std::size_t row = 0; row < binets.size(); ++row) {
    if (!binets[row].kept) continue;
    names.push_back(fmt::format("BiNet{}", row + 1));
    kept.push_back(&binets[row]);
  }
  const IdLists genes{.ids = pair.genes,
                      .indices = [&](std::size_t row) { return std::span(kept[row]->genes); }};
  write_own_sets(folder, "binets", names, genes);
}

}  // namespace

void write_mine_results(const fs::path& folder, const PreparedPair& pair,
                        const MineResult& result) {
  const Table dropped = dropped_table(pair.dropped);
  const Table binets = binet_table(pair, result.binets);
  const auto write_store = [&] {
    Hdf5File file(folder / store_name, "mine result", Hdf5File::Checksums::off);
    Table with_kept = binets;
    with_kept.columns.push_back({"kept", each<Integers>(result.binets, &BiNet::kept)});
    store(file, with_kept);
    store(file, dropped);
    if (!result.shuffles.counts.empty()) {
      TableOf shuffles("shuffles", result.shuffles.counts);
      add_shuffle_columns(shuffles);
      store(file, shuffles.table);
      write_tsv(folder, shuffles.table);
    }
    store_ids(file, pair);
    std::vector<const BiNet*> networks;
    networks.reserve(result.binets.size());
    for (const BiNet& binet : result.binets) networks.push_back(&binet);
    store_profiles(file, pair, networks);
    file.close();
  };
  tbb::parallel_invoke([&] { write_tsv(folder, binets); }, [&] { write_tsv(folder, dropped); },
                       [&] { write_kept_sets(folder, pair, result.binets); }, write_store);
}

void write_correlation_results(const fs::path& folder, const PreparedPair& pair,
                               const std::function<void(const CorrelationSink&)>& compute) {
  const Shape shape = {pair.tumor.ids.size(), pair.stroma.ids.size()};
  const std::size_t bytes = shape[0] * shape[1] * sizeof(float);
  if (const std::uintmax_t free = fs::space(folder).available; bytes > free) {
    throw std::runtime_error(
        fmt::format("no space on the disk: the matrix takes {}, and {} is free", megabytes(bytes),
                    megabytes(free)));
  }
  const Table dropped = dropped_table(pair.dropped);
  write_tsv(folder, dropped);
  Hdf5File file(folder / store_name, "correlate result", Hdf5File::Checksums::off);
  store(file, dropped);
  store_ids(file, pair);
  file.create<float>("correlation", shape);
  compute([&](std::size_t first_row, std::span<const float> values) {
    file.write_rows("correlation", first_row, values);
  });
  file.close();
}

void write_simulated_pair(const fs::path& folder, const SimulatedPair& pair) {
  write_matrix_text(folder / "tumor.tsv", pair.tumor);
  write_matrix_text(folder / "stroma.tsv", pair.stroma);
  const Table truth{"truth",
                    pair.truth.size(),
                    {{"binet", row_numbers()},
                     {"tumor", each_list(pair.truth, &PlantedBiNet::tumor, pair.tumor.rows)},
                     {"stroma", each_list(pair.truth, &PlantedBiNet::stroma, pair.stroma.rows)}}};
  write_truth(folder, truth);
}

}  // namespace binet
