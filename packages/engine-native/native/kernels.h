// What runs an operation. The sources in `kernels/` are compiled once for each instruction set.
#pragma once

#include <string>
#include <vector>

#include "program.h"
#include "team.h"

namespace quantab {

// Where each slot begins in this step, and who may help.
struct Context {
  float* const* slots;
  Team& team;

  float* operator[](const View& view) const { return slots[view.slot] + view.offset; }
};

using Kernel = void(const Operation& operation, const Context& context);

struct Kernels {
  Kernel *map, *sum, *max, *matmul, *transpose, *newtonSchulz, *attention, *attentionGradient;
  // Multiplies and adds in registers alone, and says how many floating-point operations that was.
  double (*saturate)(Index rounds);
};

// These move data, and are the same on every processor.
Kernel gather, scatterAdd, argsort;

// The instruction sets that this processor has, fastest first.
std::vector<std::string> instructionSets();

// Whether the processor's bfloat16 dot products beat its float32 arithmetic.
bool hasFastBfloat16();

// Throws for an instruction set that the processor lacks. `bfloat16` applies where it has the instructions.
Kernels kernelsFor(const std::string& instructionSet, bool bfloat16);

}  // namespace quantab
