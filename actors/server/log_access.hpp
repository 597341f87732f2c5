#pragma once

#include "actors/engine.hpp"
#include "effects/work/listener.hpp"

namespace grid::actors {

/// The log, for the threads of views and notifications.
class EngineLog final : public LogAccess {
 public:
  /// Neither is used before the first call.
  EngineLog(const store::Log& log, const Engine& engine) : log_(log), engine_(engine) {}

  Result<> scan(Seq after, const Visitor& visit) override { return log_.scan(after, visit); }

  Result<> scan_cards(const std::vector<CardId>& cards, Seq after, const Visitor& visit) override {
    return log_.scan_cards(cards, after, visit);
  }

  void warn(CardId card, const std::string& message) override {
    if (!engine_.submit(from_engine(card, 0, {Warn{Note{message}}}))) complain(message);
  }

 private:
  const store::Log& log_;
  const Engine& engine_;
};

}  // namespace grid::actors
