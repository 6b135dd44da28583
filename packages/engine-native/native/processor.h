// What an x86-64 processor has, and its system lets programs use. It asks CPUID, since not every toolchain
// has the runtime behind `__builtin_cpu_supports`.
#pragma once

namespace quantab {

// `avx2` includes FMA, and `avx512` is F, DQ, BW and VL.
struct Processor {
  bool amd, avx2, avx512, avx512vnni, avx512bf16;
};

const Processor& processor();

// Asks for the tiles. Linux gives them to a process only once it has asked, and may refuse, as under a filter
// of system calls. Other systems are not asked.
bool mayUseAmx();

}  // namespace quantab
