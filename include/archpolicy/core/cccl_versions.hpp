// Whether archpolicy has been tried with the CCCL of this file. It is for use after <cuda/version>.
#pragma once

// A test sets it to 0.
#ifndef ARCHPOLICY_DETAIL_KNOWS_CCCL
#define ARCHPOLICY_DETAIL_KNOWS_CCCL (CCCL_VERSION >= 2008000 && CCCL_VERSION < 3007000)
#endif
