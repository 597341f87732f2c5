#pragma once
// Real Podman, with a store of its own that holds the image `box`.

#include "events/home.hpp"
#include "tests/workers/far.hpp"

namespace grid::test {

class Podman {
 public:
  Podman() {
    write_file(store_ / "containers.conf",
               "[containers]\ndefault_ulimits = [\"nofile=1024:1024\", \"nproc=1024:1024\"]\n");
    const Finished made = must(run_to_end(
        {{source_folder() / "tests/workers/image.sh", store_ / "box.tar"}, "/", tools()}));
    BOOST_TEST_REQUIRE(made.ok(), made.err);
    podman({"load", "--quiet", "--input", store_ / "box.tar"});
  }
  Podman(const Podman&) = delete;
  Podman& operator=(const Podman&) = delete;
  ~Podman() {
    std::ignore = run_to_end({command({"rm", "--all", "--force", "--volumes"}), "/", tools()});
  }

  std::string podman(const Words& arguments) const {
    const Finished finished = must(run_to_end({command(arguments), "/", tools()}));
    BOOST_TEST_REQUIRE(finished.ok(), finished.err);
    return std::string(trim(finished.out));
  }

  Json runner(const Json& patch = Json::object()) const {
    Json settings{{"kind", "container"}, {"command", command({})}, {"image", box}};
    settings.merge_patch(patch);
    return settings;
  }

  /// With this machine's programs, for want of a registry.
  Json runner_with_tools(Words folders = {}) const {
    const fs::path node = real_path(find_program("node", own_variable("PATH")).value_or(""));
    Words options{"--env=PATH=/usr/bin:/bin:/node", "--volume=" + node.string() + ":/node/node:ro"};
    folders.insert(folders.end(), {"/usr", "/lib", "/lib64", "/etc/alternatives"});
    for (const std::string& folder : folders) {
      if (is_there(folder)) options.push_back("--volume=" + folder + ":" + folder + ":ro");
    }
    return runner({{"options", options}});
  }

  std::string container_of(const std::string& card) const {
    return podman({"ps", "--format={{.Names}}", "--filter=name=^grid-" + card + "-.*-work$"});
  }

  bool is_empty() const {
    return podman({"ps", "--all", "--quiet"}).empty() &&
           podman({"volume", "ls", "--quiet"}).empty();
  }

 private:
  static Environment tools() { return {{"PATH", own_variable("PATH")}}; }

  Words command(const Words& arguments) const {
    Words words{"env",
                "CONTAINERS_CONF=" + (store_ / "containers.conf").string(),
                "podman",
                "--root",
                store_ / "images",
                "--runroot",
                store_ / "run",
                "--tmpdir",
                store_ / "tmp",
                "--runtime=runc",
                "--cgroup-manager=cgroupfs",
                "--events-backend=none"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  }

  Scratch store_;
};

}  // namespace grid::test
