// Reads the CSV of `bench_paths`, and replays the choosers and the threshold search on it. This needs no GPU.
#pragma once

#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>
#include <archpolicy/tune.cuh>

#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

namespace bench {

namespace detail = archpolicy::detail;

struct timed_problems {
  std::vector<detail::topk::problem> problems;  // Reduce and scan read only the batch.
  std::vector<detail::path_times> times;
};

struct recording {
  std::string card;
  archpolicy::device gpu;
  archpolicy::target code{};
  std::map<std::string, timed_problems> sets;  // The key is "topk,f32,sweep".

  explicit recording(const std::string& path) {
    std::ifstream file(path);
    std::string line;
    std::getline(file, line);
    const std::vector<std::string> head = split(line, ',');
    if (head.size() != 5 || !std::getline(file, line)) throw std::runtime_error(path + " is no CSV of bench_paths");
    card = head[0].substr(2);
    gpu = archpolicy::described_device(archpolicy::parse_target(head[1].c_str())->sm, std::stoi(head[2]),
                                       std::stoi(head[3]));
    code = *archpolicy::parse_target(head[4].c_str());
    while (std::getline(file, line)) {
      const std::vector<std::string> cells = split(line, ',');
      timed_problems& set = sets[cells.at(0) + "," + cells.at(1) + "," + cells.at(2)];
      set.problems.push_back(
          {{std::stoll(cells.at(3)), std::stoll(cells.at(4))}, std::stoll(cells.at(5)), cells.at(6) == "1"});
      detail::path_times& times = set.times.emplace_back();
      for (const std::string& time : split(cells.at(7), ' ')) {
        times.push_back(time == "no" ? detail::path_declined : time == "slow" ? detail::path_failed : std::stod(time));
      }
    }
  }

 private:
  static std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
  }
};

// The ways of being wrong on purpose. With zeros the last path takes nearly everything, and with huge values the first.
enum class wrong { zeros, huge, sixteenth, sixteenfold };

template <class Chooser>
struct replay {
  using thresholds = typename Chooser::policy;

  const recording& from;
  std::string name;  // It is "topk,f32".

  const timed_problems& set(const char* which) const { return from.sets.at(name + "," + which); }

  auto suits_in(const timed_problems& in) const {
    return [this, &in](const thresholds& p, std::size_t i) {
      return detail::path_mask(typename Chooser::paths{}, p, from.gpu, from.code, in.problems[i]);
    };
  }

  detail::regret under(const thresholds& p) const {
    const auto suits = suits_in(set("sweep"));
    return detail::regret_table(set("sweep").times).under([&](std::size_t i) { return suits(p, i); });
  }

  thresholds derived() const { return Chooser::select(from.code); }

  thresholds spoilt(wrong how) const {
    thresholds p = derived();
    const detail::field_values right = detail::values_of(p);
    for (int i = 0; i < right.count; ++i) {
      const long long values[] = {0, 1 << 30, right.values[i] / 16, right.values[i] * 16};
      detail::with_members(p, detail::field_setter{i, values[static_cast<int>(how)]});
    }
    return p;
  }

  // The search sees the tuner's problems alone, and nothing of `select`.
  thresholds tuned_from(const thresholds& start) const {
    return detail::best_thresholds<Chooser>(start, from.code, detail::regret_table(set("tune").times),
                                            suits_in(set("tune")));
  }
};

template <class T, class Visit>
static void replay_type(const recording& from, const std::string& type, Visit& visit) {
  const auto with = [&](auto chooser, const std::string& name) {
    if (from.sets.count(name + ",sweep") != 0) visit(replay<decltype(chooser)>{from, name});
  };
  with(detail::reduce::chooser<const T*, T*>{}, "sum," + type);
  with(detail::scan::chooser<const T*, T*>{}, "scan," + type);
  with(detail::topk::chooser<T>{}, "topk," + type);
}

// Calls `visit(replay)` for each algorithm and type of the recording.
template <class Visit>
static void replay_all(const recording& from, Visit visit) {
  replay_type<std::int8_t>(from, "i8", visit);
  replay_type<__half>(from, "f16", visit);
  replay_type<float>(from, "f32", visit);
  replay_type<std::int64_t>(from, "i64", visit);
}

}  // namespace bench
