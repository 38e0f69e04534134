// What the two halves of Hdf5File share. Only they include HDF5's own header.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <mutex>
#include <span>
#include <type_traits>
#include <utility>

#include "io/hdf5.hpp"

namespace binet {

static_assert(std::is_same_v<hid_t, std::int64_t>);

/// Not every build of the library is thread-safe.
std::unique_lock<std::recursive_mutex> enter_library();

/// The greatest size_t if the product is past it.
std::size_t element_count(std::span<const std::size_t> shape);

template <class Number>
hid_t native_type() {
  if constexpr (std::is_same_v<Number, float>) return H5T_NATIVE_FLOAT;
  if constexpr (std::is_same_v<Number, double>) return H5T_NATIVE_DOUBLE;
  if constexpr (std::is_same_v<Number, std::int32_t>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<Number, std::uint32_t>) return H5T_NATIVE_UINT32;
  if constexpr (std::is_same_v<Number, std::int64_t>) return H5T_NATIVE_INT64;
}

class Hdf5File::Handle {
 public:
  Handle(const Hdf5File& file, hid_t id) : id_(file.checked(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }  // NOLINT(*-explicit-*): it stands in for the id
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_;
};

}  // namespace binet
