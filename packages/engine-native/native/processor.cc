#include "processor.h"

#ifdef __x86_64__
#include <cpuid.h>

#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace quantab {
namespace {

struct Leaf {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;  // They stay zero for a leaf that the processor lacks.

  explicit Leaf(unsigned leaf, unsigned part = 0) { __get_cpuid_count(leaf, part, &eax, &ebx, &ecx, &edx); }
};

bool hasAll(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

Processor identify() {
  constexpr unsigned ymm = 0x06, zmm = 0xe6;
  const Leaf basic(1), extended(7);
  unsigned saved = 0;  // The registers that the system keeps when it switches threads.
  if (hasAll(basic.ecx, bit_OSXSAVE)) asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");

  Processor found{};
  found.amd = Leaf(0).ebx == signature_AMD_ebx;
  found.avx2 = hasAll(saved, ymm) && hasAll(basic.ecx, bit_AVX | bit_FMA) && hasAll(extended.ebx, bit_AVX2);
  found.avx512 = found.avx2 && hasAll(saved, zmm) &&
                 hasAll(extended.ebx, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL);
  found.avx512vnni = found.avx512 && hasAll(extended.ecx, bit_AVX512VNNI);
  found.avx512bf16 = found.avx512 && extended.eax >= 1 && hasAll(Leaf(7, 1).eax, bit_AVX512BF16);
  return found;
}

}  // namespace

const Processor& processor() {
  static const Processor found = identify();
  return found;
}

bool mayUseAmx() {
#ifdef __linux__
  constexpr unsigned tilesAndBfloat16 = 1 << 24 | 1 << 22, requestPermission = 0x1023, tileData = 18;
  return hasAll(Leaf(7).edx, tilesAndBfloat16) && syscall(SYS_arch_prctl, requestPermission, tileData) == 0;
#else
  return false;
#endif
}

}  // namespace quantab
#endif
