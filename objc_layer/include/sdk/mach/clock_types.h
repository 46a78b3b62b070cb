// libdispatch's headers include this one when they believe themselves on macOS, and then define
// NSEC_PER_SEC and its kin themselves. They have just chosen to give some functions symbols that
// Linux's library lacks.
#undef DISPATCH_ALIAS_V2
#define DISPATCH_ALIAS_V2(symbol)
