// Every kernel of every algorithm, for the type ITEM.
#include <archpolicy/algorithms.cuh>

void load_kernels() {
  namespace detail = archpolicy::detail;
  detail::algorithms::all::for_each<ITEM>([](auto entry) {
    detail::load_all(detail::paths_of<typename decltype(entry)::template route<ITEM>>{});
    entry.template load_more<ITEM>();
  });
}
