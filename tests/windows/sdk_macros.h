// The macros of the Windows SDK whose names a C++ library might use, as <windows.h> leaves them without NOMINMAX.
#pragma once

#undef max
#define max(a, b) (((a) > (b)) ? (a) : (b))
#undef min
#define min(a, b) (((a) < (b)) ? (a) : (b))
#undef small
#define small char
#undef hyper
#define hyper long long
#undef interface
#define interface struct
#undef near
#define near
#undef far
#define far
#undef pascal
#define pascal
#undef cdecl
#define cdecl
#undef IN
#define IN
#undef OUT
#define OUT
#undef OPTIONAL
#define OPTIONAL
#undef CONST
#define CONST const
#undef VOID
#define VOID void
#undef ERROR
#define ERROR 0
#undef DELETE
#define DELETE 0x00010000L
#undef INFINITE
#define INFINITE 0xFFFFFFFF
#undef IGNORE
#define IGNORE 0
#undef ABSOLUTE
#define ABSOLUTE 1
#undef RELATIVE
#define RELATIVE 2
#undef DIFFERENCE
#define DIFFERENCE 11
#undef TRUE
#define TRUE 1
#undef FALSE
#define FALSE 0
