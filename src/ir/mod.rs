//! NIR as data: SSA values in structured control flow. Nothing here knows about text.

mod access;
mod builder;
mod by_name;
mod cfg;
mod constant;
mod deref;
mod dominance;
mod float_controls;
mod header;
mod homes;
mod image;
mod indices;
mod initializer;
mod instr;
mod journal;
mod kind;
mod layout;
mod operand;
mod ops;
mod packing;
mod printf_structs;
mod shader;
mod sizer;
mod sort;
mod storage;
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
pub use ops::{AluOp, IntrinsicOp};
pub use shader::Shader;
pub use storage::Mode;
pub use types::Type;
pub use validate::{Violation, validate};
pub use variable::{VarId, Variable};

// For the tests.
#[doc(hidden)]
pub use {
    constant::{float_bits, float_value, half_bits, sign_extend, truncate},
    kind::{AluFlags, Call, Jump, Kind, Tex},
    ops::{BaseType, Effect},
    shader::{BlockId, Item},
};

pub(crate) use {
    access::Access,
    cfg::Cfg,
    constant::smallest_normal,
    deref::MAX_DEREF_DEPTH,
    float_controls::FloatControls,
    homes::Homes,
    image::ImageGeometry,
    indices::{ACCESS_BITS, AccessFlags, AtomicOp, mask_letters},
    initializer::{Initializer, Literal},
    instr::{CommentId, index_of},
    journal::{Part, Subject},
    kind::Predecessors,
    layout::Layout,
    ops::{Addressing, AluInfo, AluType, ImageName, Index, Operation, TexOp, op_names},
    packing::{Packing, Size},
    printf_structs::PrintfStructs,
    shader::{Block, Body, Function, Label, PrintfFormat},
    sizer::Sizer,
    sort::sort_by_rank,
    storage::Storage,
    structs::{Field, Guesses, StructDecl},
    system::SystemValue,
    types::{Numeric, bare_name},
    variable::{Location, Qualifiers, Spelling},
};

/// A name or a piece of a dump that is carried through. Cheap to clone.
pub type Text = std::sync::Arc<str>;
