#include "io/input_stream.hpp"

#include <fmt/format.h>
#include <zlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "binet/error.hpp"
#include "binet/limits.hpp"
#include "core/wording.hpp"

namespace binet {
namespace {

constexpr std::size_t read_bytes = std::size_t{64} << 10;

}  // namespace

struct InputStream::Source {
  XXH3_state_t hash{};
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file{nullptr, gzclose};
};

InputStream::InputStream(const std::filesystem::path& path)
    : name_(path.string()), source_(std::make_unique<Source>()) {
  source_->file.reset(gzopen(name_.c_str(), "rb"));
  if (!source_->file) {
    throw InputError(
        fmt::format("cannot open {}: {}", name_, std::generic_category().message(errno)));
  }
  gzbuffer(source_->file.get(), read_bytes / 2);  // a read of twice the buffer bypasses it
  XXH3_128bits_reset(&source_->hash);
  std::error_code not_regular;
  const std::uintmax_t size = std::filesystem::file_size(path, not_regular);
  if (!not_regular) file_bytes_ = size;
}

InputStream::~InputStream() = default;

std::string_view InputStream::start() {
  if (bytes_read_ == 0) read_more(read_bytes);
  return pending_;
}

std::string InputStream::next_lines(std::size_t bytes) {
  if (pending_.size() < bytes) read_more(bytes);
  while (!ended_) {
    // A last CR may be half of a CRLF.
    const auto last = std::find_if(pending_.rbegin() + (pending_.ends_with('\r') ? 1 : 0),
                                   pending_.rend(), [](char c) { return c == '\n' || c == '\r'; });
    if (const std::size_t end = pending_.rend() - last; end > 0) {
      std::string lines = std::exchange(pending_, pending_.substr(end));
      lines.resize(end);
      return lines;
    }
    if (pending_.size() > max_line_bytes) {
      throw InputError(fmt::format("{} has a line longer than the limit of {}", name_,
                                   megabytes(max_line_bytes)));
    }
    read_more(std::min(pending_.size(), max_line_bytes + 1 - pending_.size()));
  }
  return std::exchange(pending_, {});
}

std::string InputStream::read_all() {
  const std::uintmax_t stored = file_bytes_.value_or(0);
  if (stored <= max_text_bytes) {
    pending_.reserve(stored + (4 * read_bytes));
    while (!ended_ && pending_.size() <= max_text_bytes) read_more(4 * read_bytes);
    if (pending_.size() <= max_text_bytes) return std::exchange(pending_, {});
  }
  throw InputError(fmt::format("{} is over the limit of {} for a file that is not a matrix", name_,
                               megabytes(max_text_bytes)));
}

std::optional<double> InputStream::expected_bytes() const {
  const auto consumed = static_cast<double>(gzoffset(source_->file.get()));
  if (!file_bytes_ || consumed <= 0) return std::nullopt;
  return static_cast<double>(bytes_read_) * static_cast<double>(*file_bytes_) / consumed;
}

InputRecord InputStream::finish() {
  for (; !ended_; read_more(4 * read_bytes)) pending_.clear();
  const XXH128_hash_t digest = XXH3_128bits_digest(&source_->hash);
  return {.path = name_,
          .bytes = bytes_read_,
          .xxh128 = fmt::format("{:016x}{:016x}", digest.high64, digest.low64)};
}

void InputStream::read_more(std::size_t bytes) {
  if (ended_) return;
  bytes = std::max(bytes, read_bytes);
  const std::size_t held = pending_.size();
  pending_.resize(held + bytes);
  const std::size_t count = gzfread(&pending_[held], 1, bytes, source_->file.get());
  int status = Z_OK;
  const char* message = gzerror(source_->file.get(), &status);  // it starts with the path
  if (status == Z_ERRNO) throw InputError(fmt::format("cannot read {}", message));
  if (status != Z_OK) {
    throw InputError(
        fmt::format("{}. The gzip file is cut off or damaged; copy it again", message));
  }
  pending_.resize(held + count);
  XXH3_128bits_update(&source_->hash, &pending_[held], count);
  bytes_read_ += count;
  ended_ = count < bytes;
}

}  // namespace binet
