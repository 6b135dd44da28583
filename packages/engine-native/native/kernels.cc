#include "kernels.h"

#include <algorithm>
#include <stdexcept>

#include "processor.h"

// The sets of `scripts/build.js`: whole ones, and those that hold only the kernels of narrower words.
#define WHOLE(set)              \
  namespace set {               \
  extern const Kernels kernels; \
  }
#define NARROW(set)                                 \
  namespace set {                                   \
  Kernel newtonSchulz, mixedMatmul, mixedAttention; \
  double saturate(Index rounds);                    \
  }

namespace quantab {

// clang-format off
WHOLE(baseline) NARROW(standIn)
#ifdef __x86_64__
WHOLE(avx2) WHOLE(avx512)
NARROW(baselineInt16) NARROW(avx2Int16) NARROW(avx512Int16) NARROW(avx512bf16) NARROW(amx)
#endif
;
// clang-format on

namespace {

void expectAmong(const std::vector<std::string>& names, const std::string& what, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) != names.end()) return;
  throw std::invalid_argument("This processor has no " + what + " \"" + name + "\".");
}

}  // namespace

std::vector<std::string> instructionSets() {
  std::vector<std::string> names;
#ifdef __x86_64__
  if (processor().avx512) names.push_back("avx512");
  if (processor().avx2) names.push_back("avx2");
#endif
  names.push_back("baseline");
  return names;
}

std::vector<std::string> matrixUnits(const std::string& instructionSet) {
  expectAmong(instructionSets(), "instruction set", instructionSet);
  std::vector<std::string> names{"none", "stand-in"};
#ifdef __x86_64__
  if (instructionSet == "avx512" && processor().avx512bf16) {
    // Intel's processors issue the instruction at no more than half the rate of a float32 multiply-add.
    names.insert(names.begin() + !processor().amd, "avx512bf16");
    static const bool hasAmx = mayUseAmx();
    if (hasAmx) names.insert(names.begin(), "amx");
  }
#endif
  return names;
}

Kernels kernelsFor(const std::string& instructionSet, const std::string& matrixUnit, bool narrow) {
  expectAmong(matrixUnits(instructionSet), "matrix unit", matrixUnit);
  Kernels kernels = baseline::kernels;
#define USE_NARROW(set) \
  if (narrow) kernels.newtonSchulz = set::newtonSchulz, kernels.saturate = set::saturate;
#define USE_UNIT(name, set)                                                               \
  if (matrixUnit == name) {                                                               \
    kernels.mixedMatmul = set::mixedMatmul, kernels.mixedAttention = set::mixedAttention; \
    USE_NARROW(set)                                                                       \
  }
#ifdef __x86_64__
  if (instructionSet == "avx512") {
    kernels = avx512::kernels;
    // Without VNNI, integers take two instructions, on the two ports that floats have.
    if (processor().avx512vnni) USE_NARROW(avx512Int16)
  } else if (instructionSet == "avx2") {
    kernels = avx2::kernels;
    USE_NARROW(avx2Int16)
  } else {
    USE_NARROW(baselineInt16)
  }
  USE_UNIT("amx", amx)
  USE_UNIT("avx512bf16", avx512bf16)
#endif
  USE_UNIT("stand-in", standIn)
  return kernels;
}

}  // namespace quantab
