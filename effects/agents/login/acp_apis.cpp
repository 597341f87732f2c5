// gemini and opencode.

#include "effects/agents/login/cli.hpp"
#include "effects/agents/login/settings_files.hpp"
#include "effects/agents/login/vendors.hpp"
#include "effects/pattern.hpp"

namespace grid {
namespace {

/// opencode's settings may say {env:NAME} and {file:PATH}. Returns `text` with the former filled
/// in.
std::string add_references(ApiAccess& api, std::string text, const Environment& variables) {
  static const RE2 reference(R"(\{(env|file):([^}]+)\})");
  const std::string whole = text;
  re2::StringPiece rest = to_piece(whole);
  for (std::string kind, name; RE2::FindAndConsume(&rest, reference, &kind, &name);) {
    if (kind == "file") {
      api.files.push_back(name.starts_with("~/")
                              ? named_or_usual(variables, "", "") / name.substr(2)
                              : opencode_settings_folder(variables) / name);
      continue;
    }
    api.passed.push_back(name);
    const std::string mark = "{env:" + name + "}";
    if (const auto at = text.find(mark); at != std::string::npos) {
      text.replace(at, mark.size(), value_of(variables, name));
    }
  }
  return text;
}

/// One of opencode's, with the address that its catalogue gives.
void add_provider(ApiAccess& api, const std::string& id, const Json& catalogue,
                  const Environment& variables) {
  if (id == "amazon-bedrock") add_cloud(api, Cloud::aws, variables);
  if (id.starts_with("google-vertex")) add_cloud(api, Cloud::google, variables);
  if (const Vendor* vendor = vendor_called(id)) add_all(api.addresses, vendor->hosts);
  api.addresses.emplace_back(text_in(member(catalogue, id.c_str()), "api"));
}

void add_logins(ApiAccess& api, const Json& catalogue, const Environment& variables) {
  const Json logins = read_json_settings(opencode_data_folder(variables) / "auth.json");
  for (const auto& [id, login] : logins.get_ref<const Json::object_t&>()) {
    add_provider(api, id, catalogue, variables);
    if (text_in(login, "type") == "wellknown") api.addresses.push_back(id);
    const Vendor* vendor = vendor_called(id);
    if (vendor != nullptr && text_in(login, "type") == "oauth") {
      add_all(api.addresses, vendor->login_hosts);
    }
  }
}

void add_providers_with_keys(ApiAccess& api, const Json& catalogue, const Environment& given) {
  for (const auto& [id, provider] : catalogue.get_ref<const Json::object_t&>()) {
    for (const Json& name : list_in(provider, "env")) {
      if (name.is_string() && is_on(given, name))
        api.addresses.emplace_back(text_in(provider, "api"));
    }
  }
}

}  // namespace

ApiAccess opencode_api(const Variables& variables) {
  const Environment& shell = variables.by_hand;
  const Json settings = opencode_settings(shell);
  const Json catalogue = read_json_settings(opencode_cache_folder(shell) / "models.json");
  ApiAccess api{.payer = "the provider of opencode's model, by its login or key",
                .addresses = {"opencode.ai", "models.opencode.ai", "models.dev",
                              value_of(shell, "OPENCODE_MODELS_URL")}};
  for (const char* id : {"anthropic", "openai"}) add_gateway(api, *vendor_called(id), variables);
  add_vendors_named(api, variables.given);
  add_providers_with_keys(api, catalogue, variables.given);
  add_logins(api, catalogue, shell);

  for (const auto& [id, provider] : members_in(settings, "provider")) {
    add_references(api, json_line(provider), shell);
    const Json& options = member(provider, "options");
    const std::string address =
        add_references(api, std::string(text_in(options, "baseURL")), shell);
    add_all(api.addresses, {address, std::string(text_in(provider, "api"))});
    if (address.empty()) add_provider(api, id, catalogue, shell);
    const Vendor* vendor = vendor_called(id);
    const bool lacks_its_key = !address.empty() && vendor != nullptr &&
                               !options.contains("apiKey") && !has_a_key(*vendor, variables.given);
    if (lacks_its_key && !contains(vendor->hosts, host_of(address)))
      add_all(api.passed, vendor->keys);
  }
  const std::string_view model = text_in(settings, "model");
  add_provider(api, std::string(model.substr(0, model.find('/'))), catalogue, shell);
  return api;
}

ApiAccess gemini_api(const Variables& variables) {
  const Environment& shell = variables.by_hand;
  const Vendor& google = *vendor_called("google");
  const Json settings = read_json_settings(gemini_folder(shell) / "settings.json");
  const std::string_view way =
      text_in(member(member(settings, "security"), "auth"), "selectedType");
  ApiAccess api;
  if (way == "vertex-ai" || (way.empty() && is_on(shell, "GOOGLE_GENAI_USE_VERTEXAI"))) {
    add_cloud(api, Cloud::google, shell);
    api.passed.emplace_back("GOOGLE_API_KEY");
    api.addresses.push_back(value_of(shell, "GOOGLE_VERTEX_BASE_URL"));
    api.payer = "your Google Cloud project";
    return api;
  }
  add_gateway(api, google, variables);
  add_all(api.addresses, google.hosts);
  add_all(api.addresses, google.login_hosts);
  const std::string gateway = host_of(foreign_address(google, shell));
  if (way == "oauth-personal" || (gateway.empty() && !has_a_key(google, variables.given))) {
    api.payer = "your Gemini login";
  } else {
    api.payer = gateway.empty() ? "your Gemini API key" : "the gateway at " + gateway;
  }
  return api;
}

}  // namespace grid
