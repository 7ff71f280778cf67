// Makes each kernel's variants, and its loops into threads. The plain form goes through these too, with no facts.
// Each pass is in the file of its name; pipeline/stages.cpp says in which order they run, and why.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// Weakens the ordering and the scope of Interlocked operations where no thread could tell the difference.
void relax_atomics(ir::Program& program);
// Gives each kernel a copy for each set of launch facts that it can gain from.
void make_variants(ir::Program& program);
// Puts a function's facts into its code: answers IsAligned, and says how its arrays are aligned.
void apply_facts(ir::Program& program, ir::Function& function);
// In a variant that merges blocks, gives each thread that many neighbouring rounds of the any-order loop.
void merge_rounds(ir::Program& program, ir::Function& function);
// Gives each thread one round of the any-order loop.
void distribute_rounds(ir::Program& program, ir::Function& function);
// Where arrays do not overlap, runs the rounds of a grid-stride loop in batches, whose loads are under way together.
void unroll_loops(ir::Program& program, ir::Function& function);

} // namespace cudafy::passes
