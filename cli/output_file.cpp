#include "cli/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

namespace grid::cli {
namespace {

Failure unwritable(const fs::path& path) {
  return bad_input("unwritable_file", system_failure("write " + path.string()).value().message,
                   "name a file in a folder that exists and that you can write");
}

}  // namespace

OutputFile::~OutputFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

Result<> OutputFile::open(const fs::path& path) {
  target_ = path;
  struct stat old {};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    fd_ = Fd(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    return fd_ ? Result<>() : unwritable(path);
  }
  std::error_code missing;
  if (fs::path linked = fs::canonical(path, missing); !missing) target_ = std::move(linked);
  std::string draft = target_.parent_path() / ".grid-draft-XXXXXX";
  fd_ = Fd(::mkostemp(draft.data(), O_CLOEXEC));
  if (!fd_) return unwritable(path);
  draft_ = draft;
  if (exists) ::fchmod(fd_.get(), old.st_mode);
  return {};
}

Result<> OutputFile::write(std::string_view bytes) {
  if (health_ && !write_all(fd_.get(), bytes))
    health_ = system_failure("write " + target_.string());
  return health_;
}

Result<> OutputFile::finish() {
  if (!health_ || draft_.empty()) return health_;
  if (::fsync(fd_.get()) != 0 || ::rename(draft_.c_str(), target_.c_str()) != 0) {
    return system_failure("write " + target_.string());
  }
  draft_.clear();
  return {};
}

}  // namespace grid::cli
