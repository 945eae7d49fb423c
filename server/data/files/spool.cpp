#include "server/data/files/spool.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "odata/value.h"

namespace lazulite {
namespace {

constexpr std::size_t tail_bytes_max = 1 << 20;

[[noreturn]] void fail(const std::string& verb) {
  throw_file_error("cannot " + verb + " a temporary file (TMPDIR chooses its folder)");
}

}  // namespace

void Spool::append(std::string_view record) {
  tail_.append(bytes_of(static_cast<std::uint32_t>(record.size()))).append(record);
  if (tail_.size() >= tail_bytes_max) flush();
}

void Spool::flush() {
  if (!file_) {
    std::error_code error;
    std::string path = std::filesystem::temp_directory_path(error) / "lazulite-XXXXXX";
    errno = error.value();
    if (error) fail("create");
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) fail("create");
    unlink(path.c_str());
    file_.reset(fdopen(descriptor, "w+b"));
  }
  if (!file_ || std::fwrite(tail_.data(), 1, tail_.size(), file_.get()) != tail_.size() ||
      std::fflush(file_.get()) != 0) {
    fail("write");
  }
  file_bytes_ += tail_.size();
  tail_.clear();
}

void Spool::read(std::uint64_t offset, char* out, std::size_t size) const {
  while (size > 0 && offset < file_bytes_) {
    const auto got = pread(fileno(file_.get()), out, size, static_cast<off_t>(offset));
    if (got <= 0) fail("read");
    out += got;
    offset += got;
    size -= got;
  }
  if (size > 0) tail_.copy(out, size, offset - file_bytes_);
}

Spool::Reader::Reader(const Spool& spool, std::uint64_t begin, std::uint64_t end,
                      std::size_t buffer_bytes)
    : spool_(&spool), offset_(begin), end_(end), buffer_bytes_(buffer_bytes) {}

std::optional<std::string_view> Spool::Reader::next() {
  if (taken_ == buffer_.size() && offset_ == end_) return std::nullopt;
  return take(load<std::uint32_t>(take(sizeof(std::uint32_t)).data()));
}

std::string_view Spool::Reader::take(std::size_t size) {
  if (buffer_.size() - taken_ < size) {
    buffer_.erase(0, taken_);
    taken_ = 0;
    const std::size_t kept = buffer_.size();
    const auto more = std::min<std::uint64_t>(std::max(size, buffer_bytes_) - kept, end_ - offset_);
    buffer_.resize(kept + more);
    spool_->read(offset_, buffer_.data() + kept, more);
    offset_ += more;
  }
  taken_ += size;
  return {buffer_.data() + taken_ - size, size};
}

}  // namespace lazulite
