//! The sizes past which nirlab refuses at once, instead of running out of time or memory.

pub const TEXT_BYTES: usize = 256 << 20;
pub const INSTRUCTIONS: usize = 2_000_000;
pub const NESTING: usize = 1_000;
pub const LINK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Exceeded {
    #[error("the input is over the limit of 256 MiB of text")]
    Text,
    #[error("the shader is over the limit of 2 million instructions")]
    Instructions,
    #[error("control flow is over the limit of 1,000 levels of nesting")]
    Nesting,
    #[error("the link's content is over the limit of 16 MiB")]
    Link,
}
