// JavaScript values to C++ and back, through Node-API. A value of the wrong type throws.
#pragma once

#include <node_api.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "buffer.h"

namespace quantab {

inline void check(napi_status status) {
  if (status != napi_ok) throw std::invalid_argument("The native engine was called with a wrong argument.");
}

// What a JavaScript handle owns, until it is freed or collected.
struct Handle {
  enum class Type { buffer, executable, pool, run, booster };

  Type type;
  std::shared_ptr<void> object;
  Index bytes;  // Reported to the collector, which cannot see them.
};

class Values {
 public:
  explicit Values(napi_env env) : env(env) {}

  const napi_env env;

  Index whole(napi_value value) const;
  bool flag(napi_value value) const;
  std::string text(napi_value value) const;
  std::vector<napi_value> list(napi_value value) const;
  std::vector<double> doubles(napi_value value) const;
  std::vector<std::uint8_t> bytes(napi_value value) const;
  // A handle's buffer, a copy of a Float32Array or an Int32Array, or nothing for null.
  std::shared_ptr<Buffer> buffer(napi_value value) const;

  template <class Object>
  std::shared_ptr<Object> object(napi_value value, Handle::Type type) const {
    const Handle& found = handle(value);
    check(found.type == type ? napi_ok : napi_invalid_arg);
    if (!found.object) {
      throw std::invalid_argument("The native engine was given something that is already released.");
    }
    return std::static_pointer_cast<Object>(found.object);
  }
  void free(napi_value handle) const;

  napi_value from(Handle handle) const;
  napi_value from(bool flag) const;
  napi_value from(double number) const;
  napi_value from(const std::string& text) const;
  napi_value from(const std::shared_ptr<Buffer>& buffer) const;  // An ArrayBuffer with a copy.
  napi_value from(std::exception_ptr failure) const;             // An Error.

  template <class Item>
  napi_value from(const std::vector<Item>& items) const {
    napi_value array;
    check(napi_create_array_with_length(env, items.size(), &array));
    for (std::size_t i = 0; i < items.size(); i++) check(napi_set_element(env, array, i, from(items[i])));
    return array;
  }

 private:
  Handle& handle(napi_value value) const;
};

}  // namespace quantab
