#include "demands.hpp"

#include <algorithm>

namespace inspector {

namespace {

using archpolicy::target;

// A toolkit builds 10.1 and 11.0 under whichever name it knows.
bool is_same(target a, target b) {
  return a.suffix == b.suffix &&
         (archpolicy::detail::same_chip(a.sm, b.sm) || archpolicy::detail::same_chip(b.sm, a.sm));
}

bool is_plain(target each) { return each.suffix == archpolicy::suffix::none; }

}  // namespace

bool image_demands::is_met(const demand& asked, const container& in, const image* picked) const {
  const auto is_built = [&](target ptx) {
    return std::any_of(built_ptx.begin(), built_ptx.end(), [&](target each) { return is_same(each, ptx); });
  };
  const auto serves = [&](const image& entry) {
    if (entry.kind == asked.kind && is_same(entry.marked, asked.marked)) return true;
    if (entry.kind != image_kind::ptx || is_built(entry.marked)) return false;
    if (asked.kind == image_kind::cubin) return &entry == picked && is_same(entry.marked, asked.marked);
    return is_plain(asked.marked) && is_plain(entry.marked) && entry.marked.runs_on(asked.marked.sm);
  };
  // Where the driver is made to compile PTX, a cubin is there in vain.
  if (asked.kind == image_kind::cubin && picked != nullptr && picked->kind == image_kind::ptx &&
      is_plain(picked->marked)) {
    return false;
  }
  return std::any_of(in.images.begin(), in.images.end(), serves);
}

}  // namespace inspector
