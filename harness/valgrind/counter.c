/* pipediff-counter: a Valgrind tool that only counts executed instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 * It is linked with Valgrind's core, and so, unlike the rest of pipediff, it is under Valgrind's licence.
 */
#include <pub_tool_basics.h>
#include <pub_tool_options.h>
#include <pub_tool_tooliface.h>
#include <valgrind.h>

/* valgrind_count_request in model/protocol.h */
enum { count_request = VG_USERREQ_TOOL_BASE('P', 'D') };

static ULong executed;

static void add_to_count(IRSB* block, ULong instructions) {
  if (instructions == 0) return;
  IRExpr* address = mkIRExpr_HWord((HWord)&executed);
  const IRTemp before = newIRTemp(block->tyenv, Ity_I64);
  const IRTemp after = newIRTemp(block->tyenv, Ity_I64);
  addStmtToIRSB(block, IRStmt_WrTmp(before, IRExpr_Load(Iend_LE, Ity_I64, address)));
  addStmtToIRSB(block, IRStmt_WrTmp(after, IRExpr_Binop(Iop_Add64, IRExpr_RdTmp(before),
                                                        IRExpr_Const(IRConst_U64(instructions)))));
  addStmtToIRSB(block, IRStmt_Store(Iend_LE, address, IRExpr_RdTmp(after)));
}

/* One addition before each way out of the block, for the instructions since the last one. */
static IRSB* instrument(VgCallbackClosure* closure, IRSB* original, const VexGuestLayout* layout,
                        const VexGuestExtents* extents, const VexArchInfo* host, IRType guest_word, IRType host_word) {
  IRSB* block = deepCopyIRSBExceptStmts(original);
  ULong pending = 0;
  for (Int i = 0; i < original->stmts_used; ++i) {
    IRStmt* statement = original->stmts[i];
    if (statement->tag == Ist_IMark) ++pending;
    if (statement->tag == Ist_Exit) {
      add_to_count(block, pending);
      pending = 0;
    }
    addStmtToIRSB(block, statement);
  }
  add_to_count(block, pending);
  return block;
}

static Bool answer(ThreadId thread, UWord* request, UWord* result) {
  if (request[0] != count_request) return False;
  *result = executed;
  return True;
}

/* Chasing branches may fold two conditions into one block, and would count instructions that are not reached. */
static void start(void) { VG_(clo_vex_control).guest_chase = False; }

static void finish(Int exit_status) {}

static void describe(void) {
  VG_(details_name)("pipediff-counter");
  VG_(details_version)(NULL);
  VG_(details_description)("an instruction counter");
  VG_(details_copyright_author)("Part of pipediff, under the GNU GPL.");
  VG_(details_bug_reports_to)("pipediff's maintainers");
  VG_(basic_tool_funcs)(start, instrument, finish);
  VG_(needs_client_requests)(answer);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
