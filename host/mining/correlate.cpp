#include <algorithm>
#include <span>

#include "backend.hpp"
#include "binet/mine.hpp"
#include "common/large_vector.hpp"
#include "mining/budget.hpp"

namespace binet {

void correlate(const PreparedPair& pair, std::size_t memory, const Device& device,
               const CorrelationSink& sink, Progress& progress) {
  // Enough rows that preparing the stroma side again for each band costs little.
  constexpr std::size_t useful_rows = 1024;
  const std::size_t half = spare_memory(pair, memory) / 2;
  const std::size_t rows = pair.tumor.profiles.rows;
  const std::size_t width = pair.stroma.profiles.rows;
  const std::size_t band_rows =
      std::clamp<std::size_t>(half / sizeof(float) / width, 1, std::min(rows, useful_rows));

  const std::unique_ptr<PairKernels> kernels =
      device.backend->load_pair(pair.tumor.profiles, pair.stroma.profiles, half);
  std::vector<float> buffer = large_vector<float>(band_rows * width);
  progress.begin("correlate", rows);
  for (std::size_t first = 0; first < rows; first += band_rows) {
    const std::size_t count = std::min(band_rows, rows - first);
    const std::span<float> band(buffer.data(), count * width);
    kernels->correlate(first, band);
    sink(first, band);
    progress.advance(count);
  }
}

}  // namespace binet
