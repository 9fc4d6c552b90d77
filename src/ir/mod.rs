//! NIR as data: SSA values in structured control flow. Nothing here knows about text.
//!
//! - No meaning is a string. `build.rs` makes the ops and indices from `alu_ops.tsv` and `intrinsics.tsv`,
//!   and errors are types that become text where they are shown.
//! - A value has no list of its uses, and an instruction's operands are one list whatever its kind. So a
//!   data-flow walk needs no `match`.
//! - Only an ALU op can swizzle. The builder adds a `mov` wherever else it is given a swizzled operand.
//! - An op that the tables lack keeps its text, and counts as having side effects.
//! - Passes and the interpreter ask the same types what a shader means: `Layout`, `Placements`, `Resources`,
//!   `Initializer` and `FloatControls`. A `Guess` says what of that the dump left open.

mod access;
mod block;
mod block_sizes;
mod builder;
mod by_name;
mod constant;
mod control_flow;
mod crossing;
mod data_flow;
mod deref;
mod dominance;
mod extent;
mod float_controls;
mod flow_graph;
mod guess;
mod header;
mod image;
mod indices;
mod initial_scalars;
mod initializer;
mod instr;
mod io;
mod journal;
mod kind;
mod layout;
mod members;
mod ops;
mod packing;
mod placement;
mod pointers;
mod printf;
mod resources;
mod shader;
mod shape;
mod sort;
mod ssa;
mod stage;
mod storage;
mod structs;
mod swizzle;
mod system;
mod types;
mod validate;
mod variable;

pub use builder::{Builder, Refusal, rewrite};
pub use deref::{Deref, DerefStep};
pub use header::Header;
pub use indices::Indices;
pub use instr::{Instr, InstrId, Span, Src};
pub use journal::{Journal, Warning};
pub use ops::{AluOp, IntrinsicOp};
pub use shader::Shader;
pub use shape::Shape;
pub use stage::Stage;
pub use storage::{Modes, Storage};
pub use swizzle::Swizzle;
pub use types::Type;
pub use validate::{Violation, validate};
pub use variable::{VarId, Variable};

// For the tests, and not part of the promised API.
#[doc(hidden)]
pub use {
    block::BlockId,
    constant::{float_bits, float_value, half_bits, sign_extend, truncate},
    control_flow::{Arm, Editor, Snippet, Substitutions, build_function, edit_control_flow},
    kind::{AluFlags, Call, Jump, Kind, Tex, TexRole},
    ops::{BaseType, Effect},
    shader::Item,
};

pub(crate) use {
    access::Access,
    block::{Block, Label},
    block_sizes::{BlockSize, BlockSizes},
    builder::rewrite_where,
    constant::smallest_normal,
    control_flow::try_edit_function,
    crossing::{Among, Crossing, Source},
    data_flow::DataFlow,
    deref::MAX_DEREF_DEPTH,
    dominance::DominatorTree,
    extent::Extent,
    float_controls::FloatControls,
    flow_graph::{Edges, FlowGraph},
    guess::Guess,
    image::{ImageError, ImageGeometry},
    indices::{ACCESS_BITS, AccessFlags, AtomicOp, mask_letters},
    initial_scalars::{InitialScalar, InitializerError},
    initializer::Initializer,
    instr::{CommentId, index_of},
    io::{IO_TOTALS, IoVariable},
    journal::{Entity, Part},
    kind::Predecessors,
    layout::{Layout, LayoutError, Pointee},
    ops::{Addressing, AluInfo, AluType, ImageName, Index, Operation, TexOp, op_names},
    packing::{Packing, Size},
    placement::Placements,
    printf::{PrintfArguments, PrintfError},
    resources::{Resource, ResourceId, Resources, Set},
    shader::{Body, DebugInfo, Function, PrintfFormat},
    sort::sort_by_rank,
    ssa::{NewValue, Ssa, SsaVariable},
    structs::{Field, StructDecl},
    system::SystemValue,
    types::{Numeric, bare_name},
    variable::{Location, Qualifiers, Spelling},
};

/// A name or a piece of a dump that is carried through. Cheap to clone.
pub type Text = std::sync::Arc<str>;
