// Union-find over the indices 0 to size() - 1, optionally with an offset between the elements.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

namespace worldfarm {

/// The offset type of plain disjoint sets. It occupies no storage and its arithmetic is a no-op.
struct NoOffset {
  friend constexpr NoOffset operator+(NoOffset, NoOffset) { return {}; }
  friend constexpr NoOffset operator-(NoOffset, NoOffset) { return {}; }
  friend constexpr bool operator==(NoOffset, NoOffset) { return true; }
};

/// Union-find with path halving. The root of a set is its lowest index, so roots do not depend on
/// the order of the unions.
///
/// With an integer `Offset` it is a weighted union-find: it also tracks position(a) - position(b)
/// for any two elements of a set, such as the number of wraps around a periodic boundary.
template <class Offset = NoOffset>
class DisjointSets {
 public:
  using Index = std::int32_t;

  struct RootOffset {
    Index root;
    [[no_unique_address]] Offset offset;  ///< position(element) - position(root)
  };

  DisjointSets() = default;

  /// Creates `element_count` singleton sets.
  explicit DisjointSets(Index element_count) {
    nodes_.reserve(element_count);
    while (size() < element_count) add_element();
  }

  Index size() const { return Index(nodes_.size()); }

  /// Appends a singleton set and returns the index of its element.
  Index add_element() { return nodes_.emplace_back(size(), Offset{}).parent; }

  Index find_root(Index element) { return find_root_offset(element).root; }

  RootOffset find_root_offset(Index element) {
    Offset offset{};
    while (nodes_[element].parent != element) {
      Node& node = nodes_[element];
      const Node& parent = nodes_[node.parent];
      node = {parent.parent, node.offset + parent.offset};
      offset = offset + node.offset;
      element = node.parent;
    }
    return {element, offset};
  }

  /// Merges the sets of `a` and `b`, with position(a) - position(b) = `offset`. Returns false, and
  /// changes no set, if they are already in one set with a different offset.
  bool merge_sets(Index a, Index b, Offset offset = {}) {
    const RootOffset from = find_root_offset(a), to = find_root_offset(b);
    const Offset root_offset = offset - from.offset + to.offset;  // from.root relative to to.root
    if (from.root == to.root) return root_offset == Offset{};
    if (from.root > to.root) {
      nodes_[from.root] = {to.root, root_offset};
    } else {
      nodes_[to.root] = {from.root, Offset{} - root_offset};
    }
    return true;
  }

 private:
  struct Node {
    Index parent;
    [[no_unique_address]] Offset offset;  ///< position(element) - position(parent)
  };
  static_assert(!std::is_empty_v<Offset> || sizeof(Node) == sizeof(Index));

  std::vector<Node> nodes_;
};

}  // namespace worldfarm
