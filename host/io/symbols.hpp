// Gene symbols as files hold them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace binet {

/// The column whose name most surely says that it holds gene symbols, other than `ids`.
std::optional<std::size_t> symbol_column(std::span<const std::string> header, std::size_t ids);

/// The first of "A /// B", or nothing. Of Affymetrix's "accession // A // title", A.
std::string_view first_gene(std::string_view cell);

/// Whether a spreadsheet has made a date of a symbol: 1-Mar, Sep-02, 2020-03-01 or 3/1/2020.
bool is_date(std::string_view symbol);

/// Collects such symbols. They cannot be repaired: 1-Mar was MARCH1 or MARC1.
class DateSymbols {
 public:
  /// Places come in rising order.
  void check(std::string_view symbol, std::size_t place) {
    if (is_date(symbol)) add(symbol, place);
  }
  void append(const DateSymbols& later, std::size_t offset);

  [[nodiscard]] bool empty() const { return places_.empty(); }
  /// `unit` is what a place counts: "line" or "column".
  [[nodiscard]] std::string report(std::string_view source, std::string_view unit) const;

 private:
  void add(std::string_view symbol, std::size_t place);

  std::string first_;
  std::vector<std::size_t> places_;
};

}  // namespace binet
