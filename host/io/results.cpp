#include "io/results.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <limits>
#include <span>

#include "core/wording.hpp"
#include "io/hdf5.hpp"
#include "io/matrix_text.hpp"
#include "io/result_tables.hpp"

namespace binet {
namespace {

namespace fs = std::filesystem;

Integers each_size(const std::vector<BiNet>& binets, std::vector<std::uint32_t> BiNet::* member) {
  return [&binets, member](std::size_t row) { return std::ssize(binets[row].*member); };
}

Table binet_table(const PreparedPair& pair, const std::vector<BiNet>& binets) {
  const Texts top_sample = [&](std::size_t row) -> std::string_view {
    return pair.tumor.samples[binets[row].top_sample];
  };
  const Reals not_estimated = [](std::size_t) { return std::numeric_limits<double>::quiet_NaN(); };
  return {"binets",
          binets.size(),
          {{"binet", row_numbers()},
           {"seed_weight", each<Reals>(binets, &BiNet::seed_weight)},
           {"density", each<Reals>(binets, &BiNet::density)},
           {"tumor", each_list(binets, &BiNet::tumor, pair.tumor.ids)},
           {"stroma", each_list(binets, &BiNet::stroma, pair.stroma.ids)},
           {"tumor_size", each_size(binets, &BiNet::tumor)},
           {"stroma_size", each_size(binets, &BiNet::stroma)},
           {"distinct_genes", each_size(binets, &BiNet::genes)},
           {"top_sample", top_sample},
           {"top_sample_share", each<Reals>(binets, &BiNet::top_sample_share)},
           {"fdr", not_estimated}}};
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

void store_ids(Hdf5File& file, const PreparedPair& pair) {
  file.write_texts("genes", pair.genes);
  for (const auto& [side, tissue] : {std::pair("tumor", &pair.tumor), {"stroma", &pair.stroma}}) {
    file.write_texts(fmt::format("{}/ids", side), tissue->ids);
    file.write_texts(fmt::format("{}/samples", side), tissue->samples);
    file.write(fmt::format("{}/genes", side), tissue->genes);
  }
}

/// The profiles of the rows that stand in a BiNet: enough to weigh any union of BiNets exactly.
void store_profiles(Hdf5File& file, const std::string& side, const Profiles& profiles,
                    const std::vector<BiNet>& binets, std::vector<std::uint32_t> BiNet::* members) {
  constexpr std::size_t buffered = std::size_t{64} << 10;
  std::vector<std::uint8_t> used(profiles.rows);
  for (const BiNet& binet : binets) {
    for (const std::uint32_t row : binet.*members) used[row] = 1;
  }
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < used.size(); ++row) {
    if (used[row] != 0) rows.push_back(row);
  }
  file.write(side + "/profile_rows", rows);
  file.create<std::int32_t>(side + "/profiles", {rows.size(), profiles.samples});
  std::vector<std::int32_t> values;
  for (std::size_t done = 0, next = 0; done < rows.size(); done = next, values.clear()) {
    for (; next < rows.size() && values.size() < buffered; ++next) {
      values.insert(values.end(), profiles.row(rows[next]),
                    profiles.row(rows[next]) + profiles.samples);
    }
    file.write_rows<std::int32_t>(side + "/profiles", done, values);
  }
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
    store_ids(file, pair);
    store_profiles(file, "tumor", pair.tumor.profiles, result.binets, &BiNet::tumor);
    store_profiles(file, "stroma", pair.stroma.profiles, result.binets, &BiNet::stroma);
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
