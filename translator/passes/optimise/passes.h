// Makes each kernel's variants. A function with a Plan is one, and most of these passes leave any other alone.
// Each pass is in the file of its name; pipeline/stages.cpp says in which order they run, and why.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// Gives each kernel the variants that are built with it, and restricts the arrays of each variant that may.
void make_variants(ir::Program& program);
// Weakens the ordering and the scope of Interlocked operations where no thread could tell the difference.
void relax_atomics(ir::Program& program);
// Inlines the calls that hide indices, checks or accesses from the analysis.
void inline_helpers(ir::Program& program, ir::Function& function);
// Puts what is known into the code: sizes and other integers, and how the arrays are aligned.
void apply_facts(ir::Program& program, ir::Function& function);
// Tells the host which elements of each array a loop can touch, and whether it writes them all.
void find_reach(ir::Program& program, ir::Function& function);
// Removes the checks for which a condition on the launch can stand.
void prove_checks(ir::Program& program, ir::Function& function);
// Where a recipe reshapes the threads, makes their indices WorkX and WorkY, which any thread may then take.
void place_work(ir::Program& program, ir::Function& function);
// Makes the rounds of the outermost loop the work across, and the former threads the work down.
void spread_loop(ir::Program& program, ir::Function& function);
// Marks the arithmetic of indices that a condition on the launch keeps from wrapping.
void mark_exact(ir::Program& program, ir::Function& function);
// Says how far each loop is to be unrolled.
void choose_unrolling(ir::Program& program, ir::Function& function);
// Sends the updates of a small array of counters to a copy in shared memory.
void privatise_counters(ir::Program& program, ir::Function& function);
// Makes each check that is left a branch to a return, so that a fault can end one lane of a thread.
void expose_checks(ir::Program& program, ir::Function& function);
// Gives each thread a tile of the work, whose lanes run together.
void merge_threads(ir::Program& program, ir::Function& function);
// Where rounds that were spread can fail, makes each block try all of its own first, and run them in order if any
// would.
void probe_rounds(ir::Program& program, ir::Function& function);
// Makes each block clear its private counters, take many tiles, and then add the counters to their arrays.
void flush_counters(ir::Program& program, ir::Function& function);
// Runs a loop whose checks were not proved in batches of rounds, which have one test for all their indices.
void batch_checks(ir::Program& program, ir::Function& function);
// Where arrays do not overlap, runs the rounds of a grid-stride loop in batches, whose loads are under way together.
void unroll_loops(ir::Program& program, ir::Function& function);
// Removes the variants that cannot be made, or that gain nothing.
void drop_variants(ir::Program& program);

} // namespace cudafy::passes
