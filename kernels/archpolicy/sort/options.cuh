// What a caller of a sort may ask for beyond the defaults.
#pragma once

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

struct sort_options {
  bool descending = false;  ///< Equal keys keep their order in either direction.

  /// Only the bits from `begin_bit` up to `end_bit` are compared. They are those of the unsigned integer that ranks as
  /// the key does, so a signed key's highest bit is inverted. An `end_bit` of -1 is the key's width.
  int begin_bit = 0;
  int end_bit = -1;
};

ARCHPOLICY_DETAIL_END_NAMESPACE
