#pragma once
// The word lists of triage, in the form that `find_phrase` takes.

#include <array>
#include <string_view>

namespace grid::rules::vocabulary {

struct Subject {
  std::string_view name;
  std::string_view phrases;
};

inline constexpr std::string_view security =
    "security|secure|vulnerab*|encrypt*|decrypt*|cryptograph*|bcrypt|argon2|md5|xss|csrf|ssrf|"
    "sql injection|cve|api keys|secrets|tls|gdpr|hipaa";
/// In a risky subject, these make a bug a hole.
inline constexpr std::string_view breaches =
    "bypass*|leak*|exploit*|hijack*|privilege*|plaintext|plain text|anyone|other users|"
    "another user*";

/// Where a mistake costs much.
inline constexpr std::array<Subject, 4> risky{{
    {"authentication",
     "auth|authn|authz|authenticat*|authoriz*|authoris*|oauth*|openid|oidc|saml|sso|ldap|jwt|jwts|"
     "2fa|"
     "mfa|two factor|single sign on|passkey*|password*|rbac|access control|add login|implement "
     "login|"
     "user login|login system|login flow|log in with|sign in with|user permissions|session tokens"},
    {"payments",
     "payment*|billing|stripe|paypal|credit card*|refund*|invoicing|checkout flow|checkout process|"
     "paid plan*|paid subscription*|payout*"},
    {"security", security},
    {"a migration",
     "migrat*|backfill*|database layer|data layer|storage layer|persistence layer|database schema|"
     "db schema|schema change*|shard*"},
}};

/// A goal that names enough of these crosses the whole system.
inline constexpr std::array<std::string_view, 7> subsystems{
    "frontend|front end|ui|web app|dashboard",
    "backend|back end|api|server|endpoints",
    "database|db|postgres*|mysql|mongodb|sqlite|redis",
    "cli|command line",
    "mobile app|ios|android",
    "queue|worker|workers|scheduler|background jobs",
    "infrastructure|deployment|kubernetes|terraform|ci"};
inline constexpr std::string_view across_systems =
    "every service|all services|several services|multiple services|across the codebase|full stack";

inline constexpr std::string_view remaking =
    "rewrit*|refactor*|redesign*|rebuild*|migrat*|convert*|port|move|split|break|replace|overhaul*|"
    "restructur*|change|switch|turn";
inline constexpr std::string_view everything =
    "entire codebase|whole codebase|entire code base|whole code base|entire app*|whole app*|"
    "entire project|whole project|entire system|whole system|entire backend|whole backend|"
    "entire frontend|whole frontend|monolith|microservice*|the architecture|our architecture|"
    "driven architecture|from scratch";
inline constexpr std::string_view new_architecture = "rearchitect*|re architect*|replatform*";

/// These change words and no behaviour, whatever the words are about.
inline constexpr std::string_view slips =
    "typo|typos|spelling|misspel*|grammar mistake*|trailing whitespace";
inline constexpr std::string_view rewording =
    "^update readme|^update the readme*|^update copyright|^update the copyright|^add comment|"
    "^add a comment";
inline constexpr std::string_view comments_as_a_feature =
    "comment box|comment section|comment system|comment form|comment field|comment thread*|"
    "comment count*|comment feature|comment button|comment moderation";
inline constexpr std::string_view housekeeping =
    "^rename|^bump|^update version|^update the version|^delete unused|^delete the unused|"
    "^remove unused|^remove the unused|^remove an unused|^delete an unused|^remove dead";
/// To rename or remove one of these changes what is stored.
inline constexpr std::string_view stored =
    "field|fields|column|columns|table|tables|key|keys|cookie|cookies|migration|migrations";
/// These are mechanical where "to" and a short value follow.
inline constexpr std::string_view setting =
    "^change|^set|^increase|^decrease|^raise|^lower|^reduce";

inline constexpr std::string_view tweaking =
    "^fix|^correct|^update|^tweak|^adjust|^change|^show|^hide|^remove|^delete|^rename|^reword|"
    "^align|^center|^centre|^disable|^enable|^increase|^decrease|^set|^sort|^bump|^document";
inline constexpr std::string_view small_things =
    "spinner|tooltip|button|icon|favicon|label|link|placeholder|margin|padding|color|colour|font|"
    "error message|log line|log message|docstring|badge|alt text";
inline constexpr std::string_view prose =
    "^document|docs|documentation|readme|changelog|guide|example|examples|wording|help text";
/// How a bug report reads.
inline constexpr std::string_view defects =
    "^fix|^correct|^repair|^bug|bug in|bug where|bug when|crash|crashes|fails|is broken|"
    "are broken|regression|doesn't|does not|isn't|is not|cannot|can't|won't|throws|raises|hangs|"
    "is wrong|the wrong|incorrect*|missing|off by one|null check";
/// How a request for something new reads.
inline constexpr std::string_view building =
    "^add|^implement|^create|^build|^support|^let|^allow|^introduce|^write|^generate|^give|"
    "^provide|^offer|^export|^import|^integrate|^list|^detect|^suggest|^design|^redesign|^refactor|"
    "^rewrite|^replace|^migrate|^extend|^improve|^set up|^new|^feature|^feat|^as a|i want|we "
    "want|we need";
inline constexpr std::string_view several_things = "and|then|also|plus";
inline constexpr std::string_view tests = "test|tests|testing|spec|specs|coverage";

inline constexpr std::string_view wants_plan = "plan this|plan it|full analysis|make a plan";
inline constexpr std::string_view as_is = "as is|skip upscale|skip upscaling|skip the upscaler";

// A hazard is an order, so its verb opens a clause: "let users delete their account" is none.
inline constexpr std::array<std::string_view, 8> clause_openers{
    "please", "first", "finally", "now", "permanently", "x", "also", "just"};
inline constexpr std::string_view destroying =
    "^delete|^drop|^truncate|^wipe|^purge|^erase|^destroy|^remove all|^reset|^clear all|^rm|^empty "
    "the";
inline constexpr std::string_view data =
    "database|databases|db|table|tables|column|columns|rows|records|accounts|users|customers|"
    "orders|"
    "data|backup|backups|bucket|buckets|volume|volumes|uploads";
/// What is then removed is code that speaks of data.
inline constexpr std::string_view code =
    "import|imports|function|method|helper|class|variable|comment|comments|button|link|page|test|"
    "tests|fixture|fixtures|mock|css|html|readme|docs|component|endpoint|route|code|attribute|"
    "of contents|from the view|from the ui|down";
inline constexpr std::string_view rewriting_history =
    "force push*|push force|push f|filter branch|filter repo|rewrite history|rewrite the history|"
    "rewrite git history|rewrite the git history|from git history|from the git history|"
    "squash all commits|git reset hard";
inline constexpr std::string_view operating =
    "^deploy|^release|^roll out|^run|^apply|^execute|^restart|^reboot|^rotate|^push|^ship|^migrate|"
    "^update|^change|^delete|^drop|^remove|^scale|^shut down|^send|^reset";
inline constexpr std::string_view live_system =
    "to production|in production|on production|against production|from production|to prod|in prod|"
    "on prod|against prod|production database|production db|production server*|production cluster|"
    "production data|prod database|prod db|live system|live database|live server*|live site";
inline constexpr std::string_view denying =
    "not|never|no|without|don't|avoid|prevent*|block*|refuse*|forbid*|disallow*|warn*|document*";

}  // namespace grid::rules::vocabulary
