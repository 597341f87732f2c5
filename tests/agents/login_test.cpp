// What goes with an agent's address, who pays, and which hosts that takes.

#include "effects/agents/agent.hpp"
#include "effects/agents/login/api_access.hpp"
#include "effects/agents/login/aws_profile.hpp"
#include "events/support/text.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

struct User {
  Scratch home;
  AgentAccount account{{.name = "work", .network = true}};
  Environment shell = {{"HOME", home.path()},
                       {"CLAUDE_CODE_OAUTH_TOKEN", "subscription"},
                       {"AWS_SECRET_ACCESS_KEY", "dummy"}};

  Environment run() const { return agent_program(account, {}, shell).environment; }
  bool gets(const std::string& name) const { return run().contains(name); }
  std::string payer() const { return who_pays(account, shell); }
  std::string hosts() const { return join(api_hosts(account, run()), " "); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(logins, User)

BOOST_AUTO_TEST_CASE(a_host_gets_its_usual_port_if_the_sandbox_takes_it_for_this_machine) {
  for (const std::string host :
       {"localhost", "localhost.", "llm.localhost", "127.0.0.1", "127.0.0.2", "0.0.0.0", "[::1]",
        "[::]", "[0:0:0:0:0:0:0:1]", "[::ffff:127.0.0.1]"}) {
    BOOST_TEST(host_of("https://" + host + "/v1") == host + ":443");
  }
  for (const std::string host : {"127.example.com", "localhost.example.com", "[2001:db8::1]"}) {
    BOOST_TEST(host_of("https://" + host + "/v1") == host);
  }
}

BOOST_AUTO_TEST_CASE(a_gateway_gets_its_own_credentials_and_not_the_subscription) {
  shell["ANTHROPIC_BASE_URL"] = "https://LLM.example.com/v1";
  BOOST_TEST(has(payer(), "CLAUDE_CODE_OAUTH_TOKEN, which is sent to llm.example.com"));
  BOOST_TEST(error_of(check_login(account, {.unused_key = "a.json"}, run())).code == "wrong_payer");

  for (const char* key : {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}) {
    shell[key] = "gateway";
    shell["ANTHROPIC_CUSTOM_HEADERS"] = "X-Team: a";
    BOOST_TEST((gets(key) && gets("ANTHROPIC_CUSTOM_HEADERS")));
    BOOST_TEST((payer().starts_with("the gateway at llm.example.com") && has(payer(), key)));
    BOOST_TEST(join(withheld_from(account, shell), " ") ==
               "AWS_SECRET_ACCESS_KEY CLAUDE_CODE_OAUTH_TOKEN");
    BOOST_TEST(hosts() == "llm.example.com");
  }

  account.env = {{"ANTHROPIC_BASE_URL", "http://localhost"}, {"ANTHROPIC_API_KEY", "own"}};
  BOOST_TEST(!gets("ANTHROPIC_AUTH_TOKEN"));
  BOOST_TEST(hosts() == "localhost:80");
}

BOOST_AUTO_TEST_CASE(anthropics_own_address_brings_no_key_along) {
  shell.insert({{"ANTHROPIC_BASE_URL", "https://api.anthropic.com/"}, {"ANTHROPIC_API_KEY", "k"}});
  BOOST_TEST(!gets("ANTHROPIC_API_KEY"));
  BOOST_TEST(has(hosts(), "platform.claude.com"));
}

BOOST_AUTO_TEST_CASE(claudes_own_settings_can_choose_the_payer) {
  write_file(home / ".claude/settings.json", R"({"apiKeyHelper": "~/key.sh"})");
  BOOST_TEST(has(payer(), "apiKeyHelper"));

  write_file(home / ".claude/settings.json",
             R"({"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:4000"}})");
  shell["ANTHROPIC_AUTH_TOKEN"] = "gateway";
  BOOST_TEST(gets("ANTHROPIC_AUTH_TOKEN"));
  BOOST_TEST(hosts() == "127.0.0.1:4000");

  write_file(home / ".claude/settings.json",
             R"({"env": {"CLAUDE_CODE_USE_BEDROCK": 1, "AWS_REGION": "eu-west-3"}})");
  BOOST_TEST(payer() == "your AWS account, by CLAUDE_CODE_USE_BEDROCK in claude's settings");
  BOOST_TEST((gets("AWS_SECRET_ACCESS_KEY") && !gets("CLAUDE_CODE_OAUTH_TOKEN")));
  BOOST_TEST(has(hosts(), "bedrock-runtime.eu-west-3.amazonaws.com"));
  BOOST_TEST(!has(hosts(), "*"));
}

BOOST_AUTO_TEST_CASE(each_cloud_gets_its_whole_set_and_no_other) {
  shell.insert({{"GOOGLE_APPLICATION_CREDENTIALS", "/key.json"},
                {"CLOUD_ML_REGION", "europe-west1"},
                {"AZURE_CLIENT_SECRET", "dummy"},
                {"ANTHROPIC_FOUNDRY_API_KEY", "dummy"},
                {"ANTHROPIC_FOUNDRY_RESOURCE", "shop"},
                {"CLAUDE_CODE_SKIP_VERTEX_AUTH", "1"}});
  shell["CLAUDE_CODE_USE_VERTEX"] = "1";
  BOOST_TEST((gets("GOOGLE_APPLICATION_CREDENTIALS") && gets("CLAUDE_CODE_SKIP_VERTEX_AUTH")));
  BOOST_TEST((!gets("AWS_SECRET_ACCESS_KEY") && !gets("AZURE_CLIENT_SECRET")));
  BOOST_TEST(has(hosts(), "europe-west1-aiplatform.googleapis.com"));

  shell["CLAUDE_CODE_USE_VERTEX"] = "0";
  shell["CLAUDE_CODE_USE_FOUNDRY"] = "1";
  BOOST_TEST((gets("AZURE_CLIENT_SECRET") && gets("ANTHROPIC_FOUNDRY_API_KEY")));
  BOOST_TEST(!gets("GOOGLE_APPLICATION_CREDENTIALS"));
  BOOST_TEST(has(hosts(), "shop.services.ai.azure.com"));
}

BOOST_AUTO_TEST_CASE(a_proxys_password_goes_only_where_the_sandbox_has_no_proxy) {
  shell["HTTPS_PROXY"] = "http://me:dummy@proxy.example.com";
  account.account.sandbox = Sandbox::off;
  BOOST_TEST(gets("HTTPS_PROXY"));
  account.account.sandbox = Sandbox::bubblewrap;
  BOOST_TEST(!gets("HTTPS_PROXY"));
}

BOOST_AUTO_TEST_CASE(codex_is_paid_for_by_its_login_or_its_providers_key) {
  account.account.kind = AccountKind::codex;
  account.account.pass_env = {"OPENAI_API_KEY"};
  shell.insert({{"OPENAI_API_KEY", "k"}, {"CODEX_API_KEY", "k"}, {"CORP_KEY", "k"}});
  BOOST_TEST(payer() == "your Codex login");
  BOOST_TEST(hosts() == "api.openai.com auth.openai.com chatgpt.com");

  write_file(home / ".codex/config.toml", R"(openai_base_url = "https://gate.example.com:8443")");
  BOOST_TEST(payer() == "the gateway at gate.example.com:8443, by the API key in CODEX_API_KEY");
  BOOST_TEST(gets("CODEX_API_KEY"));

  write_file(home / ".codex/config.toml", R"(model_provider = "corp"
[model_providers]
corp = {base_url = "https://corp.example.com/v1", env_key = "CORP_KEY"}
other = {base_url = "https://other.example.com/v1", env_key = "CODEX_API_KEY"})");
  BOOST_TEST((gets("CORP_KEY") && !gets("CODEX_API_KEY") && has(payer(), "CORP_KEY")));
  BOOST_TEST(hosts() == "corp.example.com");
}

BOOST_AUTO_TEST_CASE(opencode_reaches_its_logins_and_its_providers) {
  account = {{.kind = AccountKind::acp}, {"npx", "opencode-ai", "acp"}};
  shell.insert({{"CORP_KEY", "k"}, {"CORP_HOST", "corp.example.com"}, {"GROQ_API_KEY", "k"}});
  write_file(home / ".local/share/opencode/auth.json", R"({"openai": {"type": "oauth"}})");
  write_file(home / ".config/opencode/opencode.jsonc", R"({ // Ours.
    "provider": {"corp": {"options": {"baseURL": "https://{env:CORP_HOST}/v1", "apiKey": "{env:CORP_KEY}",}}}})");
  BOOST_TEST((gets("CORP_KEY") && !gets("GROQ_API_KEY")));
  BOOST_TEST((has(hosts(), "chatgpt.com corp.example.com") && !has(hosts(), "groq")));
}

BOOST_AUTO_TEST_CASE(a_command_gets_an_address_only_with_its_key) {
  account = {{.kind = AccountKind::command}, {"/opt/agent"}};
  shell.insert({{"ANTHROPIC_BASE_URL", "http://[::1]:9"},
                {"ANTHROPIC_AUTH_TOKEN", "k"},
                {"GROQ_API_KEY", "k"}});
  BOOST_TEST((!gets("ANTHROPIC_BASE_URL") && hosts().empty()));
  account.account.pass_env = {"ANTHROPIC_AUTH_TOKEN", "GROQ_API_KEY"};
  BOOST_TEST(hosts() == "[::1]:9 api.groq.com");
}

BOOST_AUTO_TEST_CASE(an_aws_profile_brings_only_what_it_builds_on) {
  const AwsProfile profile = select_aws_profile(
      "ai",
      "[profile ai]\nsource_profile = base\n[profile prod]\nregion = r\n"
      "[profile base]\nsso_session=corp\n[sso-session corp]\nsso_region = eu-west-1\n",
      "[default]\nkey = OTHER\n[base]\nkey = NEEDED\n[prod]\nkey = OTHER\n");
  BOOST_TEST(profile.credentials == "[base]\nkey = NEEDED\n");
  BOOST_TEST(join(profile.values("sso_region"), " ") == "eu-west-1");
  BOOST_TEST(!has(profile.config, "prod"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
