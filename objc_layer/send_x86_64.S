// objc_msgSend and its relatives for x86-64. Each looks the method up with the argument registers
// saved, and then jumps to it, so that it gets the caller's arguments and returns to the caller.

.macro FUNCTION name
  .globl \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

// Leaves the result of function(first, second) in r11. rax counts a variadic call's vectors.
.macro LOOK_UP function, first, second
  push %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, rax
    push %\register
  .endr
  sub $128, %rsp
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, 16 * \n(%rsp)
  .endr
  mov \first, %rdi
  mov \second, %rsi
  call \function@PLT
  mov %rax, %r11
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \n(%rsp), %xmm\n
  .endr
  add $128, %rsp
  .irp register, rax, rax, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
  .endr
  pop %rbp
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
.endm

// Jumps to the method if the class's dispatch table has it, using only r10 and r11. That table is a
// sparse array, in which a selector's two halves give a bucket of 32 and a place in it.
.set CLASS_TABLE, 64
.set TABLE_CAPACITY, 40
.macro TRY_DISPATCH_TABLE receiver, selector
  mov (\receiver), %r10
  mov %r10, %r11
  sub dispatch_objects(%rip), %r11  // IsDispatchObject(), as dispatch_objects.h has it.
  cmp dispatch_objects + 8(%rip), %r11
  jb 2f
  mov CLASS_TABLE(%r10), %r10
  mov (\selector), %r11d
  shl $5, %r11d
  add 4(\selector), %r11d
  cmp TABLE_CAPACITY(%r10), %r11
  jae 2f
  shr $5, %r11d
  mov (%r10), %r10
  mov (%r10, %r11, 8), %r10
  mov 4(\selector), %r11d
  mov (%r10, %r11, 8), %r11
  test %r11, %r11
  jz 2f
  jmp *%r11
2:
.endm

// Goes on after itself if the receiver is nil.
.macro SEND receiver, selector
  test \receiver, \receiver
  jz 1f
  TRY_DISPATCH_TABLE \receiver, \selector
  LOOK_UP objc_msg_lookup, \receiver, \selector
  jmp *%r11
1:
.endm

.macro SEND_SUPER target, selector
  LOOK_UP objc_msg_lookup_super, \target, \selector
  mov (\target), \target
  jmp *%r11
.endm

.macro FORWARD receiver, selector
  LOOK_UP UntypedSelector, \receiver, \selector
  mov %r11, \selector
  LOOK_UP ForwarderOf, \receiver, \selector
  jmp *%r11
.endm

.text

FUNCTION objc_msgSend
  SEND %rdi, %rsi
  xor %eax, %eax
  xor %edx, %edx
  xorps %xmm0, %xmm0
  xorps %xmm1, %xmm1
  ret
END objc_msgSend

// For a long double.
FUNCTION objc_msgSend_fpret
  SEND %rdi, %rsi
  fldz
  ret
END objc_msgSend_fpret

// For a result in memory, whose address comes before the receiver.
FUNCTION objc_msgSend_stret
  SEND %rsi, %rdx
  mov %rdi, %rax
  ret
END objc_msgSend_stret

FUNCTION objc_msgSendSuper
  SEND_SUPER %rdi, %rsi
END objc_msgSendSuper

FUNCTION objc_msgSendSuper_stret
  SEND_SUPER %rsi, %rdx
END objc_msgSendSuper_stret

FUNCTION _objc_msgForward
  FORWARD %rdi, %rsi
END _objc_msgForward

FUNCTION _objc_msgForward_stret
  FORWARD %rsi, %rdx
END _objc_msgForward_stret

FUNCTION RedirectMessage
  LOOK_UP ForwardingTarget, %rdi, %rsi
  mov %r11, %rdi
  jmp objc_msgSend
END RedirectMessage

FUNCTION RedirectMessage_stret
  LOOK_UP ForwardingTarget, %rsi, %rdx
  mov %r11, %rsi
  jmp objc_msgSend_stret
END RedirectMessage_stret

// A Trampoline, as trampolines.cc has it.
.macro TRAMPOLINE name, receiver, selector
  .globl \name
  .p2align 3
\name:
  mov \receiver, \selector
  mov 1f(%rip), \receiver
  mov (\receiver), \receiver
  jmp *16(\receiver)
  .org \name + 24
1:
  .quad 0
.endm

TRAMPOLINE block_trampoline, %rdi, %rsi
TRAMPOLINE block_trampoline_stret, %rsi, %rdx

.section .note.GNU-stack, "", @progbits
