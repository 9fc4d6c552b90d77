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
pub use code::{op_flags, take_flags};
pub use cursor::{Cursor, OperandName, Result, SyntaxError, is_in_word, single_spaced};
#[cfg(feature = "source")]
pub use declaration::is_qualifier;
pub use informal::{is_named, named_value};
pub use legacy::{alu_op_of_any_age, variable_name};
pub use line::{op_name, operand_ranges, parse, parse_code};
pub use literal::parse_literal;
pub use operand::{is_no_swizzle, parse_swizzle, usual_operand};
pub use statement::{Code, Dest, Form, Operand, ParsedLine, Statement, WrittenOp};
pub use types::shape;
