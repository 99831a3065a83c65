/* The C++ library comes first, or it would look for Android's C library. */
#include <locale>
#define __ANDROID__ 1
