#pragma once
// The RFC 6962 Merkle tree whose leaves are the stored records. Event N is leaf N - 1.
// None of it is stored: what gets signed is always computed from the records themselves.

#include "store/log.hpp"

namespace grid::store {

using Hash = std::string;  // 32 bytes.
/// An inclusion proof: the siblings on the way from a leaf up to the root.
using Path = std::vector<Hash>;

/// A growing tree that keeps only what its root depends on, one hash for each level.
class Tree {
 public:
  void add(Hash leaf);
  std::uint64_t size() const { return size_; }
  Hash root() const;

 private:
  std::vector<Hash> peaks_;  // Of its complete subtrees, the largest first.
  std::uint64_t size_ = 0;
};

/// Is shown each record on the way, decoded for folding. An error ends the work.
using Onlooker = std::function<Result<>(const Record&)>;

/// Of the first `size` records. A log that has fewer is damaged.
Result<Tree> tree_of(const Log& log, Seq size, const Onlooker& look);

/// What an inclusion proof comes to. It holds if `root` is the one that was sealed, and then it
/// also fixes the two earlier trees that end at its leaf.
struct ProvenRoots {
  Hash root;
  Hash with_leaf;
  Hash before_leaf;
};

/// Nothing if a tree of that size has no such leaf, or no path of that length to it.
std::optional<ProvenRoots> follow_path(const Hash& leaf, std::uint64_t index, std::uint64_t size,
                                       const Path& path);

/// Makes inclusion proofs. It holds one tile of leaves at a time and one hash for each of the
/// others, so it is quickest when asked in the log's order.
class Prover {
 public:
  static constexpr Seq tile_size = 1024;

  static Result<Prover> of(const Log& log, Seq size, const Onlooker& look);

  Hash root() const;
  /// `seq` must be in the tree.
  Result<Path> path_of(Seq seq);

 private:
  using Levels = std::vector<std::vector<Hash>>;  // All nodes of a tree, the leaves first.

  Prover(const Log& log, Seq size) : log_(&log), size_(size) {}

  const Log* log_;
  Seq size_;
  Levels above_tiles_;
  Levels tile_;
  std::optional<Seq> tile_number_;
};

}  // namespace grid::store
