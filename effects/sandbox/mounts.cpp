#include "effects/sandbox/mounts.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "effects/platform/paths.hpp"
#include "effects/process/layers.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid::sandbox {
namespace {

/// Whatever else has that name goes.
Result<Fd> enter_folder(const Fd& above, const fs::path& name) {
  const fs::path entry = os::path_of(above) / name;
  if (kind_of_file(entry) != fs::file_type::directory) {
    ::unlink(entry.c_str());
    ::mkdir(entry.c_str(), S_IRWXU);
  }
  return open_file(entry, os::name_only | O_DIRECTORY | O_NOFOLLOW);
}

/// Runs write `root`, and may have left links on the way, which bubblewrap must not follow.
Result<> make_place(const fs::path& root, const fs::path& inner, const Sight& sight) {
  Fd folder = GRID_TRY(open_file(root, os::name_only | O_DIRECTORY));
  for (const fs::path& name : inner.parent_path()) folder = GRID_TRY(enter_folder(folder, name));
  const fs::path entry = os::path_of(folder) / inner.filename();
  std::error_code ignored;
  if (sight.look == Look::link) {
    if (fs::read_symlink(entry, ignored) == sight.source) return {};
    remove_tree(entry);
    fs::create_symlink(sight.source, entry, ignored);
  } else if (sight.source.empty() || is_folder(sight.source)) {
    GRID_TRY(enter_folder(folder, inner.filename()));
  } else if (kind_of_file(entry) != fs::file_type::regular) {
    remove_tree(entry);
    GRID_TRY(open_file(entry, O_WRONLY | O_CREAT | O_NOFOLLOW));
  }
  return {};
}

class Preparation {
 public:
  Preparation(fs::path own_home, Layering layering)
      : own_home_(std::move(own_home)), layering_(layering) {}

  Result<Mounts> prepare(const View::Sights& sights) {
    for (const auto& [path, sight] : sights) {
      const auto holder = holder_of(sights, path);
      if (holder != sights.end() && holder->second.look == Look::own_home) {
        GRID_TRY(
            make_place(store_of(holder->first), path.lexically_relative(holder->first), sight));
        if (sight.look == Look::link) continue;
      }
      GRID_TRY(add(path, sight));
    }
    return std::move(mounts_);
  }

 private:
  /// No run sees the folder above it, so none can put a link in its place.
  fs::path store_of(const fs::path& path) const {
    return own_home_ / (hex(sha256({path.native()})).substr(0, 8) + "-" + path.filename().native());
  }

  void bind(const char* option, const fs::path& source, const fs::path& path) {
    mounts_.binds.insert(mounts_.binds.end(), {option, source, path});
  }

  Result<> bind_store(const fs::path& path) {
    GRID_TRY(make_folder(store_of(path)));
    bind("--bind", store_of(path), path);
    return {};
  }

  Result<> add_layer(const fs::path& path, Look look) {
    if (!is_folder(path) || (layering_ == Layering::impossible && look == Look::toolchain)) {
      bind("--ro-bind", path, path);
      return {};
    }
    if (layering_ == Layering::possible)
      append_layer(mounts_.layers, {path, store_of(path), look == Look::toolchain});
    return bind_store(path);
  }

  void hide(const fs::path& path) {
    if (!is_folder(path)) return bind("--ro-bind", "/dev/null", path);
    mounts_.binds.insert(mounts_.binds.end(), {"--tmpfs", path});
    mounts_.seals.insert(mounts_.seals.end(), {"--remount-ro", path});
  }

  Result<> add(const fs::path& path, const Sight& sight) {
    switch (sight.look) {
      case Look::link:
        bind("--symlink", sight.source, path);
        break;
      case Look::temporary:
        mounts_.binds.insert(mounts_.binds.end(), {"--tmpfs", path});
        break;
      case Look::hidden:
        hide(path);
        break;
      case Look::read:
        bind("--ro-bind", sight.source, path);
        break;
      case Look::write:
        bind("--bind", sight.source, path);
        break;
      case Look::own_home:
        return bind_store(path);
      case Look::toolchain:
      case Look::cache:
        return add_layer(path, sight.look);
    }
    return {};
  }

  fs::path own_home_;
  Layering layering_;
  Mounts mounts_;
};

}  // namespace

Result<Mounts> prepare_mounts(const View& view, const fs::path& own_home, Layering layering) {
  return Preparation(own_home, layering).prepare(view.sights());
}

}  // namespace grid::sandbox
