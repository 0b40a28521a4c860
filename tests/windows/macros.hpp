// Every public header of PUBLIC_HEADERS compiles under the Windows SDK's macros, and leaves them as they were.
#pragma once

// Microsoft's standard library compiles with `min` and `max` as macros, and GCC's does not.
#include <bits/stdc++.h>

#include "sdk_macros.h"

#include PUBLIC_HEADERS

static_assert(min(1, 2) == 1 && max(1, 2) == 2 && sizeof(small) == 1 && sizeof(hyper) == 8);
