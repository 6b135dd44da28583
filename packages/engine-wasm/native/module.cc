// The functions that JavaScript calls; `src/station.ts` declares them. Arrays travel as buffers.
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <typeinfo>

#include "pool.h"
#include "run.h"
#include "trees/rounds.h"

#define EXPORT(name) extern "C" __attribute__((export_name(#name)))

namespace quantab {

namespace baseline {
extern const Kernels kernels;
}
namespace baselineInt16 {
Kernel newtonSchulz;
}

namespace {

// JavaScript holds the address of one of these.
using Handle = std::shared_ptr<void>;
using Buffers = std::vector<std::shared_ptr<Buffer>>;

template <class Object, class... Arguments>
Handle* make(Arguments&&... arguments) {
  return new Handle(std::make_shared<Object>(std::forward<Arguments>(arguments)...));
}

template <class Object>
std::shared_ptr<Object> as(const Handle* handle) {
  return handle ? std::static_pointer_cast<Object>(*handle) : nullptr;
}

template <class Item>
std::vector<Item> itemsOf(const Handle* buffer) {
  const auto* first = reinterpret_cast<const Item*>(as<Buffer>(buffer)->data);
  return {first, first + as<Buffer>(buffer)->size * sizeof(float) / sizeof(Item)};
}

Pool& noPool() {
  static Pool pool(0);
  return pool;
}

}  // namespace

EXPORT(createBuffer) Handle* createBuffer(double size) { return make<Buffer>(size); }
EXPORT(addressOf) float* addressOf(const Handle* buffer) { return as<Buffer>(buffer)->data; }
EXPORT(sizeOf) double sizeOf(const Handle* buffer) { return as<Buffer>(buffer)->size; }
EXPORT(release) void release(const Handle* handle) { delete handle; }

EXPORT(compile) Handle* compile(const Handle* encoded, bool narrow) {
  const std::vector<double> words = itemsOf<double>(encoded);
  Kernels kernels = baseline::kernels;
  if (narrow) kernels.newtonSchulz = baselineInt16::newtonSchulz;
  return make<Executable>(Executable{parseProgram(words.data(), words.size()), kernels});
}

EXPORT(createRun) Handle* createRun(const Handle* executable, const Handle* bindings, double steps) {
  Buffers buffers;
  for (const Handle* buffer : itemsOf<const Handle*>(bindings)) buffers.push_back(as<Buffer>(buffer));
  return make<Run>(as<Executable>(executable), buffers, steps);
}

EXPORT(step) void step(const Handle* run) { as<Run>(run)->execute(noPool(), 1, 1); }
EXPORT(outputsOf) Handle* outputsOf(const Handle* run) { return make<Buffers>(as<Run>(run)->outputs()); }

// Null past the last.
EXPORT(bufferAt) Handle* bufferAt(const Handle* list, unsigned position) {
  const Buffers& buffers = *as<Buffers>(list);
  return position < buffers.size() ? new Handle(buffers[position]) : nullptr;
}

EXPORT(createBooster)
Handle* createBooster(unsigned cellCount, const Handle* settings, const Handle* cells, const Handle* bins,
                      const Handle* targets, const Handle* weights, const Handle* start) {
  std::vector<std::uint8_t> bytes = itemsOf<std::uint8_t>(cells);
  bytes.resize(cellCount);  // A buffer is whole words.
  return make<trees::Session>(trees::Problem(itemsOf<double>(settings), std::move(bytes),
                                             itemsOf<double>(bins), itemsOf<double>(targets),
                                             itemsOf<double>(weights), itemsOf<double>(start)));
}

EXPORT(boost) Handle* boost(const Handle* session, double count) {
  trees::Rounds rounds(as<trees::Session>(session), count);
  rounds.execute(noPool(), 1);
  return make<Buffers>(rounds.outputs());
}

}  // namespace quantab

// No C++ here catches an exception, so one goes straight to JavaScript, and the module needs no support for
// unwinding. The destructors that it passes do not run: JavaScript puts the stack back, and a little leaks.
extern "C" {

enum class Fault { other, range, memory };
[[noreturn]] __attribute__((import_module("host"), import_name("fail"))) void fail(Fault,
                                                                                   const char* message);

void __wrap___cxa_throw(void* thrown, std::type_info* type, void* (*)(void*)) {
  fail(*type == typeid(std::bad_alloc)      ? Fault::memory
       : *type == typeid(std::out_of_range) ? Fault::range
                                            : Fault::other,
       static_cast<std::exception*>(thrown)->what());
}
}

// The library's own would abort.
void* operator new(std::size_t bytes) {
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
