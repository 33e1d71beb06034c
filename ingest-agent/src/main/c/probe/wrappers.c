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

COLD static mpi_function bind_next(const struct function *function, struct binding *binding,
                                   enum entry entry) {
  mpi_function next = find_next(function->profiling_name + (entry == PLAIN_ENTRY));
  if (!next) return unsupported;
  if (is_settled(next)) PUBLISH(binding->next[entry], next);
  return next;
}

INLINE int run(const struct function *function, struct binding *binding, enum entry entry,
               word *arguments, struct origin origin, handler *handle, bool sees_all) {
  struct call call = {function, binding, OBSERVE(binding->next[entry]), arguments, origin};
  if (unlikely(!call.next)) call.next = bind_next(function, binding, entry);
  return sees_all ? handle(&call) : record(&call, handle);
}

__attribute__((noipa)) static int run_shared(const struct function *function,
                                             struct binding *binding, enum entry entry,
                                             word *arguments, struct origin origin, handler *handle,
                                             bool sees_all) {
  return run(function, binding, entry, arguments, origin, handle, sees_all);
}

// `flatten` has the compiler inline the handler and fold the function's description into it.
#define EXPORT(symbol, entry, name, arity, runner, handle, sees_all)                              \
  __attribute__((visibility("default"), flatten)) int symbol(EACH_##arity(PARAMETER)) {           \
    word arguments[arity + !arity] = {EACH_##arity(VALUE)};                                       \
    struct origin origin = {(word)__builtin_return_address(0), __builtin_dwarf_cfa()};            \
    return runner(&name##_function, &name##_binding, entry, arguments, origin, handle, sees_all); \
  }

#define WRAP(runner, sees_all, name, count, handle, ...)                                       \
  _Static_assert(__COUNTER__ < CALL_ROWS, "the file has a row for every function");            \
  static const struct function name##_function = {"PMPI_" #name, .arity = count, __VA_ARGS__}; \
  static struct binding name##_binding;                                                        \
  EXPORT(MPI_##name, PLAIN_ENTRY, name, count, runner, handle, sees_all)                       \
  EXPORT(PMPI_##name, PROFILING_ENTRY, name, count, runner, handle, sees_all)

#define CALL(...) WRAP(run_shared, false, __VA_ARGS__)
#define FAST(...) WRAP(run, false, __VA_ARGS__)
#define HOOK(...) WRAP(run_shared, true, __VA_ARGS__)
#define PAIR(name, ...) CALL(name, __VA_ARGS__) CALL(name##_c, __VA_ARGS__, .large = true)
#define FAST_PAIR(name, ...) FAST(name, __VA_ARGS__) CALL(name##_c, __VA_ARGS__, .large = true)

#include "probe/calls.def"
