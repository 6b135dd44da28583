// Fused elementwise work. An expression is code for a machine with one accumulator, which is a chunk of
// vectors and lives in half the registers: most instructions cost one load for each vector, and no store.
// A view is used where it lies, or as one repeated number, for as long as its last axis runs on. Where that
// is less than a chunk, it is copied through the first-level cache.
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
  bool scalar;    // If so, `data` holds one number.

  float* at(Index position) const { return data + (position & follows); }
};

// A place in a view, which moves through it in row-major order.
class Cursor {
 public:
  Cursor(const View& view, float* data, Index first)
      : view(&view),
        data(data),
        columns(view.dense ? Axis{view.size, 1} : view.columns()),
        rows(view.dense || view.rank() == 1 ? Axis{1, 0} : view.rows()),
        column(first % columns.length),
        row(first / columns.length % rows.length),
        matrix(first / columns.length / rows.length),
        line(data + view.matrixAt(matrix) + row * rows.stride) {}

  float* at() const { return line + column * columns.stride; }
  Index stride() const { return columns.stride; }
  // What is left of the last axis.
  Index run() const { return columns.length - column; }
  // Whether there are stretches of whole chunks that need no copy.
  bool isLong() const {
    return columns.stride <= 1 && (columns.length >= 2 * chunk || columns.length == chunk);
  }

  // By at most `run()`.
  INLINE void advance(Index count) {
    if ((column += count) < columns.length) return;
    column = 0;
    if (++row < rows.length) {
      line += rows.stride;
    } else {
      row = 0;
      line = data + view->matrixAt(++matrix);
    }
  }

  // Calls `visit(data, position, length)` for each run in the next `count` elements, and moves past them.
  template <class Visit>
  INLINE void forRuns(Index count, const Visit& visit) {
    Cursor own = *this;  // A copy can stay in registers.
    for (Index done = 0, length; done < count; done += length) {
      length = std::min(own.run(), count - done);
      visit(own.at(), done, length);
      own.advance(length);
    }
    *this = own;
  }

 private:
  const View* view;
  float* data;
  Axis columns, rows;
  Index column, row, matrix;
  float* line;
};

void copyIn(Cursor& cursor, Index count, float* to) {
  const Index stride = cursor.stride();
  if (stride == 0) {
    cursor.forRuns(count, [=](const float* from, Index position, Index length) {
      const Vector value = splat(*from);
      for (Index i = 0; i < length; i += lanes) store(to + position + i, value);
    });
  } else if (stride == 1) {
    cursor.forRuns(count, [=](const float* from, Index position, Index length) {
      for (Index i = 0; i < length; i += lanes) store(to + position + i, load(from + i, length - i));
    });
  } else {
    cursor.forRuns(count, [=](const float* from, Index position, Index length) {
      for (Index i = 0; i < length; i++) to[position + i] = from[i * stride];
    });
  }
}

void copyOut(Cursor& cursor, Index count, const float* from) {
  const Index stride = cursor.stride();
  cursor.forRuns(count, [=](float* to, Index position, Index length) {
    if (stride == 1) {
      for (Index i = 0; i < length; i += lanes) store(to + i, load(from + position + i), length - i);
    } else {
      for (Index i = 0; i < length; i++) to[i * stride] = from[position + i];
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
      return apply([](Vector value) { return flushed(exp(value)); });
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
      const Vector b = splat(*from);                                        \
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
        case Opcode::square: EACH x[i] = flushed(x[i] * x[i]); break;
        case Opcode::load: COMBINE(b)
        case Opcode::add: COMBINE(a + b)
        case Opcode::mul: COMBINE(flushed(a * b))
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
          const auto choose = [&x](auto ifSo, auto ifNot) __attribute__((always_inline)) {
            EACH {
              const Vector first = ifSo(i), second = ifNot(i);
              x[i] = x[i] != 0 ? first : second;
            }
          };
          const auto each = [](const float* from) { return [=](Index i) { return load(from + i * lanes); }; };
          const auto same = [](const float* from) { return [value = splat(*from)](Index) { return value; }; };
          if (yes.scalar) {
            no.scalar ? choose(same(a), same(b)) : choose(same(a), each(b));
          } else {
            no.scalar ? choose(each(a), same(b)) : choose(each(a), each(b));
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

// A view that differs along the map.
struct Stream {
  Cursor cursor;
  Operand* operand;
  float* staging;
  bool written, isLong, staged;
};

void mapRange(const Operation& map, const Context& context, Index begin, Index end) {
  const Index views = map.views.size(), temporaries = static_cast<Index>(map.settings[0]);
  const Index tableSize = ((views + temporaries) * sizeof(Operand) + views * sizeof(Stream)) / sizeof(float);
  float* const staging = scratch(Scope::task, views * stagingSize + temporaries * chunk + tableSize);
  float* const temporary = staging + views * stagingSize;
  Operand* const operands = reinterpret_cast<Operand*>(temporary + temporaries * chunk);
  for (Index i = 0; i < temporaries; i++) operands[views + i] = {temporary + i * chunk, 0, false};

  Stream *const streams = reinterpret_cast<Stream*>(operands + views + temporaries), *lastStream = streams;
  Index most = end - begin;
  for (Index i = 0; i < views; i++) {
    const View& view = map.views[i];
    const bool written = i < map.written;
    if (!written && view.rank() == 1 && (view.axes[0].stride == 0 || view.size == 1)) {
      operands[i] = {context[view], 0, true};
      continue;
    }
    const Cursor cursor(view, context[view], begin);
    const bool isLong = cursor.isLong() && !(written && cursor.stride() == 0);
    *lastStream++ = {cursor, operands + i, staging + i * stagingSize, written, isLong, false};
    if (!isLong) most = std::min(most, tile);
  }

  for (Index first = begin, count; first < end; first += count) {
    count = std::min(most, end - first);
    for (const Stream* stream = streams; stream < lastStream; stream++) {
      if (stream->isLong) count = std::min(count, std::max(stream->cursor.run(), chunk));
    }
    // A last, partial chunk goes by itself, with every view copied.
    if (count > chunk) count -= count % chunk;
    for (Stream* stream = streams; stream < lastStream; stream++) {
      Cursor& cursor = stream->cursor;
      stream->staged = !stream->isLong || cursor.run() < count || count < chunk;
      if (stream->staged) {
        *stream->operand = {stream->staging, -1, false};
        if (!stream->written) copyIn(cursor, count, stream->staging);
      } else {
        *stream->operand = {cursor.at(), -cursor.stride(), cursor.stride() == 0};
        cursor.advance(count);
      }
    }
    evaluate(map.code, operands, first, count);
    for (Stream* stream = streams; stream < lastStream && stream->written; stream++) {
      if (stream->staged) copyOut(stream->cursor, count, stream->staging);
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
