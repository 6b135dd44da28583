#include "kernels.h"

#include <algorithm>
#include <stdexcept>

namespace quantab {

namespace baseline {
extern const Kernels kernels;
}

#ifdef __x86_64__
namespace avx2 {
extern const Kernels kernels;
}
namespace avx512 {
extern const Kernels kernels;
}
namespace avx512bf16 {
Kernel newtonSchulz;
double saturate(Index rounds);
}  // namespace avx512bf16
#endif

std::vector<std::string> instructionSets() {
  std::vector<std::string> names;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    names.push_back("avx512");
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) names.push_back("avx2");
#endif
  names.push_back("baseline");
  return names;
}

bool hasFastBfloat16() {
#ifdef __x86_64__
  // Intel's processors issue the instruction at no more than half the rate of a float32 multiply-add.
  return __builtin_cpu_supports("avx512bf16") && __builtin_cpu_is("amd");
#else
  return false;
#endif
}

Kernels kernelsFor(const std::string& instructionSet, [[maybe_unused]] bool bfloat16) {
  const std::vector<std::string> names = instructionSets();
  if (std::find(names.begin(), names.end(), instructionSet) == names.end()) {
    throw std::invalid_argument("This processor has no instruction set \"" + instructionSet + "\".");
  }
#ifdef __x86_64__
  if (instructionSet == "avx2") return avx2::kernels;
  if (instructionSet == "avx512") {
    Kernels kernels = avx512::kernels;
    if (bfloat16 && __builtin_cpu_supports("avx512bf16")) {
      kernels.newtonSchulz = avx512bf16::newtonSchulz;
      kernels.saturate = avx512bf16::saturate;
    }
    return kernels;
  }
#endif
  return baseline::kernels;
}

}  // namespace quantab
