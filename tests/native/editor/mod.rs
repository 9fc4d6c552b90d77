//! Writing a shader by hand, with the editor's help.

mod by_hand;
mod fixes;
mod graph;
mod help;
