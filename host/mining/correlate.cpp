#include <algorithm>
#include <array>
#include <span>

#include "backend.hpp"
#include "binet/mine.hpp"
#include "common/large_vector.hpp"
#include "core/parallel.hpp"
#include "mining/budget.hpp"

namespace binet {

void correlate(const PreparedPair& pair, std::size_t memory, const Device& device,
               const CorrelationSink& sink, Progress& progress) {
  // Enough rows that preparing the stroma side again for each band costs little.
  const std::size_t useful_rows =
      std::clamp<std::size_t>(2 * pair.tumor.profiles.samples, 250, 1000);
  const std::size_t half = spare_memory(pair, memory) / 2;
  const std::size_t rows = pair.tumor.profiles.rows;
  const std::size_t width = pair.stroma.profiles.rows;
  const std::size_t band_rows =
      std::clamp<std::size_t>(half / 2 / sizeof(float) / width, 1, std::min(rows, useful_rows));

  const std::unique_ptr<PairKernels> kernels =
      device.backend->load_pair(pair.tumor.profiles, pair.stroma.profiles, half);
  // One band is computed while the sink takes the last.
  std::array buffers = {large_vector<float>(band_rows * width),
                        large_vector<float>(band_rows * width)};
  std::span<float> ready;
  progress.begin("correlate", rows);
  for (std::size_t first = 0; first < rows + band_rows; first += band_rows) {
    const std::size_t count = first < rows ? std::min(band_rows, rows - first) : 0;
    const std::span<float> band(buffers.at(first / band_rows % 2).data(), count * width);
    run_both(
        [&] {
          if (!ready.empty()) sink(first - band_rows, ready);
        },
        [&] {
          if (!band.empty()) kernels->correlate(first, band);
        });
    progress.advance(count);
    ready = band;
  }
}

}  // namespace binet
