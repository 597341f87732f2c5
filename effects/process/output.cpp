#include "effects/process/output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace grid {
namespace {

/// Positions count the bytes of the output; offsets those of the file.
struct Layout {
  /// The channels share the limit, and leave room for the count and the line on what was cut.
  explicit Layout(Channel channel)
      : capacity(limits::output_bytes / 8 * (channel == Channel::out ? 7 : 1) - limits::kib) {}

  std::uint64_t offset_of(std::uint64_t position) const {
    return position < capacity ? position : head + (position - head) % ring;
  }

  /// The first position past the head that the writer's next piece leaves alone.
  std::uint64_t oldest_kept(std::uint64_t total) const {
    return std::max(total + output_piece, capacity) - ring;
  }

  std::uint64_t capacity;
  std::uint64_t head = capacity / 2;
  std::uint64_t ring = capacity - head;
};

std::uint64_t total_written(int file, const Layout& layout) {
  struct stat status {};
  if (::fstat(file, &status) != 0) return 0;
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (size <= layout.capacity) return size;

  // Two readings that agree were not torn by the writer.
  std::uint64_t total = 0;
  std::uint64_t previous = 0;
  do {
    previous = total;
    if (::pread(file, &total, sizeof total, static_cast<off_t>(layout.capacity)) <= 0) break;
  } while (total != previous);
  return std::max(total, layout.capacity);
}

std::string read_range(int file, const Layout& layout, std::uint64_t from, std::uint64_t to) {
  std::string bytes(to - from, '\0');
  std::size_t done = 0;
  while (done < bytes.size()) {
    const std::uint64_t offset = layout.offset_of(from + done);
    const std::size_t wanted = std::min(bytes.size() - done, layout.capacity - offset);
    const ssize_t size = ::pread(file, &bytes[done], wanted, static_cast<off_t>(offset));
    if (size <= 0) break;
    done += static_cast<std::size_t>(size);
  }
  bytes.resize(done);
  return bytes;
}

}  // namespace

bool OutputWriter::append(std::string_view piece) {
  const Layout layout(channel_);
  while (!piece.empty()) {
    const std::uint64_t offset = layout.offset_of(total_);
    const std::size_t fitting = std::min(piece.size(), layout.capacity - offset);
    const ssize_t size = ::pwrite(file_, piece.data(), fitting, static_cast<off_t>(offset));
    if (size <= 0) return false;
    piece.remove_prefix(static_cast<std::size_t>(size));
    total_ += static_cast<std::uint64_t>(size);
  }
  return total_ <= layout.capacity ||
         ::pwrite(file_, &total_, sizeof total_, static_cast<off_t>(layout.capacity)) > 0;
}

std::string read_output(int file, Channel channel, std::uint64_t& cursor) {
  const Layout layout(channel);
  const std::uint64_t total = total_written(file, layout);
  if (cursor >= total) return {};

  std::string text;
  if (cursor < layout.head) {
    text = read_range(file, layout, cursor, std::min(total, layout.head));
    cursor += text.size();
    if (cursor < layout.head) return text;
  }

  const std::uint64_t from = std::max(cursor, layout.oldest_kept(total));
  const std::string end = read_range(file, layout, from, total);
  // The writer may have come round meanwhile.
  const std::uint64_t sound =
      std::clamp(layout.oldest_kept(total_written(file, layout)), from, from + end.size());
  if (sound > cursor) text += "\n[… " + std::to_string(sound - cursor) + " bytes were cut …]\n";
  text.append(end, sound - from);
  cursor = from + end.size();
  return text;
}

bool output_was_cut(int file, Channel channel) {
  const Layout layout(channel);
  return layout.oldest_kept(total_written(file, layout)) > layout.head;
}

}  // namespace grid
