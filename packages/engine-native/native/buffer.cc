#include "buffer.h"

#include <atomic>
#include <cstdlib>
#include <new>

#ifdef _WIN32
#include <malloc.h>
#else
#include <sys/mman.h>
#endif

namespace quantab {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr Index largestKept = 8 << 20;  // 32 MB

#ifdef _WIN32
void* allocateAligned(std::size_t bytes) { return _aligned_malloc(bytes, cacheLine); }
void freeAligned(void* memory) { _aligned_free(memory); }
#else
void* allocateAligned(std::size_t bytes) {
  constexpr std::size_t hugePage = 2 << 20;
  void* memory = nullptr;
  if (posix_memalign(&memory, bytes < hugePage ? cacheLine : hugePage, bytes) != 0) return nullptr;
#ifdef MADV_HUGEPAGE
  // A product walks down columns, and would miss the TLB at every few rows.
  if (bytes >= hugePage) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}
void freeAligned(void* memory) { std::free(memory); }
#endif

float* allocate(Index size) {
  // On WebAssembly, a size in bytes has only 32 bits.
  if (static_cast<std::uint64_t>(size) > SIZE_MAX / sizeof(float)) throw std::bad_alloc();
  void* memory = allocateAligned(size > 0 ? size * sizeof(float) : cacheLine);
  if (!memory) throw std::bad_alloc();
  return static_cast<float*>(memory);
}

thread_local std::unique_ptr<Buffer> kept[3];
std::atomic<Buffer*> spare{nullptr};

}  // namespace

Buffer::Buffer(Index size) : size(size), data(allocate(size)) {}

Buffer::~Buffer() { freeAligned(data); }

float* Buffer::copy(const Key& key, Index copySize, const std::function<void(float*)>& fill) {
  const std::lock_guard lock(mutex);
  std::unique_ptr<Buffer>& copy = copies[key];
  if (!copy) {
    copy = std::make_unique<Buffer>(copySize);
    fill(copy->data);
  }
  return copy->data;
}

void Buffer::forgetCopies() {
  const std::lock_guard lock(mutex);
  copies.clear();
}

float* scratch(Scope scope, Index size) {
  std::unique_ptr<Buffer>& buffer = kept[static_cast<int>(scope)];
  if (size > largestKept && (!buffer || buffer->size < size)) buffer.reset(spare.exchange(nullptr));
  if (!buffer || buffer->size < size) {
    buffer.reset();
    buffer = std::make_unique<Buffer>(size);
  }
  return buffer->data;
}

void trimScratch() {
  for (std::unique_ptr<Buffer>& buffer : kept) {
    if (buffer && buffer->size > largestKept) delete spare.exchange(buffer.release());
  }
}

void dropSpare() { delete spare.exchange(nullptr); }

}  // namespace quantab
