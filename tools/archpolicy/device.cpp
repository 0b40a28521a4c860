// The cards at hand. The driver is loaded here and nowhere else, so that the command starts without one.
#include <dlfcn.h>

#include "commands.hpp"
#include "terminal.hpp"

namespace inspector {

namespace {

using archpolicy::limits;

// Values of cuda.h's CUdevice_attribute.
constexpr int attribute_sm_count = 16;
constexpr int attribute_l2_bytes = 38;
constexpr int attribute_major = 75;
constexpr int attribute_minor = 76;

struct check {
  const char* name;
  int attribute;
  int limits::*field;
};

constexpr check checks[] = {
    {"max_threads_per_sm", 39, &limits::max_threads_per_sm},
    {"max_blocks_per_sm", 106, &limits::max_blocks_per_sm},
    {"smem_per_sm", 81, &limits::smem_per_sm},
    {"smem_per_block_optin", 97, &limits::smem_per_block_optin},
    {"reserved_smem_per_block", 111, &limits::reserved_smem_per_block},
    {"regs_per_sm", 82, &limits::regs_per_sm},
    {"regs_per_block", 12, &limits::regs_per_block},
};

class cuda_driver {
 public:
  cuda_driver() : library_(dlopen("libcuda.so.1", RTLD_NOW)) {
    if (library_ == nullptr) throw std::runtime_error(std::string("no CUDA driver: ") + dlerror());
    call("cuInit", 0U);
  }

  template <class... Args>
  void call(const char* name, Args... args) const {
    const int code = function<Args...>(name)(args...);
    if (code == 0) return;
    const char* reason = nullptr;
    function<int, const char**>("cuGetErrorString")(code, &reason);
    throw std::runtime_error(std::string("no usable GPU: ") + name + " gave error " + std::to_string(code) +
                             (reason != nullptr ? std::string(", ") + reason : ""));
  }

  template <class... Args>
  int number(const char* name, Args... args) const {
    int value = 0;
    call(name, &value, args...);
    return value;
  }

 private:
  template <class... Args>
  auto function(const char* name) const -> int (*)(Args...) {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw std::runtime_error(std::string("the CUDA driver lacks ") + name);
    return reinterpret_cast<int (*)(Args...)>(address);
  }

  void* library_;
};

// False if the table is wrong about the card, or lacks it.
bool print_device(const cuda_driver& driver, int ordinal) {
  const int device = driver.number("cuDeviceGet", ordinal);
  const auto attribute = [&](int which) { return driver.number("cuDeviceGetAttribute", which, device); };
  char name[256] = "";
  driver.call("cuDeviceGetName", &name[0], static_cast<int>(sizeof(name)) - 1, device);
  const archpolicy::sm gpu{attribute(attribute_major) * 10 + attribute(attribute_minor)};
  print_line("GPU " + std::to_string(ordinal) + ": " + escaped(name) + ", compute capability " + to_string(gpu) + ", " +
             std::to_string(attribute(attribute_sm_count)) + " SMs, " +
             std::to_string(attribute(attribute_l2_bytes) >> 10) + " KiB of L2");

  bool agrees = true;
  std::vector<std::vector<std::string>> rows{{"limit", "card", "table"}};
  for (const check& each : checks) {
    const int card = attribute(each.attribute);
    const int table = archpolicy::limits_of(gpu).*each.field;
    rows.push_back({each.name, std::to_string(card), std::to_string(table), card == table ? "" : "differs"});
    agrees = agrees && card == table;
  }
  print_columns(rows, "lrrl");
  if (!archpolicy::is_known(gpu)) {
    print_line("  the table lacks this SM, and gives it cautious values");
    return false;
  }
  print_line(agrees ? "  the table agrees with the card" : "  the table does not agree with the card");
  return agrees;
}

}  // namespace

exit_code print_devices() {
  const cuda_driver driver;
  const int cuda = driver.number("cuDriverGetVersion");
  const int count = driver.number("cuDeviceGetCount");
  if (count == 0) throw std::runtime_error("no usable GPU: the CUDA driver sees no device");
  print_line("Driver for CUDA " + to_string(version{cuda / 1000, cuda % 1000 / 10}));
  exit_code status = all_well;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (!print_device(driver, ordinal)) status = finding;
  }
  return status;
}

}  // namespace inspector
