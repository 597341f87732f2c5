#include "store/merkle.hpp"

#include "events/support/digest.hpp"

namespace grid::store {
namespace {

Hash node_hash(const Hash& left, const Hash& right) {
  return sha256({"\x01", left, right});
}

Hash empty_root() {
  return sha256({});
}

/// Visits the records after `after` up to `last`, which must all be there.
Result<> scan_leaves(const Log& log, Seq after, Seq last,
                     const std::function<Result<>(const Record&, Hash)>& visit) {
  const auto take = [&](const Record& record, std::string_view stored) {
    return visit(record, leaf_hash(stored));
  };
  return log.scan_up_to(after, last, take, Detail::for_folding);
}

/// Pairing from the left, and lifting a node that has no partner, gives the tree of the RFC.
std::vector<std::vector<Hash>> levels_over(std::vector<Hash> leaves) {
  std::vector<std::vector<Hash>> levels;
  levels.push_back(std::move(leaves));
  while (levels.back().size() > 1) {
    const std::vector<Hash>& below = levels.back();
    std::vector<Hash> level;
    for (std::size_t i = 0; i < below.size(); i += 2) {
      level.push_back(i + 1 < below.size() ? node_hash(below[i], below[i + 1]) : below[i]);
    }
    levels.push_back(std::move(level));
  }
  return levels;
}

void climb(const std::vector<std::vector<Hash>>& levels, std::uint64_t index, Path& path) {
  for (const std::vector<Hash>& level : levels) {
    if (const std::uint64_t sibling = index ^ 1U; sibling < level.size()) {
      path.push_back(level[sibling]);
    }
    index /= 2;
  }
}

}  // namespace

void Tree::add(Hash leaf) {
  // As in binary counting: each carry joins two subtrees of one height.
  for (std::uint64_t carries = size_++; carries % 2 == 1; carries /= 2) {
    leaf = node_hash(peaks_.back(), leaf);
    peaks_.pop_back();
  }
  peaks_.push_back(std::move(leaf));
}

Hash Tree::root() const {
  if (peaks_.empty()) return empty_root();
  Hash root = peaks_.back();
  for (auto peak = peaks_.rbegin() + 1; peak != peaks_.rend(); ++peak) {
    root = node_hash(*peak, root);
  }
  return root;
}

Result<Tree> tree_of(const Log& log, Seq size, const Onlooker& look) {
  Tree tree;
  GRID_TRY(scan_leaves(log, 0, size, [&](const Record& record, Hash leaf) {
    tree.add(std::move(leaf));
    return look(record);
  }));
  return tree;
}

std::optional<ProvenRoots> follow_path(const Hash& leaf, std::uint64_t index, std::uint64_t size,
                                       const Path& path) {
  if (index >= size) return std::nullopt;
  ProvenRoots roots{.root = leaf, .with_leaf = leaf};
  auto sibling = path.begin();
  for (std::uint64_t last = size - 1; last > 0; index /= 2, last /= 2) {
    const bool is_left_child = index % 2 == 0;
    if (is_left_child && index == last) continue;
    if (sibling == path.end()) return std::nullopt;
    if (is_left_child) {
      roots.root = node_hash(roots.root, *sibling);
    } else {
      roots.root = node_hash(*sibling, roots.root);
      roots.with_leaf = node_hash(*sibling, roots.with_leaf);
      roots.before_leaf =
          roots.before_leaf.empty() ? *sibling : node_hash(*sibling, roots.before_leaf);
    }
    ++sibling;
  }
  if (sibling != path.end()) return std::nullopt;
  if (roots.before_leaf.empty()) roots.before_leaf = empty_root();
  return roots;
}

Result<Prover> Prover::of(const Log& log, Seq size, const Onlooker& look) {
  std::vector<Hash> tile_roots;
  Tree tile;
  GRID_TRY(scan_leaves(log, 0, size, [&](const Record& record, Hash leaf) {
    tile.add(std::move(leaf));
    if (tile.size() == tile_size || record.seq == size) {
      tile_roots.push_back(std::exchange(tile, {}).root());
    }
    return look(record);
  }));
  Prover prover(log, size);
  prover.above_tiles_ = levels_over(std::move(tile_roots));
  return prover;
}

Hash Prover::root() const {
  return size_ == 0 ? empty_root() : above_tiles_.back().front();
}

Result<Path> Prover::path_of(Seq seq) {
  const Seq number = (seq - 1) / tile_size;
  if (number != tile_number_) {
    std::vector<Hash> leaves;
    const auto keep = [&](const Record& /*record*/, Hash leaf) -> Result<> {
      leaves.push_back(std::move(leaf));
      return {};
    };
    const Seq after = number * tile_size;
    GRID_TRY(scan_leaves(*log_, after, std::min(after + tile_size, size_), keep));
    tile_ = levels_over(std::move(leaves));
    tile_number_ = number;
  }
  Path path;
  climb(tile_, (seq - 1) % tile_size, path);
  climb(above_tiles_, number, path);
  return path;
}

}  // namespace grid::store
