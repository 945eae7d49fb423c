#include "files/streams/input.h"

#include <fmt/format.h>

#include <algorithm>

#include "odata/model/encoding.h"
#include "odata/model/text.h"
#include "odata/model/wording.h"

namespace lazulite {
namespace {

constexpr std::size_t buffer_bytes = 64 << 10;

std::uint64_t known_size(const std::filesystem::path& path) {
  return path != "-" && is_regular_file(path) ? file_size(path) : 0;
}

}  // namespace

Input::Input(const std::filesystem::path& path, const ShowProgress& show_progress)
    : name_(path == "-" ? "standard input" : displayable(path.string())),
      advance_(show_progress("Checking " + path.filename().string(), "byte", known_size(path))),
      buffer_(buffer_bytes, '\0') {
  file_.reset(path == "-" ? stdin : std::fopen(path.string().c_str(), "rb"));
  if (!file_) throw_file_error("cannot open " + name_);
  refill();
  rest_ = without_bom(rest_);
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF") ||
      contains(rest_.substr(0, 4), std::string_view("\0", 1))) {
    fail(1, "the text is not UTF-8, and may be UTF-16; save the file as UTF-8", "column 1");
  }
}

void Input::refill() {
  rest_ = {buffer_.data(), std::fread(buffer_.data(), 1, buffer_.size(), file_.get())};
  if (std::ferror(file_.get()) != 0) throw_file_error("cannot read " + name_);
  advance_(rest_.size());
}

std::string_view Input::next_piece() {
  if (rest_.empty() && std::feof(file_.get()) == 0) refill();
  if (rest_.empty()) return {};
  if (last_ == '\n' || (last_ == '\r' && rest_.front() != '\n')) ++line_;
  const auto before_feed = rest_.substr(0, rest_.find('\n'));
  const std::size_t content = std::min(before_feed.find('\r'), before_feed.size());
  const auto piece = rest_.substr(0, content + (rest_.substr(content, 2) == "\r\n" ? 2 : 1));
  rest_.remove_prefix(piece.size());
  last_ = piece.back();
  return piece;
}

void Input::fail(std::uint64_t line, std::string_view cause, std::string_view where) const {
  throw std::runtime_error(fmt::format("{}, line {}{}{}: {}", name_, line,
                                       where.empty() ? "" : ", ", where, displayable(cause)));
}

}  // namespace lazulite
