// Numbers and lists as messages show them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace binet {

/// Of ASCII letters only.
std::string lowercase(std::string_view text);

/// 1,234,567
std::string grouped(std::size_t count);

/// "1 row", "2,000 rows"
std::string counted(std::size_t count, std::string_view noun);

/// An expected count: 0.0021, 3.4 or 12,345.
std::string approximate(double count);

/// A probability from its base-10 logarithm, to so many digits: 0.0312 or 4.5e-400.
std::string probability(double log10, int digits);

/// In whole units of 2^20 bytes, rounded up, as --memory reads it: 300M.
std::string megabytes(std::size_t bytes);

/// A user's text in quotes: cut short if long, and with nothing that a terminal would act on.
std::string shown(std::string_view text);

/// As shown(), without the quotes.
std::string bare(std::string_view text);

/// The first few ids, and how many more there are.
std::string examples(std::span<const std::string> ids, std::size_t most = 5);

}  // namespace binet
