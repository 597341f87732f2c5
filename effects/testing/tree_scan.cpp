#include "effects/testing/tree_scan.hpp"

#include <fnmatch.h>
#include <sys/stat.h>

#include <span>

#include "effects/process/beneath.hpp"
#include "events/support/text.hpp"

namespace grid::testing {
namespace {

using Parts = std::vector<std::string>;

Parts parts_of(std::string_view path) {
  Parts parts;
  for (const std::string_view part : split(path, '/')) {
    if (!part.empty() && part != ".") parts.emplace_back(part);
  }
  return parts;
}

bool matches(std::span<const std::string> glob, std::span<const std::string> path) {
  if (glob.empty() || path.empty()) return glob.empty() && path.empty();
  if (glob.front() == "**") {
    return glob.size() == 1 || matches(glob.subspan(1), path) || matches(glob, path.subspan(1));
  }
  return ::fnmatch(glob.front().c_str(), path.front().c_str(), 0) == 0 &&
         matches(glob.subspan(1), path.subspan(1));
}

bool is_real_folder(const fs::path& path) {
  return kind_of_file(path) == fs::file_type::directory;
}

std::string stamp_of(const fs::path& path) {
  struct stat status {};
  ::lstat(path.c_str(), &status);
  return join({hex(path.native()), std::to_string(status.st_ino),
               std::to_string(status.st_mtim.tv_sec), std::to_string(status.st_mtim.tv_nsec)},
              " ");
}

class Scanner {
 public:
  explicit Scanner(const Harness& harness) {
    for (const std::string& glob : harness.junit_files) globs_.push_back(parts_of(glob));
  }

  void visit_folder(const fs::path& folder) {
    std::vector<fs::path> paths = paths_in(folder);
    std::sort(paths.begin(), paths.end());
    for (const fs::path& path : paths) {
      place_.push_back(path.filename());
      visit(path);
      place_.pop_back();
    }
  }

  TreeScan take() { return std::move(scan_); }

 private:
  void visit(const fs::path& path) {
    static const Parts gradle_state = parts_of("**/build/test-results/*/binary");
    const fs::file_type kind = kind_of_file(path);
    const std::string& name = place_.back();
    if (kind == fs::file_type::regular) return visit_file(path);
    if (kind != fs::file_type::directory || name == ".git" || name == "node_modules") return;

    if (name == "__pycache__" || matches(gradle_state, place_)) {
      scan_.caches.push_back(path);
    } else if (is_there(path / "pyvenv.cfg")) {
      visit_environment(path);
    } else {
      visit_folder(path);
    }
  }

  void visit_file(const fs::path& path) {
    static const Parts surefire = parts_of("**/surefire-reports/TEST-*.xml");
    static const Parts failsafe = parts_of("**/failsafe-reports/TEST-*.xml");
    static const Parts gradle = parts_of("**/build/test-results/**/TEST-*.xml");
    ReportFile file{.path = path};
    file.is_named = std::any_of(globs_.begin(), globs_.end(),
                                [&](const Parts& glob) { return matches(glob, place_); });
    if (place_.back().starts_with("TEST-")) {
      if (matches(surefire, place_) || matches(failsafe, place_)) file.runner = Runner::maven;
      if (matches(gradle, place_)) file.runner = Runner::gradle;
    }
    if (place_.back() == "grid-ctest.xml") file.runner = Runner::ctest;
    if (file.runner == Runner::junit && !file.is_named) return;
    file.stamp = stamp_of(path);
    scan_.reports.push_back(std::move(file));
  }

  void visit_environment(const fs::path& root) {
    if (!is_real_folder(root / "lib")) return;
    for (const fs::path& version : paths_in(root / "lib")) {
      const fs::path packages = version / "site-packages";
      if (is_real_folder(version) && is_real_folder(packages))
        scan_.site_packages.push_back(packages);
    }
  }

  std::vector<Parts> globs_;
  Parts place_;  // Of what is being visited, from the root.
  TreeScan scan_;
};

}  // namespace

TreeScan scan_tree(const Harness& harness) {
  Scanner scanner(harness);
  scanner.visit_folder(real_path(harness.tree));
  return scanner.take();
}

Result<> clear_for_run(const TreeScan& scan) {
  for (const fs::path& cache : scan.caches) {
    std::error_code error;
    fs::remove_all(cache, error);
    if (error) {
      return failed("stale_cache", "cannot remove " + cache.string() + ": " + error.message(),
                    "have the project's commands leave that folder writable");
    }
  }
  // This reaches an interpreter that is started by its path, with a PYTHONPATH of its own.
  constexpr std::string_view path_file =
      "import os, sys; hooks = os.environ.get('GRID_TEST_HOOKS'); "
      "hooks and hooks not in sys.path and sys.path.insert(0, hooks)\n";
  for (const fs::path& packages : scan.site_packages)
    std::ignore = write_beneath(packages, "grid_test_hooks.pth", path_file);
  return {};
}

}  // namespace grid::testing
