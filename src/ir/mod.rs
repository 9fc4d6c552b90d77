//! NIR as data: SSA values in structured control flow. Nothing here knows about text.

mod access;
mod builder;
mod cfg;
mod constant;
mod deref;
#[doc(hidden)]
pub mod eval;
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
mod sort;
mod structs;
mod system;
mod types;
mod validate;

pub use access::{Access, Memory};
pub use builder::{Builder, Refusal, rewrite};
#[doc(hidden)]
pub use cfg::Cfg;
pub use constant::{float_bits, float_value, half_bits, sign_extend, smallest_normal, truncate};
pub use deref::{Deref, DerefStep, MAX_DEREF_DEPTH};
#[doc(hidden)]
pub use image::ImageGeometry;
pub use indices::Indices;
pub use instr::{AluFlags, Call, Def, Instr, InstrId, Jump, Kind, Shape, Span, Tex, index_of};
pub use journal::{Journal, Part, Stamp, Subject, Warning};
#[doc(hidden)]
pub use layout::{Home, Homes, Layout};
pub use operand::{Src, Swizzle};
pub use ops::{AluInfo, AluOp, AluType, BaseType, Effect, IntrinsicInfo, IntrinsicOp, Op};
#[doc(hidden)]
pub use packing::{Packing, Size};
#[doc(hidden)]
pub use printf_structs::PrintfStructs;
pub use shader::{
    Block, BlockId, Body, Function, Header, Item, Label, Location, Mode, PrintfFormat, Shader,
    VarId, Variable,
};
pub(crate) use sort::sort_by_rank;
pub use structs::{Field, StructDecl};
#[doc(hidden)]
pub use structs::{Guesses, Sizer};
pub use types::{Numeric, Type};
pub use validate::{Violation, validate};

/// A name or a piece of a dump that is carried through. Cheap to clone.
pub type Text = std::sync::Arc<str>;
