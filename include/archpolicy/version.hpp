// The release, as a number and as a namespace.
#pragma once

/// major * 10000 + minor * 100 + patch.
#define ARCHPOLICY_VERSION 300

// Each release has an inline namespace of its own, so that two releases can live in one process. The name is short
// because it is part of every kernel's name, and the driver spends time on each character at every launch.
#define ARCHPOLICY_DETAIL_RELEASE "v0_3"
#define ARCHPOLICY_DETAIL_BEGIN_NAMESPACE \
  namespace archpolicy {                  \
  inline namespace v0_3 {
#define ARCHPOLICY_DETAIL_END_NAMESPACE \
  }                                     \
  }
