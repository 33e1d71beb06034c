// FNV-1a, for ids that separate processes must derive alike.
#ifndef LAGGARD_HASH_H
#define LAGGARD_HASH_H

#include <stdint.h>
#include <string.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
  return hash;
}

static inline uint64_t hash_number(uint64_t hash, uint64_t number) {
  return hash_bytes(hash, &number, sizeof number);
}

// NULL counts as the empty text.
static inline uint64_t hash_text(uint64_t hash, const char *text) {
  return text ? hash_bytes(hash, text, strlen(text) + 1) : hash_bytes(hash, "", 1);
}

#endif
