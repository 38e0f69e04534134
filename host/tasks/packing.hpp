// Values as bytes, for another run or rank of the same build.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string>

namespace binet {

template <class... Values>
std::string pack(const Values&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

template <class... Values>
void unpack(const std::string& bytes, Values&... values) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive{stream}(values...);
}

}  // namespace binet
