// Turns each line of calls.def into the functions that the library exports.
//
// Each is exported as MPI_x and as PMPI_x, as Fortran bindings and tools that come before the probe
// call the latter. Each passes the call on under the name it came by, so later tools see it too.
#include "probe/handlers.h"
#include "probe/symbols.h"

#define EACH_0(f)
#define EACH_1(f) f(a1)
#define EACH_2(f) EACH_1(f), f(a2)
#define EACH_3(f) EACH_2(f), f(a3)
#define EACH_4(f) EACH_3(f), f(a4)
#define EACH_5(f) EACH_4(f), f(a5)
#define EACH_6(f) EACH_5(f), f(a6)
#define EACH_7(f) EACH_6(f), f(a7)
#define EACH_8(f) EACH_7(f), f(a8)
#define EACH_9(f) EACH_8(f), f(a9)
#define EACH_10(f) EACH_9(f), f(a10)
#define EACH_11(f) EACH_10(f), f(a11)
#define EACH_12(f) EACH_11(f), f(a12)
#define EACH_13(f) EACH_12(f), f(a13)
#define PARAMETER(name) word name
#define VALUE(name) name

// For a program that found a function by a weak reference or dlsym, although its MPI has none.
static int unsupported(void) { return 16; }  // an error class in every ABI

COLD static mpi_function bind_next(const struct call *call, enum entry entry) {
  mpi_function next = find_next(call->function->profiling_name + (entry == PLAIN_ENTRY));
  if (!next) return unsupported;
  PUBLISH(call->binding->next[entry], next);
  return next;
}

__attribute__((noipa)) static int run(struct call *call, enum entry entry, handler *handle,
                                      bool sees_all) {
  call->next = OBSERVE(call->binding->next[entry]);
  if (unlikely(!call->next)) call->next = bind_next(call, entry);
  return sees_all ? handle(call) : record(call, handle);
}

#define EXPORT(symbol, entry, name, arity, handle, sees_all)                   \
  __attribute__((visibility("default"))) int symbol(EACH_##arity(PARAMETER)) { \
    word arguments[arity + !arity] = {EACH_##arity(VALUE)};                    \
    struct call call = {&name##_function, &name##_binding, NULL, arguments};   \
    return run(&call, entry, handle, sees_all);                                \
  }

#define WRAP(name, count, handle, sees_all, ...)                                               \
  _Static_assert(__COUNTER__ < CALL_ROWS, "the file has a row for every function");            \
  static const struct function name##_function = {"PMPI_" #name, .arity = count, __VA_ARGS__}; \
  static struct binding name##_binding;                                                        \
  EXPORT(MPI_##name, PLAIN_ENTRY, name, count, handle, sees_all)                               \
  EXPORT(PMPI_##name, PROFILING_ENTRY, name, count, handle, sees_all)

#define HOOK(name, arity, handle, ...) WRAP(name, arity, handle, true, __VA_ARGS__)
#define CALL(name, arity, handle, ...) WRAP(name, arity, handle, false, __VA_ARGS__)
#define PAIR(name, arity, handle, ...)   \
  CALL(name, arity, handle, __VA_ARGS__) \
  CALL(name##_c, arity, handle, .large = true, __VA_ARGS__)

#include "probe/calls.def"
