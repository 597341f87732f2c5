#pragma once
// The part of the user's AWS files that one profile needs.

#include "effects/process/command.hpp"

namespace grid {

struct AwsProfile {
  /// Its sections of each file, with those of the profiles and sessions that it builds on.
  std::string config;
  std::string credentials;

  /// Of that key, in all of them.
  std::vector<std::string> values(std::string_view key) const;
};

AwsProfile select_aws_profile(const std::string& name, std::string_view config,
                              std::string_view credentials);
/// The one that `variables` choose.
AwsProfile read_aws_profile(const Environment& variables);

}  // namespace grid
