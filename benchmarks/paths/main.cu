// Every path of sum, scan and top-k on the same shapes, and the path that a call takes.
//
//   bench_paths CSV [reduce|scan|topk]
//
// The last column has each path's microseconds, in the chooser's order. "no" is a path that declines the problem, and
// "slow" one that is not worth timing there.
#include "sweep.cuh"

int main(int argc, char** argv) {
  const auto is_wanted = [&](const char* name) { return argc == 2 || (argc == 3 && std::strcmp(argv[2], name) == 0); };
  if (!is_wanted("reduce") && !is_wanted("scan") && !is_wanted("topk")) {
    return std::fputs("usage: bench_paths CSV [reduce|scan|topk]\n", stderr), 2;
  }
  archpolicy::device gpu;
  archpolicy::target code{};
  bench::check(archpolicy::current_device(gpu));
  bench::check(archpolicy::loaded_target(code));
  std::FILE* csv = std::fopen(argv[1], "w");
  if (csv == nullptr) return std::fprintf(stderr, "cannot write %s: %s\n", argv[1], std::strerror(errno)), 2;
  std::fprintf(csv, "# %s,sm_%d,%d,%d,%s\n", gpu.name, gpu.sm.number, gpu.sm_count, gpu.l2_bytes, code.name().c_str());
  std::fputs("algorithm,type,set,rows,length,k,sorted,path_us\n", csv);
  if (is_wanted("reduce")) bench::sweep_reduce(csv);
  if (is_wanted("scan")) bench::sweep_scan(csv);
  if (is_wanted("topk")) bench::sweep_topk(csv);
  return std::fclose(csv) == 0 ? 0 : 2;
}
