// A module with a little of everything. Between backticks stand alternatives that must all hash differently, after a
// letter for their kind: code, flags, attributes or metadata.
#pragma once

namespace pipediff {

constexpr const char* module_with_choices = R"ir(
target triple = "`c:x86_64|aarch64`-unknown-linux-gnu"
target datalayout = "`c:e|E`"
module asm "`c:|nop`"

%pair = type { i32, `c:i64|i32|double|[2 x i32]|<2 x i32>|{ i64 }|<{ i64 }>|ptr|ptr addrspace(1)` }
%wide = type { [100 x i64], [100 x i64], [100 x i64], [100 x i64], `c:i8|i16` }
%passed = type { `a:i8|i64` }
$group = comdat `c:any|largest|nodeduplicate`
$other = comdat any

@linked = `c:|internal|private|weak|weak_odr|linkonce|linkonce_odr|common|available_externally` global i32 0
@seen = `c:|hidden|protected|dso_local|dllexport|thread_local|thread_local(initialexec)` global i32 0
@merged = `a:|unnamed_addr|local_unnamed_addr` `c:global|constant` i32 `c:0|1|-1|undef|poison`
@placed = `c:|addrspace(1)|externally_initialized` global i32 0 `c:|,section "a"|,section "b"|,partition "a"`
@sized = global i32 0 `c:|,align 4|,align 8|,code_model "small"|,code_model "large"|,no_sanitize_address`
@grouped = global i32 0 `c:|,comdat($other)`, !type !{i64 `m:0|8`, !"class"} `a:|"bss-section"="a"`
@member = global i32 0, comdat($group)
@defined = `c:global i32 0|external global i32|extern_weak global i32|external global i64`
@real = global double `c:0.0|-0.0|1.0|0x3FF0000000000001|0x7FF8000000000000|0x7FF8000000000001`
@huge = global i128 `c:1|18446744073709551617`
@lanes = global <2 x i8> `c:zeroinitializer|splat (i8 1)|<i8 1, i8 2>|<i8 1, i8 poison>|<i8 1, i8 undef>|poison`
@long = global [600 x i32] [REPEATED i32 `c:0|1`]
@pointers = global [600 x i64] [ADDRESSES i64 `c:0|1`]
@offset = global ptr getelementptr `f:|inbounds|nuw` `c:|inrange(0, 8)|inrange(0, 4)` (`c:i8|i32`, ptr @seen, i64 `c:4|8`)
@distance = global i64 `c:sub|add|xor` (i64 ptrtoint (ptr @seen to i64), i64 ptrtoint (ptr @`c:linked|real` to i64))
@target = global ptr `c:@callee|no_cfi @callee|dso_local_equivalent @callee|blockaddress(@jump, %a)|blockaddress(@jump, %b)`
@nickname = alias `c:i32|i64`, ptr @`c:real|huge`
@chosen = ifunc void (), ptr @`c:jump|memory`
@first = private unnamed_addr constant [3 x i8] c"`c:ab\00|ac\00|ab\01`", align `c:1|2`
@second = private unnamed_addr constant [2 x ptr] [ptr @first, ptr `c:null|@first|@seen`]
@third = private unnamed_addr constant i32 3
@ring = private unnamed_addr constant { ptr, i8 } { ptr @ring, i8 `c:1|2` }

declare `c:|fastcc|coldcc` `a:|noundef|zeroext` i32 @callee(ptr `a:|nonnull|captures(none)`, i32 `c:|, ...|, i8`)
declare i32 @personality(...)

define i32 @arithmetic(i32 `a:|noundef|range(i32 0, 5)|range(i32 0, 6)` %x, i32 `a:|noundef` %y, float %r, <2 x i32> %v)
    `a:|cold|nounwind|memory(read)|memory(argmem: read)|uwtable|uwtable(sync)|"key"|"key"="1"|"key"="2"`
    `c:|section "hot"|align 16|gc "shadow-stack"|prefix i32 1|prefix i32 2|prologue i32 1`
    !prof !{!"function_entry_count", i64 `m:1|2`} {
  %sum = `c:add|sub|mul|shl` `f:|nsw|nuw|nuw nsw` i32 `c:%x, %y|%y, %x|%x, %x|%x, 0|%x, 1|%x, poison|%x, undef`
  %part = `c:udiv|sdiv|lshr|ashr` `f:|exact` i32 %sum, 3
  %bits = or `f:|disjoint` i32 `c:%sum|%part|%x`, 1
  %less = icmp `f:|samesign` `c:eq|ne|ult|slt|ule|sgt` i32 %bits, %y
  %short = trunc `f:|nuw|nsw` i32 %bits to `c:i8|i16`
  %long = zext `f:|nneg` i32 %bits to `c:i64|i65`
  %cast = `c:sitofp|uitofp|bitcast` i32 %x to float
  %real = `c:fadd|fmul` `f:|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc` float %r, `c:0.0|-0.0|%cast`
  %minus = fneg `f:|nsz` float %real
  %near = fcmp `f:|nnan` `c:oeq|ueq|false|true|ord` float %minus, %r
  %either = select `f:|nsz` i1 %near, `c:float %r, float %real|float %real, float %r` `m:|, !unpredictable !{}`
  %mixed = shufflevector <2 x i32> %v, <2 x i32> %v, `c:<2 x i32> <i32 0, i32 1>|<2 x i32> <i32 1, i32 0>|<2 x i32> <i32 0, i32 poison>|<2 x i32> zeroinitializer|<4 x i32> zeroinitializer`
  %lane = extractelement <2 x i32> %v, `c:i32 0|i32 1|i64 0`
  %both = insertvalue { i32, i32 } poison, i32 %lane, `c:0|1`
  %one = extractvalue { i32, i32 } %both, `c:0|1`
  ret i32 `c:%one|%bits|0`
}

define void @memory(ptr `a:|noalias|align 8|dereferenceable(4)|dereferenceable(8)` %p, ptr byval(%passed) %q) {
  %slot = alloca `c:%pair|[3 x %pair]|%pair, i32 2`, align `c:8|16` `c:|, addrspace(5)`
  %field = getelementptr `f:|inbounds|nusw|nuw|inbounds nuw` %pair, ptr %p, i64 0, i32 `c:0|1`
  %far = getelementptr %wide, ptr `c:%p|%q|@second|@third|@ring`, i64 1
  %plain = load `c:|volatile` `c:i32|float|i64`, ptr %field, align `c:4|8`, !tbaa !`m:1|2|3`
  %known = load i32, ptr %far, align 4 `m:|, !range !{i32 0, i32 2}|, !range !{i32 0, i32 3}|, !noundef !{}|, !invariant.load !{}|, !ours !{}`
  %shared = load atomic i32, ptr %p `c:|syncscope("singlethread")|syncscope("agent")` `c:monotonic|acquire|seq_cst`, align 4
  call void @llvm.experimental.noalias.scope.decl(metadata !{!11})
  store `c:|volatile` i32 %known, ptr %p, align `c:4|8`, !alias.scope !{!11}, !noalias !{!12}
  store atomic i32 %shared, ptr %q `c:unordered|release`, align 4, !alias.scope !{!`m:11|12|13`}
  %old = atomicrmw `c:|volatile` `c:add|sub|xchg|umax` ptr %p, i32 1 `c:monotonic|acq_rel`, align `c:4|8`
  %swap = cmpxchg `c:|weak|volatile` ptr %p, i32 0, i32 1 `c:acquire|seq_cst` `c:monotonic|acquire`, align `c:4|8`
  fence `c:|syncscope("singlethread")` `c:acquire|release`
  %next = va_arg ptr %p, `c:i32|i64`
  ret void
}

define void @calls(ptr %p, float %r) personality ptr @`c:personality|callee` {
entry:
  %a = `c:|tail|notail` call `c:|fastcc` `a:|noundef` i32 `c:@callee|@personality|%p`(ptr `a:|noundef` %p, i32 `a:|noundef` 1) `a:|cold|nounwind`
  %b = call `c:i32 (ptr, ...)|i32 (...)|i32` %p(ptr %p) `c:|["deopt"()]|["deopt"(i32 1)]|["deopt"(i32 2)]|["other"()]`
  %c = call `f:|nnan` float @llvm.`c:sqrt|fabs`.f32(float %r) `m:|, !fpmath !{float 2.5}`
  %d = call i64 @llvm.read_register.i64(metadata !{!"`c:sp|fp`"})
  call void asm `c:|sideeffect|alignstack|inteldialect|unwind` "`c:nop|ud2`", "`c:|~{memory}`"()
  invoke void %p() to `c:label %done unwind label %pad|label %entry2 unwind label %pad`
entry2:
  br label %done
pad:
  %caught = landingpad { ptr, i32 } `c:cleanup|catch ptr null|cleanup catch ptr null|catch ptr @seen|filter [0 x ptr] zeroinitializer`
  resume { ptr, i32 } %caught
done:
  `c:ret void|unreachable`
}

define void @funclets(ptr %p) personality ptr @personality {
  invoke void %p() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind `c:to caller|label %cleanup`
handler:
  %catch = catchpad within %switch [i32 `c:0|64`]
  catchret from %catch to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

define ptr @jump(i32 %n, i1 %flag, ptr %p) {
entry:
  br i1 %flag, `c:label %a, label %b|label %b, label %a` `m:|, !prof !{!"branch_weights", i32 1, i32 9}|, !prof !{!"branch_weights", i32 9, i32 1}`
a:
  switch i32 %n, label %`c:b|done` [i32 `c:1|2`, label %`c:b|done` i32 7, label %loop]
b:
  indirectbr ptr %p, [label %a `c:|, label %done`]
loop:
  %i = phi i32 `c:[0, %a], [%step, %loop]|[1, %a], [%step, %loop]|[0, %loop], [%step, %a]|[0, %a], [%i, %loop]`
  %step = add i32 %i, 1
  br i1 %flag, label %loop, label %done `m:|, !llvm.loop !20|, !llvm.loop !21|, !llvm.loop !22`
done:
  ret ptr null
}

!llvm.module.flags = !{!30}
!llvm.linker.options = !{!31}
!1 = !{!4, !4, i64 0}
!2 = !{!4, !4, i64 4}
!3 = !{!5, !5, i64 0}
!4 = !{!"int", !6, i64 0}
!5 = !{!"long", !6, i64 0}
!6 = !{!"root"}
!10 = distinct !{!10, !"domain"}
!11 = distinct !{!11, !10, !"scope"}
!12 = distinct !{!12, !10, !"scope"}
!13 = distinct !{!13, !10, !"scope"}
!20 = distinct !{!20, !{!"llvm.loop.mustprogress"}}
!21 = distinct !{!21, !{!"llvm.loop.unroll.count", i32 2}}
!22 = distinct !{!22, !{!"llvm.loop.unroll.count", i32 4}}
!30 = !{i32 8, !"PIC Level", i32 `m:1|2`}
!31 = !{!"-l`m:a|b`"}
)ir";

}  // namespace pipediff
