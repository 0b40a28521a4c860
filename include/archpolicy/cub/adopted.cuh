// What the name of one of CUB's classes stands for in an adopted file. cmake/adopt/shadow.cmake says how it comes to.
#pragma once

#include <archpolicy/version.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Stock>
struct class_tag {};

// The header of each of our classes has a closer overload.
template <class Stock>
Stock class_for(class_tag<Stock>);

// The base is settled at the first use. So a file in which only Thrust has included CUB's class need not parse ours.
template <class Stock>
struct adopted : decltype(class_for(class_tag<Stock>{})) {};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE

#define ARCHPOLICY_DETAIL_ADOPTS_CLASS(STOCK) \
  template <class Policies = no_policies>     \
  typename tuned::with<Policies>::STOCK class_for(class_tag<cub::STOCK>)
