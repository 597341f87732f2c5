#pragma once
// Card files as a two-way view of the log. Start here. One thread does all reading and writing of
// them, and sleeps while neither side changes.

#include <memory>

#include "events/files.hpp"

namespace grid {

class CardLog;

class CardFolder {
 public:
  explicit CardFolder(const fs::path& cards);

  /// Starts the thread, which lasts as long as the process. Until then no file is touched.
  void keep(std::shared_ptr<CardLog> log);

  /// Has the card's file compared with the card. Card 0 stands for the projects' folders. Quick,
  /// and thread-safe.
  void show(CardId card);

 private:
  class Keeper;
  std::shared_ptr<Keeper> keeper_;
};

}  // namespace grid
