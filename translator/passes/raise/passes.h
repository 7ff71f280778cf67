// From blocks of single operations to the shape of C that a person would have written, which emit only has to spell.
// Each pass is in the file of its name; pipeline/stages.cpp says in which order they run, and why.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// How large a tree may grow when expressions are joined.
inline constexpr std::size_t max_tree_nodes = 160;

// Asks the compiler to write out each loop that one of our own kernels has marked.
void take_unroll_marks(ir::Program& program, ir::Function& function);
// Makes each loop that may wait for another thread count its rounds, so that it can give up after a fault.
void leave_spins(ir::Program& program, ir::Function& function);
// Makes recursion that runs out of stack a fault, and tells the host how much stack each kernel needs.
void guard_stacks(ir::Program& program);

// The parts of `form_expressions`. Each keeps the blocks ordered, and tells whether it changed anything.

// Moves a value that is used once into the place of its use, where no order of effects changes.
bool nest_expressions(ir::Program& program, ir::Function& function);
// Turns `*p = *p + x` into `*p += x`.
bool form_compound_stores(ir::Program& program, ir::Function& function);
// Turns branches back into `&&`, `||` and `?:`.
bool form_conditionals(ir::Program& program, ir::Function& function);
// Runs those three, and simplifies, until nothing changes.
void form_expressions(ir::Program& program, ir::Function& function);

// Refuses pointers to packed fields, which a GPU cannot follow.
void check_alignment(ir::Program& program, ir::Function& function);
// Throws a Language error with every refusal. With `may_defer`, a kernel that only lacks a fact of the running
// program is left out instead.
void report_refusals(ir::Program& program, bool may_defer);
// Hides from CUDA's assembler the forms that it optimises wrongly.
void avoid_assembler_bugs(ir::Program& program, ir::Function& function);
// Hands a loop's indices down to each function that can fail, so that a fault names its round.
void track_rounds(ir::Program& program);
// Lists the fault sites in the manifest.
void number_sites(ir::Program& program);
// Lists the structs, globals and included files that the program uses, and names them and its functions.
void name_symbols(ir::Program& program);
// Moves to global memory the statics for which constant memory has no room.
void place_globals(ir::Program& program);
// Gives the function a body of loops, ifs and switches, with gotos only where those will not do.
void structure_control_flow(ir::Program& program, ir::Function& function);
// Declares each variable as late and as deep as its uses allow, and puts a loop's first assignment in its head.
void place_declarations(ir::Program& program, ir::Function& function);
// Gives each variable a name that is legal in C and hides nothing that is needed.
void name_variables(ir::Program& program, ir::Function& function);

} // namespace cudafy::passes
