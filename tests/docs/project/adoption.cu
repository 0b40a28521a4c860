// clang-format off
namespace my_library {
struct my_policy;
void archpolicy_adopt(my_policy&);
}
