#include "server/data/files/output.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "odata/value.h"
#include "server/terminal/interruption.h"
#include "server/terminal/wording.h"

namespace lazulite {

namespace fs = std::filesystem;

Output::Output(const fs::path& path) : path_(path) {
  if (path == "-") {
    file_.reset(stdout);
    return;
  }
  const fs::file_status existing = status(path);
  if (exists(existing) && !is_regular_file(existing)) {
    file_.reset(std::fopen(path.c_str(), "wb"));
    if (!file_) fail();
    return;
  }
  defer_interruption();
  if (exists(existing)) path_ = canonical(path);  // a link stays one
  draft_ = path_.parent_path() / fmt::format(".lazulite-{}.part", random_guid());
  file_.reset(std::fopen(draft_.c_str(), "wbx"));
  if (!file_) fail();
  if (exists(existing)) fchmod(fileno(file_.get()), static_cast<mode_t>(existing.permissions()));
}

Output::~Output() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Output::fail() const {
  throw_file_error("cannot write " + (path_ == "-" ? "the output" : displayable(path_.string())));
}

void Output::write(std::string_view text) {
  throw_if_interrupted();
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail();
}

void Output::close() {
  if (std::fflush(file_.get()) != 0 || (!draft_.empty() && fsync(fileno(file_.get())) != 0)) fail();
  file_.reset();
}

void Output::publish() {
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
}

}  // namespace lazulite
