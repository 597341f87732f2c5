#include "effects/runners/remote/link/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <climits>

#include "effects/process/beneath.hpp"

namespace grid::remote {
namespace {

void add_files(const fs::path& root, const fs::path& inner, std::vector<fs::path>& found) {
  for (const fs::path& path : paths_in(below(root, inner))) {
    const fs::file_type kind = kind_of_file(path);
    if (kind == fs::file_type::directory) add_files(root, inner / path.filename(), found);
    if (kind == fs::file_type::regular || kind == fs::file_type::symlink)
      found.push_back(inner / path.filename());
  }
}

}  // namespace

Result<> send_file(Link& link, const fs::path& file, const fs::path& path) {
  std::error_code no_link;
  if (const fs::path target = fs::read_symlink(file, no_link); !no_link)
    return link.send(FilePiece{path, FileShape::link, target});
  if (kind_of_file(file) != fs::file_type::regular)
    return link.send(FilePiece{path, FileShape::gone});

  const Fd source = GRID_TRY(open_file(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
  struct stat status {};
  ::fstat(source.get(), &status);
  FilePiece piece{path, (status.st_mode & S_IXUSR) != 0 ? FileShape::program : FileShape::plain};
  do {
    auto bytes = read_all(source.get(), piece_bytes);
    if (!bytes) return system_failure("read " + file.string());
    piece.bytes = std::move(*bytes);
    GRID_TRY(link.send(piece));
    piece.path.clear();
  } while (piece.bytes.size() == piece_bytes);
  return {};
}

std::vector<fs::path> files_below(const fs::path& root) {
  if (is_file(root)) return {fs::path()};
  std::vector<fs::path> found;
  add_files(root, {}, found);
  return found;
}

fs::path below(const fs::path& root, const fs::path& inner) {
  return inner.empty() ? root : root / inner;
}

Arrivals::Arrivals(fs::path folder, Locate locate, Allowance allowance)
    : folder_(std::move(folder)), locate_(std::move(locate)), allowance_(allowance) {}

Arrivals::~Arrivals() {
  remove_tree(folder_);
}

Result<> Arrivals::take(const FilePiece& piece) {
  bytes_ += piece.bytes.size() + piece.path.size();
  if (bytes_ > allowance_.bytes || waiting_.size() > allowance_.files) {
    return failed("too_large",
                  "it has changed more than " + std::to_string(allowance_.bytes / limits::mib) +
                      " MiB or " + std::to_string(allowance_.files) + " files at once",
                  "name what is built or downloaded in .gitignore");
  }
  if (!piece.path.empty()) GRID_TRY(begin(piece));
  if (!write_all(last_.get(), piece.bytes)) return system_failure("write in " + folder_.string());
  return {};
}

Result<> Arrivals::begin(const FilePiece& piece) {
  Destination destination = GRID_TRY(locate_(piece.path));
  if (waiting_.empty()) GRID_TRY(make_folder(folder_));
  const fs::path file = folder_ / std::to_string(waiting_.size());
  last_ = GRID_TRY(open_file(file, O_WRONLY | O_CREAT | O_TRUNC));
  ::fchmod(last_.get(), piece.shape == FileShape::program ? ACCESSPERMS : DEFFILEMODE);
  waiting_.push_back({std::move(destination), piece.shape});
  return {};
}

Result<> Arrivals::place(std::size_t number) const {
  const auto& [top, inner] = waiting_[number].destination;
  const fs::path file = folder_ / std::to_string(number);
  GRID_TRY(make_folder(top));
  if (waiting_[number].shape != FileShape::link) return copy_beneath(file, top, inner);
  return link_beneath(top, inner, GRID_TRY(read_file(file, PATH_MAX)));
}

Result<> Arrivals::settle() {
  last_ = Fd();
  // First, since a file may take the place of a folder.
  for (const auto& [destination, shape] : waiting_) {
    if (shape == FileShape::gone) remove_beneath(destination.top, destination.inner);
  }
  for (std::size_t number = 0; number < waiting_.size(); ++number) {
    if (waiting_[number].shape != FileShape::gone) GRID_TRY(place(number));
  }
  if (!waiting_.empty()) remove_tree(folder_);
  waiting_.clear();
  bytes_ = 0;
  return {};
}

}  // namespace grid::remote
