//! NIR as data: SSA values in structured control flow. Nothing here knows about text.

mod access;
mod builder;
mod cfg;
mod constant;
mod deref;
mod dominance;
mod header;
mod homes;
mod image;
mod indices;
mod instr;
mod journal;
mod layout;
mod operand;
mod ops;
mod packing;
mod printf_structs;
mod shader;
mod sizer;
mod sort;
mod structs;
mod system;
mod types;
mod validate;
mod variable;

pub use builder::{Builder, Refusal, rewrite};
pub use deref::{Deref, DerefStep};
pub use header::Header;
pub use indices::Indices;
pub use instr::{Instr, InstrId, Shape, Span};
pub use journal::{Journal, Warning};
pub use operand::{Src, Swizzle};
pub use shader::Shader;
pub use types::Type;
pub use validate::{Violation, validate};
pub use variable::{Mode, VarId, Variable};

// For the tests.
#[doc(hidden)]
pub use {
    constant::{float_bits, float_value, half_bits, sign_extend, truncate},
    instr::Kind,
    ops::{AluOp, BaseType, Effect, IntrinsicOp},
    shader::Item,
};

pub(crate) use {
    access::{Access, Memory},
    cfg::Cfg,
    constant::smallest_normal,
    deref::MAX_DEREF_DEPTH,
    homes::Homes,
    image::ImageGeometry,
    indices::ACCESS_BITS,
    instr::{AluFlags, Call, Def, Jump, Tex, index_of},
    journal::{Part, Subject},
    layout::Layout,
    ops::{AluInfo, AluType, Op, op_names},
    packing::{Packing, Size},
    printf_structs::PrintfStructs,
    shader::{Block, BlockId, Body, Function, Label, PrintfFormat},
    sizer::Sizer,
    sort::sort_by_rank,
    structs::{Field, Guesses, StructDecl},
    types::{Numeric, bare_name},
    variable::Location,
};

/// A name or a piece of a dump that is carried through. Cheap to clone.
pub type Text = std::sync::Arc<str>;
