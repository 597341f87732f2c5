#pragma once
// The files of its tree that a set-up has read. What it made fits any tree that has the same.

#include <map>
#include <set>
#include <thread>

#include "effects/platform/processes.hpp"
#include "effects/steps/warm/walk.hpp"
#include "events/schema/results.hpp"

namespace grid::warm {

/// All that a tree holds, but for its .git.
using Listing = std::map<std::string, fs::file_type>;
Result<Listing> list_tree(const fs::path& tree);

/// Of a file's content and whether it may run, of where a link leads, or of a folder's names.
std::string digest_at(const fs::path& tree, const std::string& path);
bool has_inputs(const fs::path& tree, const std::vector<SetUpInput>& inputs);

/// Notes what any process opens in the listed folders.
class InputWatch {
 public:
  /// `before` must outlive it.
  InputWatch(fs::path tree, const Listing& before);
  InputWatch(const InputWatch&) = delete;
  InputWatch& operator=(const InputWatch&) = delete;
  ~InputWatch() { end(); }

  void end();
  /// After the end. Fails if something may have gone unseen.
  Result<std::vector<SetUpInput>> inputs() const;

 private:
  bool add_watches();
  void listen(const std::stop_token& stop);
  void take_changes();
  std::set<std::string> searched_folders() const;

  fs::path tree_;
  const Listing& before_;
  Fd watches_;
  std::map<int, std::string> folders_;  // Each is empty, or ends in "/".
  std::set<std::string> opened_;
  std::set<std::string> listed_;
  bool is_complete_ = false;
  os::Pipe farewell_;  // Closing it ends the listener.
  std::jthread listener_;
};

}  // namespace grid::warm
