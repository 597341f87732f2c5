#pragma once
// Files over a link. Whoever receives them says where each may go.

#include <functional>
#include <limits>

#include "effects/runners/remote/link/link.hpp"

namespace grid::remote {

/// As `path`. No link is followed. What is missing, or is a folder, is sent as gone.
Result<> send_file(Link& link, const fs::path& file, const fs::path& path);
/// The files and links below a folder, from there. A file stands for itself, as an empty path.
std::vector<fs::path> files_below(const fs::path& root);
/// `root / inner`, or `root` if that is empty.
fs::path below(const fs::path& root, const fs::path& inner);

/// No link is followed from `top` on.
struct Destination {
  fs::path top;
  fs::path inner;
};

struct Allowance {
  std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t files = std::numeric_limits<std::uint64_t>::max();
};

/// Files wait in a folder of its own until all have come, so a broken link changes nothing.
class Arrivals {
 public:
  using Locate = std::function<Result<Destination>(const fs::path&)>;

  /// The allowance is for each set of files.
  Arrivals(fs::path folder, Locate locate, Allowance allowance = {});
  Arrivals(const Arrivals&) = delete;
  Arrivals& operator=(const Arrivals&) = delete;
  ~Arrivals();

  Result<> take(const FilePiece& piece);
  /// Puts in place all that it has taken.
  Result<> settle();

 private:
  struct Waiting {
    Destination destination;
    FileShape shape = FileShape::plain;
  };

  Result<> begin(const FilePiece& piece);
  Result<> place(std::size_t number) const;

  fs::path folder_;
  Locate locate_;
  Allowance allowance_;
  std::vector<Waiting> waiting_;
  Fd last_;
  std::uint64_t bytes_ = 0;
};

}  // namespace grid::remote
