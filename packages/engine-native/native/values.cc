#include "values.h"

#include <algorithm>
#include <cstring>

namespace quantab {
namespace {

// Tells our handles from those of any other add-on.
constexpr napi_type_tag handleTag = {0x7175616e74616221, 0x9d3f5c27b1e84a60};

void release(napi_env env, Handle& handle) {
  std::int64_t total;
  if (handle.object) napi_adjust_external_memory(env, -handle.bytes, &total);
  handle.object.reset();
}

template <class Item>
std::vector<Item> copyOf(napi_env env, napi_value value, napi_typedarray_type wanted) {
  napi_typedarray_type type;
  std::size_t length;
  void* data;
  check(napi_get_typedarray_info(env, value, &type, &length, &data, nullptr, nullptr));
  check(type == wanted ? napi_ok : napi_invalid_arg);
  return {static_cast<Item*>(data), static_cast<Item*>(data) + length};
}

}  // namespace

Index Values::whole(napi_value value) const {
  std::int64_t number;
  check(napi_get_value_int64(env, value, &number));
  return number;
}

bool Values::flag(napi_value value) const {
  bool flag;
  check(napi_get_value_bool(env, value, &flag));
  return flag;
}

std::string Values::text(napi_value value) const {
  char letters[64];
  check(napi_get_value_string_utf8(env, value, letters, sizeof letters, nullptr));
  return letters;
}

std::vector<napi_value> Values::list(napi_value value) const {
  std::uint32_t length;
  check(napi_get_array_length(env, value, &length));
  std::vector<napi_value> items(length);
  for (std::uint32_t i = 0; i < length; i++) check(napi_get_element(env, value, i, &items[i]));
  return items;
}

std::vector<double> Values::doubles(napi_value value) const {
  return copyOf<double>(env, value, napi_float64_array);
}

std::vector<std::uint8_t> Values::bytes(napi_value value) const {
  return copyOf<std::uint8_t>(env, value, napi_uint8_array);
}

std::shared_ptr<Buffer> Values::buffer(napi_value value) const {
  napi_valuetype kind;
  check(napi_typeof(env, value, &kind));
  if (kind == napi_null) return nullptr;
  if (kind == napi_external) return object<Buffer>(value, Handle::Type::buffer);
  napi_typedarray_type type;
  std::size_t length;
  void* data;
  check(napi_get_typedarray_info(env, value, &type, &length, &data, nullptr, nullptr));
  check(type == napi_float32_array || type == napi_int32_array ? napi_ok : napi_invalid_arg);
  auto copy = std::make_shared<Buffer>(length);
  if (length > 0) std::memcpy(copy->data, data, length * sizeof(float));
  return copy;
}

Handle& Values::handle(napi_value value) const {
  void* data;
  bool ours;
  check(napi_get_value_external(env, value, &data));
  check(napi_check_object_type_tag(env, value, &handleTag, &ours));
  check(ours ? napi_ok : napi_invalid_arg);
  return *static_cast<Handle*>(data);
}

void Values::free(napi_value value) const { release(env, handle(value)); }

napi_value Values::from(Handle handle) const {
  auto owned = std::make_unique<Handle>(std::move(handle));
  const auto finalize = [](napi_env env, void* data, void*) {
    release(env, *std::unique_ptr<Handle>(static_cast<Handle*>(data)));
  };
  napi_value value;
  std::int64_t total;
  check(napi_create_external(env, owned.get(), finalize, nullptr, &value));
  napi_adjust_external_memory(env, owned.release()->bytes, &total);
  check(napi_type_tag_object(env, value, &handleTag));
  return value;
}

napi_value Values::from(bool flag) const {
  napi_value value;
  check(napi_get_boolean(env, flag, &value));
  return value;
}

napi_value Values::from(double number) const {
  napi_value value;
  check(napi_create_double(env, number, &value));
  return value;
}

napi_value Values::from(const std::string& text) const {
  napi_value value;
  check(napi_create_string_utf8(env, text.data(), text.size(), &value));
  return value;
}

napi_value Values::from(const std::shared_ptr<Buffer>& buffer) const {
  napi_value value;
  void* data;
  check(napi_create_arraybuffer(env, buffer->size * sizeof(float), &data, &value));
  if (buffer->size > 0) std::memcpy(data, buffer->data, buffer->size * sizeof(float));
  return value;
}

napi_value Values::from(std::exception_ptr failure) const {
  std::string message;
  auto create = napi_create_error;
  try {
    std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    message = "The native engine ran out of memory. Use a smaller batch or model.";
  } catch (const std::out_of_range& error) {
    message = error.what();
    create = napi_create_range_error;
  } catch (const std::exception& error) {
    message = error.what();
  }
  // These fail only when the thread is ending, and then nobody reads the error.
  napi_value text = nullptr, error = nullptr;
  napi_create_string_utf8(env, message.data(), message.size(), &text);
  create(env, nullptr, text, &error);
  return error;
}

}  // namespace quantab
