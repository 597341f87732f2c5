#pragma once
// Card files as a two-way view of the log. Start here.

#include <memory>

#include "effects/context/projection.hpp"

namespace grid {

class CardLog;

class CardFolder final : public Projection {
 public:
  explicit CardFolder(const fs::path& cards);
  ~CardFolder() override;

  /// Before the first round.
  void connect(std::shared_ptr<CardLog> log) { log_ = std::move(log); }
  Delay begin(const rules::World& world) override;
  Delay hear(const rules::World& world, const std::vector<Record>& records) override;

 private:
  class Keeper;

  Next work() override;

  std::unique_ptr<Keeper> keeper_;
  std::shared_ptr<CardLog> log_;
};

}  // namespace grid
