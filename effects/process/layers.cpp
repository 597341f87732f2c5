#include "effects/process/layers.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "effects/platform/mounting.hpp"
#include "effects/platform/processes.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::string_view needed = "needed";
constexpr std::size_t words_of_a_layer = 3;

/// Each mount needs a work folder of its own. They are named for the process that uses them.
fs::path take_work_folder(const fs::path& beside) {
  const fs::path all = beside / "work";
  for (const fs::path& folder : paths_in(all)) {
    const auto user = static_cast<pid_t>(parse_count(folder.filename().native()).value_or(0));
    if (user == ::getpid() || ::kill(user, 0) != 0) remove_tree(folder);
  }
  return all / std::to_string(::getpid());
}

Result<> mount_all(const std::vector<Layer>& layers) {
  GRID_TRY(os::keep_mounts_private());
  if (layers.empty()) return {};
  const fs::path work = take_work_folder(layers.front().upper.parent_path());
  for (const Layer& layer : layers) {
    const fs::path own = work / layer.upper.filename();
    GRID_TRY(make_folder(own));
    if (!os::mount_overlay(layer.lower, layer.upper, own) && layer.is_needed)
      GRID_TRY(os::mount_read_only(layer.lower, layer.upper));
    std::error_code missing;  // The kernel makes one that its owner could not remove.
    fs::permissions(own / "work", fs::perms::owner_all, missing);
  }
  return {};
}

Result<> become(const std::vector<std::string>& argv) {
  if (!argv.empty()) ::execv(argv.front().c_str(), os::pointers_to(argv).data());
  return system_failure("start the sandbox");
}

}  // namespace

void append_layer(std::vector<std::string>& arguments, const Layer& layer) {
  arguments.insert(arguments.end(),
                   {std::string(layer.is_needed ? needed : "optional"), layer.lower, layer.upper});
}

int run_under_layers(const std::vector<std::string>& arguments) {
  std::vector<Layer> layers;
  std::size_t at = 0;
  for (; at + words_of_a_layer < arguments.size() && arguments[at] != "--"; at += words_of_a_layer)
    layers.push_back({arguments[at + 1], arguments[at + 2], arguments[at] == needed});
  const auto program = arguments.begin() + static_cast<long>(std::min(at + 1, arguments.size()));
  const Result<> ran = mount_all(layers).and_then([&] {
    return become({program, arguments.end()});
  });
  complain(describe(ran.error()));
  return EXIT_FAILURE;
}

}  // namespace grid
