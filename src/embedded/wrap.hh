#ifndef XPC_EMBEDDED_WRAP_HH
#define XPC_EMBEDDED_WRAP_HH

/** Begins the definition of a function that SConstruct links in the place of
 * one of Unicorn's, which is then `real_NAME`. Those are Unicorn's private
 * interface, so its version is pinned. */
#define WRAP(name, Result, ...)                                          \
    extern "C" Result real_##name(__VA_ARGS__) __asm__("__real_" #name); \
    extern "C" Result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    Result wrap_##name(__VA_ARGS__)

#endif // XPC_EMBEDDED_WRAP_HH
