#pragma once
// Settings as they would have been, had some keys had other values.

#include "effects/settings/reading.hpp"

namespace grid {

class SupposedSettings {
 public:
  /// Each is KEY=VALUE, as for `config set`.
  static Result<SupposedSettings> parse(const std::vector<std::string>& assignments);

  void apply(WorkspaceSettings& workspace) const;
  void apply(Settings& project) const;

 private:
  void apply(settings::Resolved& all) const;

  settings::Layer layer_;
};

}  // namespace grid
