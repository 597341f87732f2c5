#include "effects/agents/login/aws_profile.hpp"

#include <set>

#include "effects/agents/login/cli.hpp"
#include "effects/pattern.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using Headings = std::set<std::string>;

/// A profile's heading is its bare name here. Sections are kept as they are written, since AWS
/// nests values in a way that INI libraries refuse.
std::string sections_of(std::string_view file, const Headings& wanted) {
  static const RE2 heading(R"re(\s*\[\s*(?:profile\s+)?"?([^\]"]*)"?\s*\].*)re");
  std::string kept;
  bool is_wanted = false;
  for (const std::string_view line : lines_of(file)) {
    if (trim(line).starts_with('[')) {
      std::string name;
      is_wanted = full_match(std::string(line), heading, &name) && wanted.contains(one_line(name));
    }
    if (is_wanted) kept.append(line).append("\n");
  }
  return kept;
}

}  // namespace

std::vector<std::string> AwsProfile::values(std::string_view key) const {
  std::vector<std::string> found;
  const std::string both = config + credentials;
  for (const std::string_view line : lines_of(both)) {
    const auto sign = line.find('=');
    if (sign == std::string_view::npos || trim(line.substr(0, sign)) != key) continue;
    found.emplace_back(trim(line.substr(sign + 1)));
  }
  return found;
}

AwsProfile select_aws_profile(const std::string& name, std::string_view config,
                              std::string_view credentials) {
  constexpr int longest_chain = 8;
  Headings wanted = {name};
  AwsProfile profile;
  for (int link = 0; link < longest_chain; ++link) {
    profile = {sections_of(config, wanted), sections_of(credentials, wanted)};
    const std::size_t known = wanted.size();
    for (const std::string& source : profile.values("source_profile")) wanted.insert(source);
    for (const std::string& session : profile.values("sso_session"))
      wanted.insert("sso-session " + session);
    for (const std::string& services : profile.values("services"))
      wanted.insert("services " + services);
    if (wanted.size() == known) break;
  }
  return profile;
}

AwsProfile read_aws_profile(const Environment& variables) {
  const std::string name = value_of(variables, "AWS_PROFILE");
  const auto text_of = [&](const char* variable, const char* usual) {
    return read_file(named_or_usual(variables, variable, usual), limits::mib).value_or("");
  };
  // Keys in variables come before the default profile's.
  const bool has_keys = is_on(variables, "AWS_BEARER_TOKEN_BEDROCK") ||
                        (name.empty() && is_on(variables, "AWS_ACCESS_KEY_ID"));
  return select_aws_profile(
      name.empty() ? "default" : name, text_of("AWS_CONFIG_FILE", ".aws/config"),
      has_keys ? "" : text_of("AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials"));
}

}  // namespace grid
