// Fused elementwise work. An expression is code for a machine with one accumulator, which is a chunk of
// vectors and lives in half the registers: most instructions cost one load for each vector, and no store.
// Dense views are used where they lie. Others are copied, a tile at a time, through the first-level cache.
#include "functions.h"

namespace quantab::QUANTAB_SET {
namespace {

constexpr Index chunkVectors = registers / 2, chunk = chunkVectors * lanes, tile = 1024;
constexpr Index stagingSize = tile + lanes;  // Filling it may overshoot by a vector.

#define EACH UNROLL for (Index i = 0; i < chunkVectors; i++)

using Chunk = Vector[chunkVectors];

struct Operand {
  float* data;
  Index follows;  // All ones if it moves along the tile; 0 for a temporary or a scalar.
  bool scalar;    // If so, `data` holds one vector of it.

  float* at(Index position) const { return data + (position & follows); }
};

// Calls `visit(offset, position, length)` for each run along the last axis, in `count` elements from `first`.
template <class Visit>
INLINE void forRuns(const View& view, Index first, Index count, const Visit& visit) {
  const Axis columns = view.columns(), rows = view.rank() > 1 ? view.rows() : Axis{1, 0};
  const Index line = first / columns.length;
  Index column = first % columns.length, row = line % rows.length, matrix = line / rows.length;
  Index start = view.matrixAt(matrix);
  for (Index done = 0; done < count; column = 0) {
    const Index length = std::min(columns.length - column, count - done);
    visit(start + row * rows.stride + column * columns.stride, done, length);
    done += length;
    if (++row < rows.length) continue;
    row = 0;
    start = view.matrixAt(++matrix);
  }
}

void copyIn(const View& view, const float* from, Index first, Index count, float* to) {
  const Index stride = view.columns().stride;
  if (stride == 0) {
    forRuns(view, first, count, [=](Index offset, Index position, Index length) {
      const Vector value = splat(from[offset]);
      for (Index i = 0; i < length; i += lanes) store(to + position + i, value);
    });
  } else if (stride == 1) {
    forRuns(view, first, count, [=](Index offset, Index position, Index length) {
      for (Index i = 0; i < length; i += lanes) store(to + position + i, load(from + offset + i, length - i));
    });
  } else {
    forRuns(view, first, count, [=](Index offset, Index position, Index length) {
      for (Index i = 0; i < length; i++) to[position + i] = from[offset + i * stride];
    });
  }
}

void copyOut(const View& view, float* to, Index first, Index count, const float* from) {
  const Index stride = view.columns().stride;
  forRuns(view, first, count, [=](Index offset, Index position, Index length) {
    if (stride == 1) {
      for (Index i = 0; i < length; i += lanes) store(to + offset + i, load(from + position + i), length - i);
    } else {
      for (Index i = 0; i < length; i++) to[offset + i * stride] = from[position + i];
    }
  });
}

// Each stream is repeated for its `draws` elements, and the chunk begins at element `first` of them all.
void draw(Chunk& streams, Index first, Index draws) {
  Index position = first < draws ? first : first % draws;
  if (position + chunk <= draws) {
    EACH streams[i] = uniformAt((Bits)streams[i], (Bits)laneNumbers + std::uint32_t(position + i * lanes));
    return;
  }
  for (Vector& stream : streams) {
    Bits positions{};
    for (Index lane = 0; lane < lanes; lane++) {
      positions[lane] = position;
      if (++position == draws) position = 0;
    }
    stream = uniformAt((Bits)stream, positions);
  }
}

// The long functions. They go through memory, which leaves them all the registers for their constants.
__attribute__((noinline)) void applyLong(const Instruction& instruction, Chunk& x, Index first) {
  const auto apply = [&x](auto function) {
    _Pragma("GCC unroll 4") for (Vector& value : x) value = function(value);
  };
  switch (instruction.opcode) {
    case Opcode::floor:
      return apply([](Vector value) { return floor(value); });
    case Opcode::exp:
      return apply([](Vector value) { return exp(value); });
    case Opcode::log:
      return apply([](Vector value) { return log(value); });
    case Opcode::log1p:
      return apply([](Vector value) { return log1p(value); });
    case Opcode::tanh:
      return apply([](Vector value) { return tanh(value); });
    case Opcode::erf:
      return apply([](Vector value) { return erf(value); });
    case Opcode::sin:
      return apply([](Vector value) { return sinusoid<false>(value); });
    case Opcode::cos:
      return apply([](Vector value) { return sinusoid<true>(value); });
    case Opcode::sign:
      return apply([](Vector value) { return sign(value); });
    case Opcode::toFloat:
      return apply([](Vector value) { return toFloat((Ints)value); });
    case Opcode::toInt:
      return apply([](Vector value) { return (Vector)toInt(value); });
    case Opcode::seed:
      return apply([&](Vector key) { return (Vector)streamOf((Bits)key, instruction.first); });
    default:
      return draw(x, first, instruction.first);
  }
}

// x ← `expression` of each of its vectors `a` and the operand's `b`.
#define COMBINE(expression)                                                 \
  {                                                                         \
    const Operand& operand = operands[instruction.first];                   \
    const float* from = operand.at(position);                               \
    if (operand.scalar) {                                                   \
      const Vector b = load(from);                                          \
      EACH {                                                                \
        [[maybe_unused]] const Vector a = x[i];                             \
        x[i] = (expression);                                                \
      }                                                                     \
    } else {                                                                \
      EACH {                                                                \
        [[maybe_unused]] const Vector a = x[i], b = load(from + i * lanes); \
        x[i] = (expression);                                                \
      }                                                                     \
    }                                                                       \
    break;                                                                  \
  }

// Runs the code on `count` elements, rounded up to whole chunks, which begin at element `first` of the map.
void evaluate(const std::vector<Instruction>& code, const Operand* operands, Index first, Index count) {
  Chunk x = {};
  for (Index position = 0; position < count; position += chunk) {
    for (const Instruction& instruction : code) {
      // clang-format off
      switch (instruction.opcode) {
        case Opcode::neg: EACH x[i] = -x[i]; break;
        case Opcode::abs: EACH x[i] = abs(x[i]); break;
        case Opcode::sqrt: EACH x[i] = sqrt(x[i]); break;
        case Opcode::square: EACH x[i] *= x[i]; break;
        case Opcode::load: COMBINE(b)
        case Opcode::add: COMBINE(a + b)
        case Opcode::mul: COMBINE(a * b)
        case Opcode::equal: COMBINE(indicator(a == b))
        case Opcode::sub: COMBINE(a - b)
        case Opcode::div: COMBINE(a / b)
        case Opcode::maximum: COMBINE(maximum(a, b))
        case Opcode::minimum: COMBINE(minimum(a, b))
        case Opcode::less: COMBINE(indicator(a < b))
        case Opcode::subSwapped: COMBINE(b - a)
        case Opcode::divSwapped: COMBINE(b / a)
        case Opcode::maximumSwapped: COMBINE(maximum(b, a))
        case Opcode::minimumSwapped: COMBINE(minimum(b, a))
        case Opcode::lessSwapped: COMBINE(indicator(b < a))
        // clang-format on
        case Opcode::store: {
          float* to = operands[instruction.first].at(position);
          EACH store(to + i * lanes, x[i]);
          break;
        }
        case Opcode::select: {
          const Operand &yes = operands[instruction.first], &no = operands[instruction.second];
          const float *a = yes.at(position), *b = no.at(position);
          const Index aStep = yes.scalar ? 0 : lanes, bStep = no.scalar ? 0 : lanes;
          EACH {
            const Vector ifSo = load(a + i * aStep), ifNot = load(b + i * bStep);
            x[i] = x[i] != 0 ? ifSo : ifNot;
          }
          break;
        }
        default: {
          Chunk spilled;
          EACH spilled[i] = x[i];
          applyLong(instruction, spilled, first + position);
          EACH x[i] = spilled[i];
        }
      }
    }
  }
}

void mapRange(const Operation& map, const Context& context, Index begin, Index end) {
  const Index views = map.views.size(), temporaries = static_cast<Index>(map.settings[0]);
  const Index tableSize = (views + temporaries) * sizeof(Operand) / sizeof(float);
  float* const staging = scratch(Scope::task, views * stagingSize + temporaries * chunk + tableSize);
  float* const temporary = staging + views * stagingSize;
  Operand* const operands = reinterpret_cast<Operand*>(temporary + temporaries * chunk);
  for (Index i = 0; i < temporaries; i++) operands[views + i] = {temporary + i * chunk, 0, false};

  bool direct = true;
  for (Index i = 0; i < views; i++) {
    const View& view = map.views[i];
    const bool scalar = i >= map.written && view.rank() == 1 && (view.axes[0].stride == 0 || view.size == 1);
    operands[i] = {staging + i * stagingSize, scalar ? 0 : -1, scalar};
    if (scalar) store(operands[i].data, splat(*context[view]));
    direct &= scalar || view.dense;
  }

  for (Index first = begin, count; first < end; first += count) {
    // A last, partial chunk is a tile of its own, with every view copied.
    const Index whole = (end - first) / chunk * chunk;
    count = whole == 0 ? end - first : direct ? whole : std::min(whole, tile);
    for (Index i = 0; i < views; i++) {
      const View& view = map.views[i];
      if (operands[i].scalar) continue;
      const bool inPlace = view.dense && whole > 0;
      operands[i].data = inPlace ? context[view] + first : staging + i * stagingSize;
      if (!inPlace && i >= map.written) copyIn(view, context[view], first, count, operands[i].data);
    }
    evaluate(map.code, operands, first, count);
    for (Index i = 0; i < map.written; i++) {
      const View& view = map.views[i];
      if (!view.dense || whole == 0) copyOut(view, context[view], first, count, operands[i].data);
    }
  }
}

}  // namespace

void map(const Operation& operation, const Context& context) {
  const Index size = operation.views[0].size;
  const double cycles = 16.0 * (operation.code.size() + operation.views.size());
  context.team.forRanges(ceilDivide(size, chunk), cycles, [&](Index begin, Index end) {
    mapRange(operation, context, begin * chunk, std::min(end * chunk, size));
  });
}

}  // namespace quantab::QUANTAB_SET
