// The sweep of every routed call beside stock CUB. The CSV has a line for each case and mode. Its `algorithm` is the
// line of the route table, its `length` counts all the items, and `k` is 1 if the call took our kernel.
//
//   bench_sweep CSV SEED CASES [SMS]
//
// Each variant gets so many cases. With SMS, they run in a green context of that size.
#include <fstream>
#include <iomanip>

#include "../../tests/support/green_context.hpp"
#include "sweep/measure.cuh"

int main(int argc, char** argv) try {
  if (argc < 4 || argc > 5) return std::fputs("usage: bench_sweep CSV SEED CASES [SMS]\n", stderr), 2;
  if (argc == 5) test::green_context(std::stoi(argv[4])).make_current();
  std::ofstream csv(argv[1]);
  csv.exceptions(std::ios::failbit | std::ios::badbit);
  csv << "algorithm,type,rows,length,k,input,ours_us,peer,peer_us,floor_us\n" << std::fixed << std::setprecision(2);
  sweep::measure(std::stoull(argv[2]), std::stoi(argv[3]), [&](const sweep::sample& s) {
    for (std::size_t mode = 0; mode < sweep::modes.size(); ++mode) {
      csv << s.call << '/' << s.call_class << ',' << s.variant << ',' << s.count << ',' << s.items << ',' << s.took_ours
          << ',' << s.input << '/' << sweep::modes[mode] << ',' << s.ours[mode] << ",CUB," << s.stock[mode] << ','
          << s.floor[mode] << std::endl;
    }
  });
} catch (const std::exception& error) {
  return std::fprintf(stderr, "bench_sweep: %s\n", error.what()), 2;
}
