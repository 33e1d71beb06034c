#include "common/facts.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_VALUE = 1023 };

void add_fact(struct facts *facts, const char *key, const char *value) {
  if (!value || !*value) return;
  size_t size = strlen(key) + 1 + strnlen(value, LONGEST_VALUE) + 1;
  if (facts->used + size >= facts->capacity) return;
  snprintf(facts->text + facts->used, size, "%s=%s", key, value);
  facts->used += size;
}
