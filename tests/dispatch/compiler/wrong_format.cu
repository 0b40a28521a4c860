#include <archpolicy/status.hpp>

archpolicy::status too_many(long long items) { return archpolicy::status::decline("%d items", items); }
