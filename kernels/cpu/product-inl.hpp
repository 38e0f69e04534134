// A register-tiled matrix product of profiles, in three arithmetics.
//
// An arithmetic turns a profile's values into codes: round(value * scale). Two codes at a time
// (one, for doubles) are multiplied into each lane of a sum, exactly. A product may also stop after
// the first samples. Let e be the norm of a profile's rounding error, and t that of the samples
// left out. By Cauchy-Schwarz, and since a b <= (a^2 + b^2) / 2,
//
//     x . y <= the product of the codes + slack(x) + slack(y),  slack = e + (e^2 + t^2) / 2.
//
// Each sum starts at its row's and column's slack, and so ends as an upper bound on the weight.
// With doubles over all samples the slack is 0, and the sum is the weight.

#if defined(BINET_CPU_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BINET_CPU_PRODUCT_INL
#undef BINET_CPU_PRODUCT_INL
#else
#define BINET_CPU_PRODUCT_INL
#endif

#include <hwy/highway.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "binet/data.hpp"
#include "common/weights.hpp"
#include "cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace binet::cpu::HWY_NAMESPACE {

inline constexpr double profile_unit = 1 << Profiles::fraction_bits;

/// The exact dot product of two rows whose length is a multiple of Profiles::padding.
HWY_INLINE std::int64_t exact_dot(const std::int32_t* a, const std::int32_t* b,
                                  std::size_t length) {
#if HWY_TARGET == HWY_SCALAR
  return dot(a, b, length);
#else
  const hn::CappedTag<std::int32_t, Profiles::padding> narrow;
  const hn::RepartitionToWide<decltype(narrow)> wide;
  auto even = hn::Zero(wide);
  auto odd = hn::Zero(wide);
  for (std::size_t i = 0; i < length; i += hn::Lanes(narrow)) {
    const auto x = hn::LoadU(narrow, a + i);
    const auto y = hn::LoadU(narrow, b + i);
    even = hn::Add(even, hn::MulEven(x, y));
    odd = hn::Add(odd, hn::MulEven(hn::Shuffle2301(x), hn::Shuffle2301(y)));
  }
  return hn::GetLane(hn::SumOfLanes(wide, hn::Add(even, odd)));
#endif
}

/// The profiles themselves. Every partial sum is a whole number under 2^53, so FMA changes nothing.
struct Doubles {
  using Code = double;
  using Sum = double;
  using Word = double;  ///< what one broadcast loads
  using Tag = hn::ScalableTag<Sum>;
  static constexpr double row_scale = profile_unit;
  static constexpr double column_scale = profile_unit;
  static constexpr int row_offset = 0;

  static hn::Vec<Tag> multiply_add(hn::Vec<Tag> row, hn::Vec<Tag> columns, hn::Vec<Tag> sum) {
    return hn::MulAdd(row, columns, sum);
  }
};

#if HWY_TARGET == HWY_SCALAR
using Fine = Doubles;
#else
/// 16-bit codes: four times the rate of doubles, with an error that matters at no size.
struct Fine {
  using Code = std::int16_t;
  using Sum = std::int32_t;
  using Word = std::int32_t;
  using Tag = hn::ScalableTag<Sum>;
  static constexpr double row_scale = 32000;
  static constexpr double column_scale = 32000;
  static constexpr int row_offset = 0;

  static hn::Vec<Tag> multiply_add(hn::Vec<Tag> row, hn::Vec<Tag> columns, hn::Vec<Tag> sum) {
    const hn::ScalableTag<Code> codes;
    return hn::Add(sum, pair_products(Tag(), hn::BitCast(codes, row), hn::BitCast(codes, columns)));
  }
};
#endif

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
/// 8-bit codes: twice the rate again, through x86's unsigned-by-signed multiply.
///
/// Row codes are offset to be unsigned, and each column's starting sum takes the offset out again.
/// The instruction saturates a pair of products, which unit norms keep under
/// (127 + 0.71 + 128 sqrt 2) (105 + 0.71) < 2^15. Running sums may wrap; the final one fits.
struct Coarse {
  using Code = std::uint8_t;
  using Sum = std::int16_t;
  using Word = std::int32_t;  ///< the pair twice, since a 32-bit broadcast is a plain load
  using Tag = hn::ScalableTag<Sum>;
  static constexpr double row_scale = 127;
  static constexpr double column_scale = 105;
  static constexpr int row_offset = 128;

  static hn::Vec<Tag> multiply_add(hn::Vec<Tag> row, hn::Vec<Tag> columns, hn::Vec<Tag> sum) {
    // Highway 1.0.3 has no name for this instruction.
#if HWY_TARGET == HWY_AVX3
    return hn::Add(sum, hn::Vec<Tag>{_mm512_maddubs_epi16(row.raw, columns.raw)});
#elif HWY_TARGET == HWY_AVX2
    return hn::Add(sum, hn::Vec<Tag>{_mm256_maddubs_epi16(row.raw, columns.raw)});
#else
    return hn::Add(sum, hn::Vec<Tag>{_mm_maddubs_epi16(row.raw, columns.raw)});
#endif
  }
};
#else
using Coarse = Fine;
#endif

/// A tile is this many rows by two vectors of columns, and its sums stay in registers.
inline constexpr std::size_t tile_rows = HWY_TARGET == HWY_AVX3 ? 10 : 5;

template <class Arithmetic>
struct Shape {
  static constexpr std::size_t lanes = hn::MaxLanes(typename Arithmetic::Tag());
  static constexpr std::size_t tile_columns = 2 * lanes;
  // NOLINTBEGIN(bugprone-sizeof-expression): for doubles, the two are one type
  static constexpr std::size_t codes_per_step =
      sizeof(typename Arithmetic::Sum) / sizeof(typename Arithmetic::Code);
  // NOLINTEND(bugprone-sizeof-expression)

  static std::size_t steps(std::size_t samples) {
    return (samples + codes_per_step - 1) / codes_per_step;
  }
};

/// The codes of one profile's first samples.
template <class Arithmetic>
class Encoder {
 public:
  using Sum = Arithmetic::Sum;

  /// It encodes whole steps, and so maybe one sample more.
  Encoder(const Profiles& profiles, std::size_t samples, double scale, int offset)
      : profiles_(profiles),
        scale_(scale),
        offset_(offset),
        codes_(Shape<Arithmetic>::steps(samples) * Shape<Arithmetic>::codes_per_step) {}

  void encode(std::size_t row) {
    constexpr int bits = Profiles::fraction_bits;
    const std::int32_t* HWY_RESTRICT profile = profiles_.row(row);
    auto* HWY_RESTRICT codes = codes_.data();
    const auto whole_scale = static_cast<std::int32_t>(scale_);
    const int offset = offset_;
    std::int64_t code_sum = 0;
    std::int64_t squares = 0;
    for (std::size_t i = 0, count = codes_.size(); i < count; ++i) {
      const std::int64_t scaled = std::int64_t{profile[i]} * whole_scale;
      const auto code = static_cast<std::int32_t>((scaled + (1 << (bits - 1))) >> bits);
      // At most 2^23, so that max_samples squares fit.
      const auto residue = static_cast<std::int32_t>(scaled - (std::int64_t{code} << bits));
      codes[i] = static_cast<Arithmetic::Code>(code + offset);
      code_sum += code;
      squares += std::int64_t{residue} * residue;
    }
    const std::int32_t* tail = profile + codes_.size();
    const double tail_squares =
        static_cast<double>(dot(tail, tail, profiles_.stride() - codes_.size())) / unit_weight;
    // A rounded profile's norm passes 1 by far less than this factor.
    const double error = 1.001 * std::sqrt(static_cast<double>(squares)) / (scale_ * profile_unit);
    slack_ = error + (((error * error) + tail_squares) / 2);
    code_sum_ = code_sum;
  }

  [[nodiscard]] double slack() const { return slack_; }

  /// The slack as a sum, less what the other side's `offset` will add to a product with these
  /// codes.
  [[nodiscard]] Sum start(int offset) const {
    const double slack = std::ceil(slack_ * Arithmetic::row_scale * Arithmetic::column_scale);
    return static_cast<Sum>(static_cast<std::int64_t>(slack) - (offset * code_sum_));
  }

  /// The codes that one lane takes in one step.
  [[nodiscard]] Sum lane(std::size_t step) const {
    Sum lane{};
    std::memcpy(&lane, &codes_[step * Shape<Arithmetic>::codes_per_step], sizeof lane);
    return lane;
  }

 private:
  const Profiles& profiles_;
  double scale_;
  int offset_;
  std::vector<typename Arithmetic::Code> codes_;
  double slack_ = 0;
  std::int64_t code_sum_ = 0;
};

/// Consecutive stroma profiles, in panels of one tile's width: panel, step, column.
/// The last panel is filled up with copies of the last column.
template <class Arithmetic>
class PackedColumns {
 public:
  using Sum = Arithmetic::Sum;
  static constexpr std::size_t width = Shape<Arithmetic>::tile_columns;

  /// How many columns fit `bytes`; at least one panel.
  static std::size_t columns_within(std::size_t samples, std::size_t bytes) {
    const std::size_t panel_bytes = (Shape<Arithmetic>::steps(samples) + 1) * width * sizeof(Sum);
    return std::max<std::size_t>(1, bytes / panel_bytes) * width;
  }

  PackedColumns(const Profiles& profiles, std::size_t samples, std::size_t first, std::size_t count)
      : first_(first),
        count_(count),
        steps_(Shape<Arithmetic>::steps(samples)),

        lanes_(aligned_array<Sum>(panels() * (steps_ + 1) * width)) {
    tbb::parallel_for(std::size_t{0}, panels(),
                      [&](std::size_t panel) { pack(profiles, samples, panel); });
  }

  [[nodiscard]] std::size_t panels() const { return (count_ + width - 1) / width; }
  [[nodiscard]] std::size_t steps() const { return steps_; }
  [[nodiscard]] std::size_t first_column(std::size_t panel) const {
    return first_ + (panel * width);
  }
  [[nodiscard]] std::size_t columns(std::size_t panel) const {
    return std::min(width, count_ - (panel * width));
  }
  /// The starting sums, then the codes of each step.
  [[nodiscard]] const Sum* data(std::size_t panel) const { return &lanes_[offset(panel)]; }

 private:
  [[nodiscard]] std::size_t offset(std::size_t panel) const { return panel * (steps_ + 1) * width; }

  void pack(const Profiles& profiles, std::size_t samples, std::size_t panel) {
    Encoder<Arithmetic> encoder(profiles, samples, Arithmetic::column_scale, 0);
    Sum* out = &lanes_[offset(panel)];
    for (std::size_t column = 0; column < width; ++column) {
      encoder.encode(first_column(panel) + std::min(column, columns(panel) - 1));
      out[column] = encoder.start(Arithmetic::row_offset);
      for (std::size_t step = 0; step < steps_; ++step)
        out[((step + 1) * width) + column] = encoder.lane(step);
    }
  }

  std::size_t first_;
  std::size_t count_;
  std::size_t steps_;
  AlignedArray<Sum> lanes_;
};

/// A block of consecutive tumor profiles: tile, step, row. The last row fills up the last tile.
template <class Arithmetic>
class PackedRows {
 public:
  using Word = Arithmetic::Word;

  /// A block stays in a core's second-level cache while the panels stream past it.
  static std::size_t block_rows(std::size_t samples) {
    constexpr std::size_t cache_bytes = std::size_t{192} << 10;
    const std::size_t tile_bytes = Shape<Arithmetic>::steps(samples) * tile_rows * sizeof(Word);
    return std::clamp<std::size_t>(cache_bytes / tile_bytes, 4, 200 / tile_rows) * tile_rows;
  }

  PackedRows(const Profiles& profiles, std::size_t samples, std::size_t first, std::size_t count)
      : steps_(Shape<Arithmetic>::steps(samples)),
        tiles_((count + tile_rows - 1) / tile_rows),
        words_(offset(tiles_)) {
    Encoder<Arithmetic> encoder(profiles, samples, Arithmetic::row_scale, Arithmetic::row_offset);
    for (std::size_t row = 0; row < tiles_ * tile_rows; ++row) {
      encoder.encode(first + std::min(row, count - 1));
      Word* out = &words_[offset(row / tile_rows) + (row % tile_rows)];
      out[0] = word_of(encoder.start(0));
      for (std::size_t step = 0; step < steps_; ++step)
        out[(step + 1) * tile_rows] = word_of(encoder.lane(step));
    }
  }

  [[nodiscard]] std::size_t tiles() const { return tiles_; }
  /// The starting sums, then the codes of each step.
  [[nodiscard]] const Word* data(std::size_t tile) const { return &words_[offset(tile)]; }

 private:
  using Sum = Arithmetic::Sum;

  static Word word_of(Sum lane) {
    std::array<Sum, sizeof(Word) / sizeof(Sum)> copies{};  // NOLINT(bugprone-sizeof-expression)
    copies.fill(lane);
    return std::bit_cast<Word>(copies);
  }

  [[nodiscard]] std::size_t offset(std::size_t tile) const {
    return tile * (steps_ + 1) * tile_rows;
  }

  std::size_t steps_;
  std::size_t tiles_;
  std::vector<Word> words_;
};

/// The sums of one tile: for each row, the left and the right half of a panel.
template <class Arithmetic>
struct Tile {
  using Tag = Arithmetic::Tag;
  using Sum = Arithmetic::Sum;
  static constexpr std::size_t lanes = Shape<Arithmetic>::lanes;

  // NOLINTBEGIN(*-c-arrays): std::array's members would lack this instruction set's attributes.
  hn::Vec<Tag> left[tile_rows];
  hn::Vec<Tag> right[tile_rows];
  // NOLINTEND(*-c-arrays)

  HWY_INLINE Tile(const Arithmetic::Word* rows, const Sum* panel, std::size_t steps) {
    const Tag tag;
    const hn::ScalableTag<typename Arithmetic::Word> words;
#pragma GCC unroll 16
    for (std::size_t row = 0; row < tile_rows; ++row) {
      const auto start = hn::BitCast(tag, hn::Set(words, rows[row]));
      left[row] = hn::Add(start, hn::Load(tag, panel));
      right[row] = hn::Add(start, hn::Load(tag, panel + lanes));
    }
    for (std::size_t step = 0; step < steps; ++step) {
      rows += tile_rows;
      panel += 2 * lanes;
      const auto left_codes = hn::Load(tag, panel);
      const auto right_codes = hn::Load(tag, panel + lanes);
#pragma GCC unroll 16
      for (std::size_t row = 0; row < tile_rows; ++row) {
        const auto code = hn::BitCast(tag, hn::Set(words, rows[row]));
        left[row] = Arithmetic::multiply_add(code, left_codes, left[row]);
        right[row] = Arithmetic::multiply_add(code, right_codes, right[row]);
      }
    }
  }
};

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
