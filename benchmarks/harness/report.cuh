// A benchmark's results: a table on standard output, and CSV.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace bench {

// One case against one peer. The names come from the benchmarks, and hold no comma or quote.
struct result {
  std::string algorithm;
  std::string type;
  long long rows;
  long long length;
  long long k;
  std::string input;
  double ours_us;
  std::string peer;
  double peer_us;
  double floor_us;
};

class report {
 public:
  // `csv_path` may be null.
  explicit report(const char* csv_path) : csv_(csv_path != nullptr ? std::fopen(csv_path, "w") : nullptr) {
    if (csv_path != nullptr && csv_ == nullptr) {
      std::fprintf(stderr, "cannot write %s: %s\n", csv_path, std::strerror(errno));
      std::exit(2);
    }
    if (csv_ != nullptr) std::fputs("algorithm,type,rows,length,k,input,ours_us,peer,peer_us,floor_us\n", csv_);
    std::printf("%-12s %-4s %6s %10s %5s %-12s %9s  %-14s %9s %9s %9s %10s\n", "algorithm", "type", "rows", "length",
                "k", "input", "ours us", "peer", "peer us", "floor us", "peer/ours", "ours/floor");
  }
  report(const report&) = delete;
  report& operator=(const report&) = delete;
  ~report() {
    if (csv_ != nullptr) std::fclose(csv_);
  }

  void add(const result& r) {
    std::printf("%-12s %-4s %6lld %10lld %5lld %-12s %9.1f  %-14s %9.1f %9.1f %9.2f %10.2f\n", r.algorithm.c_str(),
                r.type.c_str(), r.rows, r.length, r.k, r.input.c_str(), r.ours_us, r.peer.c_str(), r.peer_us,
                r.floor_us, r.peer_us / r.ours_us, r.ours_us / r.floor_us);
    if (csv_ != nullptr) {
      std::fprintf(csv_, "%s,%s,%lld,%lld,%lld,%s,%.2f,%s,%.2f,%.2f\n", r.algorithm.c_str(), r.type.c_str(), r.rows,
                   r.length, r.k, r.input.c_str(), r.ours_us, r.peer.c_str(), r.peer_us, r.floor_us);
    }
    std::fflush(nullptr);
  }

 private:
  std::FILE* csv_;
};

}  // namespace bench
