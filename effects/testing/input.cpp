#include "effects/testing/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <memory>

#include "effects/agents/line_buffer.hpp"

namespace grid::testing {

Input input_from(const fs::path& path, std::size_t most_bytes) {
  Result<Fd> file = open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  struct stat status {};
  if (!file || ::fstat(file->get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return [] { return std::string_view(); };
  }
  return [file = std::make_shared<Fd>(std::move(*file)), piece = std::string(),
          left = most_bytes]() mutable -> std::string_view {
    piece = read_all(file->get(), std::min(left, 64 * limits::kib)).value_or("");
    left -= piece.size();
    return piece;
  };
}

void for_each_line(const Input& input, const std::function<void(std::string_view)>& take) {
  LineBuffer lines(limits::mib);
  for (std::string_view piece = input(); !piece.empty(); piece = input()) lines.add(piece, take);
  if (const std::string rest = lines.take_rest(); !rest.empty()) take(rest);
}

}  // namespace grid::testing
