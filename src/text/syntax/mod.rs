//! Parses one line. One grammar covers every syntax that Mesa has printed since 2018.

mod annotation;
mod code;
mod cursor;
mod declaration;
mod deref;
mod informal;
mod intrinsic;
mod legacy;
mod line;
mod literal;
mod operand;
mod statement;
mod types;

pub use annotation::Annotated;
pub use cursor::{Cursor, Name, Result, SyntaxError, single_spaced};
#[cfg(feature = "source")]
pub use declaration::is_qualifier;
pub use informal::{is_named, named_value};
pub use legacy::variable_name;
pub use line::{op_name, operand_ranges, parse, parse_code};
pub use literal::parse_literal;
pub use operand::is_no_swizzle;
pub use statement::{Code, Dest, Form, Operand, Operation, Parsed, Statement};
pub use types::shape;
