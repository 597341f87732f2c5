// All that a worker sends, and the path of a file among it.

#include "effects/platform/processes.hpp"
#include "effects/runners/remote/courier/packing.hpp"
#include "tests/fuzz/target.hpp"

namespace grid::fuzz {
namespace {

void try_path(const std::string& path) {
  const RemoteOrder order{.kind = RemoteKind::writer, .folder = "/tree"};
  const Result<remote::Destination> place = remote::way_home(order, path);
  if (!is_accepted(place)) return;
  const fs::path file = (place->top / place->inner).lexically_normal();
  expect(is_within(file, "/tree") && file != "/tree", "a file stays in the tree", path);
  expect(!is_within(file, "/tree/.git"), "git's folder is out of reach", path);
}

}  // namespace

void try_input(std::string_view input) {
  try_path(std::string(input));
  Result<Fd> file = os::memory_file(input);
  expect(file.has_value(), "the input can be held");
  remote::Link link(std::move(*file), Fd());
  for (Result<LinkFrame> frame = link.receive(); is_accepted(frame); frame = link.receive()) {
    if (const auto* piece = frame->as<FilePiece>()) try_path(piece->path);
  }
}

}  // namespace grid::fuzz
