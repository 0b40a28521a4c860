// Warp and block collectives that pick their instructions from the table. Each takes the `Arch` that a family's `run`
// gets, or `current_arch`. A block may have any shape, and a thread's place is its rank: x first, then y and z.
//
// They stand on neither CUB nor libcu++: under nvcc 13.0, <cub/block/block_scan.cuh> takes 3.7 times as long to compile
// as an empty file and <cuda/ptx> 2.4 times. CUB also fixes a warp collective's width at compile time, and does not
// promise the shape of its reduction tree.
#pragma once

#include <archpolicy/dispatch.cuh>  // Programs rely on this, though the primitives do not.
#include <archpolicy/primitives/block.cuh>
#include <archpolicy/primitives/block_load.cuh>
#include <archpolicy/primitives/block_store.cuh>
#include <archpolicy/primitives/operators.cuh>
#include <archpolicy/primitives/pack.cuh>
#include <archpolicy/primitives/warp.cuh>
