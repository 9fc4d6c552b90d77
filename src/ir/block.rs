//! A block, apart from its code. That is the items that follow its label.

pub type BlockId = la_arena::Idx<Block>;

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Label,
    pub divergent: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Written(u64),
    /// The input leaves the label out.
    Implied,
    /// A pass made the block.
    Inserted,
}
