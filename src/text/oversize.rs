//! The limits that keep a paste within memory. Its size in bytes is not enough: the two bytes of a line `}`
//! become a block, and the three of `%1,` an operand.

/// Of a whole paste.
pub const LINES: usize = 10_000_000;
pub const SHADERS: usize = 1_000_000;
/// Of one line of NIR.
pub const LINE_BYTES: usize = 8 << 20;
pub const TYPE_BYTES: usize = 1 << 10;
/// Of one shader: its header, declarations, labels and braces.
pub const FRAME_LINES: usize = 2_000_000;
/// Of one shader. The members of its structs count too.
pub const OPERANDS: usize = 8_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Oversize {
    #[error("the input is over the limit of 10 million lines")]
    Lines,
    #[error("the input is over the limit of 1 million shaders")]
    Shaders,
    #[error("this line is over the limit of 8 MiB")]
    LineBytes,
    #[error("this type is over the limit of 1 KiB of text")]
    TypeBytes,
    #[error("the shader is over the limit of 2 million declarations, labels and braces")]
    FrameLines,
    #[error("the shader is over the limit of 8 million operands and struct members")]
    Operands,
}
