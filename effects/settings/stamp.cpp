#include "effects/settings/stamp.hpp"

#include <sys/stat.h>

#include <cerrno>

namespace grid::settings {

bool Stamp::is_settled() const {
  constexpr auto longest_step = std::chrono::seconds(2);
  constexpr auto longest_fine_step = std::chrono::milliseconds(50);
  const bool is_coarse = changed % std::chrono::seconds(1) == std::chrono::nanoseconds{};
  const auto age = std::chrono::system_clock::now().time_since_epoch() - changed;
  return is_coarse ? age > longest_step : age > longest_fine_step;
}

Stamp stamp_of(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return {.error = errno};
  return {.is_regular = S_ISREG(status.st_mode),
          .inode = status.st_ino,
          .size = status.st_size,
          .changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                     std::chrono::nanoseconds(status.st_ctim.tv_nsec)};
}

}  // namespace grid::settings
