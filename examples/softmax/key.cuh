// Floats as integers of the same order, since sm_80 can reduce a warp's integers in one instruction.
#pragma once

__device__ inline int flip_negative(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }
__device__ inline int key_of(float value) { return flip_negative(__float_as_int(value)); }
__device__ inline float value_of(int key) { return __int_as_float(flip_negative(key)); }
