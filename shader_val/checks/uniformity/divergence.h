// Finds which values and blocks differ between invocations. The search goes backwards from the few places
// where that matters, so it visits only what those depend on, and then forwards from the causes that it met.
#pragma once

#include "shader_val/module/module.h"

// Among which invocations something must agree.
typedef enum InvocationGroup { GROUP_WORKGROUP, GROUP_SUBGROUP, GROUP_QUAD } InvocationGroup;

// In the place of a component, member or element.
enum { WHOLE = 255 };

// What a node's `item` is, and what about it may diverge.
typedef enum NodeKind {
    NODE_VALUE,    // an id; of a pointer, where it points
    NODE_CONTENTS, // the offset of a pointer operand: what it points to there
    NODE_STORE,    // an index in Outline.stores: what is stored, and where
    NODE_BRANCH,   // a block: which way it branches
    NODE_GUARD,    // a block: whether it runs, given that its construct is entered
    NODE_REACH,    // a block: whether it runs
    NODE_JOIN,     // a header: by which way, or in which iteration, its merge block is reached
    NODE_ESCAPE,   // a header: whether its construct is left by another way than the merge block
    NODE_CONTINUE, // a loop header: by which way its continue target is reached
} NodeKind;

typedef struct Node {
    uint8_t kind, part;
    uint32_t item, block;
    uint32_t context;    // the call that is being looked into; 0 stands for all calls
    uint32_t dependents; // the latest, in Tracer.edges, counted from 1
    bool is_cancelled;   // it is taken to be uniform, whatever it depends on
    uint32_t cause;      // the node that makes it diverge, itself for a source, or 0
} Node;

// A branch, or an inner construct, by which invocations leave the usual way through a construct.
typedef struct Exit {
    uint32_t block, level, next;
    bool is_construct;
} Exit;

// An exit's level is 0 for a return, twice the depth of the header whose merge block it goes to, or one more
// if it goes to the continue target.
typedef struct Nesting {
    uint32_t header; // of the construct that the block is in; 0 for the function's body
    uint32_t loop;   // the innermost one that it is in or heads
    uint32_t depth;  // of the construct that it heads, or else of the one that it is in
    uint32_t merge_of, continue_of;
    uint32_t exits, lowest_level; // of a header; the latest in Outline.exits, counted from 1
} Nesting;

typedef struct Store {
    uint32_t offset, block;
    uint32_t word; // of the pointer operand
} Store;

typedef struct CallSite {
    uint32_t offset, block, next;
} CallSite;

// The module's constructs, stores and calls, indexed once for all companies.
typedef struct Outline {
    Nesting *nesting; // by block
    ARRAY(Exit) exits;
    Store *stores;          // those through each variable or parameter in a row, in order
    uint32_t *first_stores; // by the id of that; the row ends where the next id's starts
    ARRAY(CallSite) sites;
    uint32_t *latest_sites;     // by callee, counted from 1
    uint32_t workgroup_size[3]; // the largest of the entry points; UINT32_MAX if it can be specialized
} Outline;

typedef struct Dependence {
    uint32_t dependent, next;
} Dependence;

// A call, as it is made in an outer context.
typedef struct Context {
    uint32_t offset, block, outer;
} Context;

typedef struct Tracer {
    Module *m;
    const Outline *outline;
    InvocationGroup group;
    bool trusts_flat_inputs; // takes them to be uniform, and marks those that it meets
    ARRAY(Node) nodes;       // the first is unused
    ARRAY(Dependence) edges;
    ARRAY(Context) contexts; // the first is unused
    WordMap node_indexes, context_indexes;
    WordArray divergent; // the sources, then each node after its cause
    Node current;        // a copy of the one whose causes are being added
    uint32_t current_index;
    int64_t budget;
} Tracer;

// outline.c
Outline outline_module(Module *m);
bool construct_contains(const Module *m, uint32_t header, uint32_t block);

// graph.c
Tracer start_tracing(Module *m, const Outline *outline, InvocationGroup group);
// Returns the node's index. Ask before `trace`, and read its cause after.
uint32_t ask(Tracer *tracer, Node node);
// False if the budget ran out, so that some causes may be missing.
bool trace(Tracer *tracer);
void depend_on(Tracer *tracer, Node node);
void mark_source(Tracer *tracer);
// The context of the callee of that call.
uint32_t enter_call(Tracer *tracer, uint32_t offset, uint32_t block);

// These add what the current node depends on: value_causes.c, memory_causes.c and control_causes.c.
void add_value_causes(Tracer *tracer);
void add_contents_causes(Tracer *tracer);
void add_store_causes(Tracer *tracer);
void add_control_causes(Tracer *tracer);

// The value of an id as an instruction of that block sees it.
void depend_on_value(Tracer *tracer, uint32_t id, uint32_t part, uint32_t block);
// The argument for that parameter, or with NODE_CONTENTS what that points to.
void depend_on_argument(Tracer *tracer, uint32_t parameter, NodeKind kind, uint32_t part);
// What decides whether `block` has run, for all invocations that reach `user`; 0 is a block outside all.
void depend_on_guards(Tracer *tracer, uint32_t block, uint32_t user, uint32_t context);

// sources.c
bool is_divergent_variable(const Tracer *tracer, const Variable *variable, uint32_t part);
typedef enum Spread { SPREAD_AS_OPERANDS, SPREAD_NEVER, SPREAD_ALWAYS } Spread;
Spread spread_of(const Tracer *tracer, const Instruction *instruction);

// flat_varyings.c
bool defers_flat_inputs(const Module *m);
// True if the input is flat, and so has been marked.
bool mark_flat_input(Module *m, const Variable *variable);
bool has_flat_outputs(const Module *m);
void mark_uniform_outputs(Module *m, const Outline *outline);

// cancellation.c: for a graph whose causes are known.
void find_cancellations(Tracer *tracer);

// chain.c
// The node in which the chain that ends in this one starts.
uint32_t source_of(const Tracer *tracer, uint32_t node);
const char *name_source(const Tracer *tracer, uint32_t source);
// One line for each step, then `use` for the instruction at that offset.
const char *describe_chain(const Tracer *tracer, uint32_t node, uint32_t offset, const char *use);

static inline void depend_on_block(Tracer *tracer, NodeKind kind, uint32_t block, uint32_t context) {
    depend_on(tracer, (Node){.kind = (uint8_t)kind, .item = block, .block = block, .context = context});
}
