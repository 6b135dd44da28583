#include "run.h"

#include <cstring>
#include <stdexcept>

namespace quantab {
namespace {

void runStep(const Program& program, const Kernels& kernels, const Context& context);

void runLoop(const Operation& loop, const Kernels& kernels, const Context& context) {
  std::vector<float*> slots;
  for (const View& view : loop.views) slots.push_back(context[view]);
  const std::size_t bytes = loop.views[0].size * sizeof(float);
  if (bytes > 0) std::memmove(slots[0], slots.back(), bytes);
  for (Index round = 0; round < loop.settings[0]; round++) {
    runStep(*loop.body, kernels, {slots.data(), context.team});
    if (bytes > 0) std::memmove(slots[0], slots[1], bytes);
    if (*slots[2] != 0) break;
  }
}

// Each block goes through the whole body on one thread.
void runBlocks(const Operation& blocks, const Kernels& kernels, const Context& context) {
  const Program& body = *blocks.body;
  double cycles = 0;
  for (const Operation& operation : body.operations) cycles += operation.views.back().size / 2.0;
  context.team.forRanges(blocks.views[0].size / body.slots[0].size, cycles, [&](Index begin, Index end) {
    std::vector<float*> slots(body.slots.size(), scratch(Scope::operation, body.slots.back().size));
    Team alone;
    for (Index block = begin; block < end; block++) {
      for (std::size_t i = 0; i < blocks.views.size(); i++)
        slots[i] = context[blocks.views[i]] + blocks.views[i].matrixAt(block);
      runStep(body, kernels, {slots.data(), alone});
    }
  });
}

void runOperation(const Operation& operation, const Kernels& kernels, const Context& context) {
  switch (operation.kind) {
    case Kind::map:
      return kernels.map(operation, context);
    case Kind::sum:
      return kernels.sum(operation, context);
    case Kind::max:
      return kernels.max(operation, context);
    case Kind::matmul:
      return kernels.matmul(operation, context);
    case Kind::transpose:
      return kernels.transpose(operation, context);
    case Kind::gather:
      return gather(operation, context);
    case Kind::scatterAdd:
      return scatterAdd(operation, context);
    case Kind::argsort:
      return argsort(operation, context);
    case Kind::loop:
      return runLoop(operation, kernels, context);
    case Kind::blocks:
      return runBlocks(operation, kernels, context);
    case Kind::newtonSchulz:
      return kernels.newtonSchulz(operation, context);
    case Kind::attention:
      return kernels.attention(operation, context);
    case Kind::attentionGradient:
      return kernels.attentionGradient(operation, context);
    case Kind::mixedMatmul:
      return kernels.mixedMatmul(operation, context);
    case Kind::mixedAttention:
      return kernels.mixedAttention(operation, context);
    case Kind::sumRows:
      return kernels.sumRows(operation, context);
    case Kind::spreadRows:
      return kernels.spreadRows(operation, context);
  }
}

void runStep(const Program& program, const Kernels& kernels, const Context& context) {
  for (const Operation& operation : program.operations) runOperation(operation, kernels, context);
}

bool advances(const Slot& slot) { return slot.use == Use::input || slot.use == Use::output; }

}  // namespace

Run::Run(std::shared_ptr<const Executable> code, std::vector<std::shared_ptr<Buffer>> given, Index steps)
    : executable(std::move(code)), buffers(std::move(given)), steps(steps) {
  const std::vector<Slot>& slots = executable->program.slots;
  expect(buffers.size() == slots.size() && steps >= 0, "a run does not bind every slot");
  int scratchSlots = 0;
  for (std::size_t i = 0; i < slots.size(); i++) {
    const double size = static_cast<double>(slots[i].size) * (advances(slots[i]) ? steps : 1);
    expect(size < 0x1p40, "a run is too large");
    if (slots[i].use == Use::scratch) {
      expect(++scratchSlots == 1, "it has more than one scratch slot");
    } else if (slots[i].use == Use::output) {
      buffers[i] = std::make_shared<Buffer>(static_cast<Index>(size));
    } else {
      expect(buffers[i] && buffers[i]->size >= size, "a buffer is smaller than its slot");
    }
  }
}

void Run::execute(Pool& pool, int threads, Index most) {
  const FlushDenormals flush;
  const std::shared_ptr<Team> team(new Team(threads, &pool));
  struct Cleanup {
    Team& team;
    ~Cleanup() {
      team.dismiss();
      trimScratch();
    }
  } cleanup{*team};

  const std::vector<Slot>& slots = executable->program.slots;
  std::vector<float*> starts(slots.size());
  std::vector<Buffer*> constants(slots.size());
  for (std::size_t i = 0; i < slots.size(); i++) {
    starts[i] = slots[i].use == Use::scratch ? scratch(Scope::run, slots[i].size) : buffers[i]->data;
    if (advances(slots[i])) starts[i] += done * slots[i].size;
    if (slots[i].use == Use::read) constants[i] = buffers[i].get();
    if (slots[i].use == Use::updated) buffers[i]->forgetCopies();
  }
  for (; done < steps && most > 0; done++, most--) {
    if (cancelled) throw std::runtime_error("The run was cancelled.");
    runStep(executable->program, executable->kernels, {starts.data(), *team, constants.data()});
    for (std::size_t i = 0; i < slots.size(); i++) {
      if (advances(slots[i])) starts[i] += slots[i].size;
    }
  }
}

std::vector<std::shared_ptr<Buffer>> Run::outputs() const {
  std::vector<std::shared_ptr<Buffer>> outputs;
  for (std::size_t i = 0; i < buffers.size(); i++) {
    if (executable->program.slots[i].use == Use::output) outputs.push_back(buffers[i]);
  }
  return outputs;
}

}  // namespace quantab
