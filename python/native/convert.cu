// A source has one language in CMake, so nvcc is given this file.
#include "convert.cpp"  // NOLINT(bugprone-suspicious-include)
