#include <fmt/core.h>

#include "tests/runners/project.hpp"

namespace grid::test {
namespace {

const std::string test_file = "src/test/java/shop/PriceTest.java";

std::string test_class(std::string_view members) {
  return fmt::format("package shop;\nimport org.junit.*;\npublic class PriceTest {{\n{}\n}}\n",
                     members);
}

/// A plugin in whichever version Debian has.
std::string plugin(std::string_view name) {
  const fs::path folder = fs::path("/usr/share/maven-repo/org/apache/maven/plugins") / name;
  std::vector<fs::path> versions = paths_in(folder);
  BOOST_REQUIRE_MESSAGE(!versions.empty(), "scripts/install-deps test installs " << name);
  return fmt::format("<plugin><artifactId>{}</artifactId><version>{}</version></plugin>", name,
                     std::max_element(versions.begin(), versions.end())->filename().string());
}

std::string pom() {
  return R"(<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source>
<maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency>
<groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version>
</dependency></dependencies><build><plugins>)" +
         plugin("maven-resources-plugin") + plugin("maven-compiler-plugin") +
         plugin("maven-surefire-plugin") + "</plugins></build></project>";
}

/// `wrapped` does what `command` does, through a script like ./mvnw.
void check_runner(Project& project, Runner runner, const std::string& command,
                  const std::string& wrapped) {
  project.write({{test_file, test_class(R"java(
@Test public void passes() {}
@Test public void fails() { Assert.assertEquals(1, 2); }
@Test public void crashes() { throw new IllegalStateException("no"); }
@Ignore @Test public void skipped() {})java")}});
  const Run run = project.run(command);
  CHECK_RUN(run, fails, R"(
shop.PriceTest | crashes | crashed
shop.PriceTest | fails | failed
shop.PriceTest | passes | passed
shop.PriceTest | skipped | skipped)");
  BOOST_TEST(has(run.message_of("fails"), "expected:<1>"));
  BOOST_TEST((run.report.runners == std::vector{runner}));

  // Twice, since a build tool may hold that nothing has changed.
  for (const std::string& each : {command, wrapped}) {
    const Run narrow = project.run(each, {selected(runner, "shop.GoneTest", {"gone"}),
                                          selected(runner, "shop.PriceTest", {"passes"})});
    CHECK_RUN(narrow, passes, "\nshop.PriceTest | passes | passed");
  }

  project.write({{test_file, test_class("@Test public void passes() { missing(); }")}});
  const Run unbuilt = project.run(command);
  CHECK_RUN(unbuilt, fails, "\nshop.PriceTest |  | crashed");

  project.write({{test_file, test_class("@Test public void leaves() { System.exit(0); }")}});
  const Run early = project.run(command);
  BOOST_TEST(has(early.table(), "ended before it was done"), early.table() + early.output);
}

void write_wrapper(const Project& project, const std::string& name, const std::string& program) {
  project.write({{name, "#!/bin/sh\nexec /usr/bin/" + program + " \"$@\"\n"}});
  fs::permissions(project.tree() / name, fs::perms::owner_all);
}

// The JVM starts in half the time without its optimising compiler.
constexpr const char* quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

}  // namespace

BOOST_AUTO_TEST_CASE(maven) {
  Project project({{"pom.xml", pom()}});
  project.environment["JAVA_TOOL_OPTIONS"] = quick_start;
  write_wrapper(project, "mvnw", "mvn");
  const std::string arguments = " --offline -B -Dmaven.repo.local=/usr/share/maven-repo test";
  check_runner(project, Runner::maven, "mvn" + arguments, "./mvnw" + arguments);
}

BOOST_AUTO_TEST_CASE(gradle) {
  Project project({{"build.gradle", R"(apply plugin: 'java'
dependencies {
  testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar')
})"}});
  project.environment["JAVA_TOOL_OPTIONS"] = quick_start;
  project.environment["GRADLE_USER_HOME"] = project.beside("gradle");
  write_wrapper(project, "gradlew", "gradle");
  const std::string arguments = " --offline --no-daemon --build-cache test";
  check_runner(project, Runner::gradle, "gradle" + arguments, "./gradlew" + arguments);
}

}  // namespace grid::test
