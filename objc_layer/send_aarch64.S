// objc_msgSend and objc_msgSendSuper for arm64. Each looks the method up with the argument registers
// saved, and then jumps to it, so that it gets the caller's arguments and returns to the caller.

.macro FUNCTION name
  .globl \name
  .type \name, %function
  .p2align 4
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

// x8 has the address of a result in memory.
.macro EACH_ARGUMENT pair, single
  \pair x0, x1, [sp, #16]
  \pair x2, x3, [sp, #32]
  \pair x4, x5, [sp, #48]
  \pair x6, x7, [sp, #64]
  \single x8, [sp, #80]
  \pair q0, q1, [sp, #96]
  \pair q2, q3, [sp, #128]
  \pair q4, q5, [sp, #160]
  \pair q6, q7, [sp, #192]
.endm

// Leaves the result of function(x0, x1) in x16.
.macro LOOK_UP function
  stp x29, x30, [sp, #-224]!
  .cfi_def_cfa_offset 224
  .cfi_offset x29, -224
  .cfi_offset x30, -216
  mov x29, sp
  EACH_ARGUMENT stp, str
  bl \function
  mov x16, x0
  EACH_ARGUMENT ldp, ldr
  ldp x29, x30, [sp], #224
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
.endm

.text

FUNCTION objc_msgSend
  cbz x0, 1f
  LOOK_UP objc_msg_lookup
  br x16
1:
  mov x1, #0
  .irp n, 0, 1, 2, 3
    movi d\n, #0
  .endr
  ret
END objc_msgSend

// Clang calls it for a result in memory, though arm64 needs no other function for that.
.globl objc_msgSend_stret
.set objc_msgSend_stret, objc_msgSend

FUNCTION objc_msgSendSuper
  LOOK_UP objc_msg_lookup_super
  ldr x0, [x0]
  br x16
END objc_msgSendSuper

FUNCTION _objc_msgForward
  LOOK_UP UntypedSelector
  mov x1, x16
  LOOK_UP ForwarderOf
  br x16
END _objc_msgForward

FUNCTION RedirectMessage
  LOOK_UP ForwardingTarget
  mov x0, x16
  b objc_msgSend
END RedirectMessage

// A Trampoline, as trampolines.cc has it.
.globl block_trampoline
.p2align 3
block_trampoline:
  mov x1, x0
  ldr x0, 1f
  ldr x0, [x0]
  ldr x16, [x0, #16]
  br x16
  .org block_trampoline + 24
1:
  .quad 0

.globl RedirectMessage_stret, block_trampoline_stret
.set RedirectMessage_stret, RedirectMessage
.set block_trampoline_stret, block_trampoline

.section .note.GNU-stack, "", %progbits
