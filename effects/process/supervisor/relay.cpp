#include "effects/process/supervisor/relay.hpp"

#include <unistd.h>

#include <array>

namespace grid {

bool Relay::carry() {
  if (!pipe_) return false;
  std::array<char, output_piece> buffer;
  const ssize_t size = ::read(pipe_.get(), buffer.data(), buffer.size());
  if (size == 0) pipe_ = Fd();
  if (size <= 0) return false;
  has_written_ = true;
  if (!writer_.append({buffer.data(), static_cast<std::size_t>(size)})) note_failure();
  return true;
}

std::string Relay::finish() {
  // Bounded by the largest pipe: a process outside the job may have been handed the other end.
  std::size_t pieces_left = limits::mib / output_piece;
  while (pieces_left > 0 && carry()) --pieces_left;
  if (has_written_ && ::fdatasync(file_) != 0) note_failure();
  return problem_;
}

void Relay::note_failure() {
  if (problem_.empty()) problem_ = system_failure("keep all of the output").value().message;
}

}  // namespace grid
