// City-block k-means on 16-bit levels. A 32-bit lane holds an entry's levels of two genes.
//
// With centres a < b in a gene, |x - a| - |x - b| = 2 clamp(x, a, b) - (a + b). So one clamp and
// one multiply-add for each pair of genes say which centre is nearer.

#if defined(BINET_CPU_SPLIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BINET_CPU_SPLIT_INL
#undef BINET_CPU_SPLIT_INL
#else
#define BINET_CPU_SPLIT_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include "cpu/medians-inl.hpp"
#include "cpu/splitter.hpp"
#include "cpu/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace binet::cpu::HWY_NAMESPACE {

using PairTag = hn::CappedTag<std::int32_t, 16>;
using Pairs = hn::Vec<PairTag>;

#if HWY_TARGET == HWY_SCALAR
inline int half_of(Pairs pair, int half) {
  return static_cast<std::int16_t>(hn::GetLane(pair) >> (16 * half));
}

inline Pairs weighted_clamp(Pairs x, Pairs low, Pairs high, Pairs weight) {
  const auto term = [&](int h) {
    return std::clamp(half_of(x, h), half_of(low, h), half_of(high, h)) * half_of(weight, h);
  };
  return hn::Set(PairTag(), term(0) + term(1));
}

inline Pairs distance(Pairs x, Pairs centre) {
  return hn::Set(PairTag(), std::abs(half_of(x, 0) - half_of(centre, 0)) +
                                std::abs(half_of(x, 1) - half_of(centre, 1)));
}
#else
using HalfTag = hn::Repartition<std::int16_t, PairTag>;

HWY_INLINE hn::Vec<HalfTag> halves(Pairs pairs) { return hn::BitCast(HalfTag(), pairs); }

/// Both are summed over the two genes of each lane.
HWY_INLINE Pairs weighted_clamp(Pairs x, Pairs low, Pairs high, Pairs weight) {
  return pair_products(PairTag(), hn::Min(hn::Max(halves(x), halves(low)), halves(high)),
                       halves(weight));
}

HWY_INLINE Pairs distance(Pairs x, Pairs centre) {
  return pair_products(PairTag(), hn::Abs(hn::Sub(halves(x), halves(centre))),
                       hn::Set(HalfTag(), 1));
}
#endif

HWY_INLINE Pairs broadcast_pair(const std::int16_t* levels) {
  std::int32_t pair = 0;
  std::memcpy(&pair, levels, sizeof pair);
  return hn::Set(PairTag(), pair);
}

class SimdLloyd final : public Lloyd {
 public:
  explicit SimdLloyd(std::uint32_t entries)
      : entries_(entries), words_(word_count(entries)), medians_(entries) {}

  [[nodiscard]] std::size_t lanes() const override { return Medians::lanes; }

  void load(const CohortView& cohort, std::span<const std::uint32_t> genes,
            const Entries& entries) override {
    genes_ = genes.size();
    pairs_ = (genes_ + 1) / 2;
    stride_ = (genes_ + 15) / 16 * 16;
    if (pairs_ > pair_capacity_) {
      pair_capacity_ = pairs_;
      levels_ = aligned_array<std::int32_t>(pairs_ * padded());
      places_ = aligned_array<std::uint32_t>(2 * pairs_ * padded() + spill);
      sorted_ = aligned_array<std::int16_t>(2 * pairs_ * padded() + spill);
    }
    centres_.assign(2 * lanes() * stride_, 0);
    clamps_.resize(3 * lanes() * stride_);
    std::fill_n(levels_.get(), pairs_ * padded(), 0);

    double widest = 0;
    for (const std::uint32_t gene : genes) widest = std::max(widest, cohort.range_of(gene));
    const LevelScale scale(widest);
    by_patient_.resize(entries_);
    for (std::size_t gene = 0; gene < genes_; ++gene) {
      const double* heights = cohort.heights_of(genes[gene]);
      for (std::size_t p = 0; p < by_patient_.size(); ++p) by_patient_[p] = scale.level(heights[p]);
      load_gene(gene, cohort.order_of(genes[gene]), entries);
    }
  }

  void centre_on(std::size_t lane, StartingEntries start) override {
    for (std::size_t pair = 0; pair < pairs_; ++pair) {
      std::memcpy(centre(lane, 0) + (2 * pair), &pair_at(pair, start.first), sizeof(std::int32_t));
      std::memcpy(centre(lane, 1) + (2 * pair), &pair_at(pair, start.second), sizeof(std::int32_t));
    }
  }

  void centre_on_medians(std::span<const std::uint32_t* const> groups) override {
    medians_.set_groups(groups);
    for (std::size_t gene = 0; gene < genes_; ++gene) {
      medians_.find(&places_[gene * padded()], &sorted_[gene * padded()], &centres_[gene], stride_);
    }
  }

  void assign(std::size_t used, std::uint32_t* nearer_second,
              std::uint32_t* nearer_first) override {
    std::array<std::int32_t, Medians::lanes> evens{};
    for (std::size_t lane = 0; lane < used; ++lane) evens[lane] = set_clamps(lane);
    // Each word's levels stay in the first-level cache while the lanes pass over them.
    const PairTag tag;
    for (std::size_t word = 0; word < words_; ++word) {
      for (std::size_t lane = 0; lane < used; ++lane) {
        const std::int32_t* levels = &levels_[word * pairs_ * 32];
        const std::int16_t* clamps = &clamps_[3 * lane * stride_];
        Pairs sums[vectors];  // NOLINT(*-c-arrays)
#pragma GCC unroll 8
        for (Pairs& sum : sums) sum = hn::Set(tag, -evens[lane]);
        for (std::size_t pair = 0; pair < pairs_; ++pair, levels += 32, clamps += 2) {
          const Pairs low = broadcast_pair(clamps);
          const Pairs high = broadcast_pair(clamps + stride_);
          const Pairs weight = broadcast_pair(clamps + (2 * stride_));
#pragma GCC unroll 8
          for (std::size_t i = 0; i < vectors; ++i) {
            sums[i] = hn::Add(
                sums[i], weighted_clamp(hn::Load(tag, levels + (i * width)), low, high, weight));
          }
        }
        store_signs(sums, nearer_second[(lane * words_) + word],
                    nearer_first[(lane * words_) + word]);
      }
    }
  }

  std::int64_t cost(std::size_t lane, const std::uint32_t* second_group) override {
    const PairTag tag;
    const std::int16_t* first_centre = centre(lane, 0);
    const std::int16_t* second_centre = centre(lane, 1);
    const std::int32_t* levels = levels_.get();
    std::int64_t total = 0;
    for (std::size_t word = 0; word < words_; ++word) {
      hn::Mask<PairTag> in_second[vectors];  // NOLINT(*-c-arrays)
      Pairs sums[vectors];                   // NOLINT(*-c-arrays)
      for (std::size_t i = 0; i < vectors; ++i) {
        const std::uint64_t bits = second_group[word] >> (i * width) & ((1U << width) - 1);
        in_second[i] = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
        sums[i] = hn::Zero(tag);
      }
      for (std::size_t pair = 0; pair < pairs_; ++pair, levels += 32) {
        const Pairs a = broadcast_pair(first_centre + (2 * pair));
        const Pairs b = broadcast_pair(second_centre + (2 * pair));
#pragma GCC unroll 8
        for (std::size_t i = 0; i < vectors; ++i) {
          sums[i] = hn::Add(sums[i], distance(hn::Load(tag, levels + (i * width)),
                                              hn::IfThenElse(in_second[i], b, a)));
        }
      }
      std::array<std::int32_t, 32> distances{};
      for (std::size_t i = 0; i < vectors; ++i) hn::StoreU(sums[i], tag, &distances[i * width]);
      total = std::accumulate(distances.begin(), distances.end(), total);
    }
    // The padding has levels of 0, and stands in the first group.
    const std::int64_t padding = padded() - entries_;
    return total -
           (padding * std::accumulate(first_centre, first_centre + genes_, std::int64_t{0}));
  }

 private:
  static constexpr std::size_t width = hn::MaxLanes(PairTag());
  static constexpr std::size_t vectors = 32 / width;
  /// load_gene writes this many copies of an entry at once, needed or not.
  static constexpr std::uint32_t spill = 4;

  [[nodiscard]] std::size_t padded() const { return std::size_t{words_} * 32; }
  std::int16_t* centre(std::size_t lane, std::size_t group) {
    return &centres_[((2 * lane) + group) * stride_];
  }
  std::int32_t& pair_at(std::size_t pair, std::size_t entry) {
    return levels_[(((entry / 32 * pairs_) + pair) * 32) + (entry % 32)];
  }

  void load_gene(std::size_t gene, const std::uint32_t* order, const Entries entries) {
    const std::int16_t* HWY_RESTRICT by_patient = by_patient_.data();
    const std::uint32_t count = entries_;
    for (std::uint32_t first = 0; first < count; first += 32) {
      std::int32_t* HWY_RESTRICT pairs = &pair_at(gene / 2, first);
      for (std::uint32_t i = 0; i < std::min(32U, count - first); ++i) {
        pairs[i] |= by_patient[entries.patient_of(first + i)] << (16 * (gene % 2));
      }
    }
    // Copies of a patient are always in one group, so the first stands for them all.
    std::uint32_t* HWY_RESTRICT places = &places_[gene * padded()];
    std::int16_t* HWY_RESTRICT sorted = &sorted_[gene * padded()];
    for (std::uint32_t rank = 0; entries.first == nullptr && rank < count; ++rank) {
      places[rank] = Medians::place_of(order[rank]);
      sorted[rank] = by_patient[order[rank]];
    }
    for (std::uint32_t rank = 0, at = 0; entries.first != nullptr && rank < count; ++rank) {
      const std::uint32_t patient = order[rank];
      const std::uint32_t copies = entries.copies_of(patient);
      const auto place = hn::Set(hn::CappedTag<std::uint32_t, spill>(),
                                 Medians::place_of(entries.first_of(patient)));
      const auto level = hn::Set(hn::CappedTag<std::int16_t, spill>(), by_patient[patient]);
      std::uint32_t done = 0;
      do {
        hn::StoreU(place, hn::DFromV<decltype(place)>(), places + at + done);
        hn::StoreU(level, hn::DFromV<decltype(level)>(), sorted + at + done);
      } while ((done += hn::Lanes(hn::DFromV<decltype(place)>())) < copies);
      at += copies;
    }
    std::fill(places + count, places + padded(), 0);
  }

  /// A bit for each of a word's margins that is positive, and for each that is negative.
  static HWY_INLINE void store_signs(const Pairs* margins, std::uint32_t& positive,
                                     std::uint32_t& negative) {
#if HWY_TARGET == HWY_AVX2
    // Narrowing to bytes keeps the signs, and needs a quarter of the moves out of the vector unit.
    const __m256i mixed = _mm256_packs_epi16(_mm256_packs_epi32(margins[0].raw, margins[1].raw),
                                             _mm256_packs_epi32(margins[2].raw, margins[3].raw));
    const __m256i bytes =
        _mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    positive = _mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes, _mm256_setzero_si256()));
    negative = _mm256_movemask_epi8(bytes);
#else
    const PairTag tag;
    std::uint64_t above = 0;
    std::uint64_t below = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < vectors; ++i) {
      above |= lanes_above(tag, margins[i], hn::Zero(tag)) << (i * width);
      below |= lanes_above(tag, hn::Zero(tag), margins[i]) << (i * width);
    }
    positive = static_cast<std::uint32_t>(above);
    negative = static_cast<std::uint32_t>(below);
#endif
  }

  /// Sets a lane's clamps and their weights, and returns the sum at which an entry is equidistant.
  std::int32_t set_clamps(std::size_t lane) {
    const std::int16_t* HWY_RESTRICT first = centre(lane, 0);
    const std::int16_t* HWY_RESTRICT second = centre(lane, 1);
    std::int16_t* HWY_RESTRICT low = &clamps_[3 * lane * stride_];
    std::int16_t* HWY_RESTRICT high = low + stride_;
    std::int16_t* HWY_RESTRICT weight = high + stride_;
    std::int32_t even = 0;
    for (std::size_t gene = 0, count = stride_ / 16 * 16; gene < count; ++gene) {
      const std::int16_t a = first[gene];
      const std::int16_t b = second[gene];
      const std::int16_t sign = b > a ? 1 : -1;
      low[gene] = HWY_MIN(a, b);
      high[gene] = HWY_MAX(a, b);
      weight[gene] = static_cast<std::int16_t>(2 * sign);
      even += (sign * a) + (sign * b);
    }
    return even;
  }

  std::uint32_t entries_;
  std::uint32_t words_;
  std::size_t genes_ = 0;
  std::size_t pairs_ = 0;
  std::size_t stride_ = 0;  ///< of a centre
  std::size_t pair_capacity_ = 0;
  AlignedArray<std::int32_t> levels_;   ///< word, pair, entry of the word
  AlignedArray<std::uint32_t> places_;  ///< gene, rank
  AlignedArray<std::int16_t> sorted_;   ///< gene, rank
  std::vector<std::int16_t> by_patient_;
  std::vector<std::int16_t> centres_;  ///< lane, group, gene
  std::vector<std::int16_t> clamps_;   ///< lane; low, high and weight; gene
  Medians medians_;
};

inline std::unique_ptr<Lloyd> make_lloyd(std::uint32_t entries) {
  return std::make_unique<SimdLloyd>(entries);
}

}  // namespace binet::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
