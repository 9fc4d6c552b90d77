//! Removes control flow that decides nothing, and the code that no path reaches:
//!
//! ```text
//! if true { A } else { B }    becomes   A
//! loop { A; break }           becomes   A
//! if %c { } else { }          goes, as does any `if` or loop that has no effect and gives no value
//! ```
//! Where braces go, the blocks around them become one, so the phis are mended afterwards.

mod needless;

use super::common::FRAGMENT;
use super::{Options, Pass, Promise};
use crate::ir::*;
use la_arena::ArenaMap;
use needless::Needless;
use rustc_hash::FxHashMap;
use std::mem;

pub static PASS: Pass = Pass {
    name: "opt_dead_cf",
    summary: "Removes ifs and loops that decide nothing, and code that cannot be reached.",
    looks_for: "constant condition, needless if or loop, or unreachable code",
    options: &[],
    applies: |shader| {
        let mut journal = Journal::default();
        run(&mut shader.clone(), &Options { values: Vec::new() }, &mut journal);
        journal.has_changes()
    },
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let needless = needless::find(shader);
    let mut sweep = Sweep { needless, ..Sweep::default() };
    for function in 0..shader.functions.len() {
        let Some(mut body) = shader.functions[function].body.take() else { continue };
        let stamps = journal.stamps.len();
        if body.is_fragment {
            sweep.warn(shader, &body, journal);
        } else {
            let kept = sweep.copy(shader, &body.items, journal);
            if journal.stamps.len() > stamps {
                body.items = kept;
                sweep.mend(shader, &body, journal);
            }
        }
        shader.functions[function].body = Some(body);
    }
    if !sweep.undefined.is_empty() {
        shader.prepend(sweep.undefined);
    }
}

#[derive(Default)]
struct Sweep {
    needless: FxHashMap<InstrId, Needless>,
    /// The block that each merged block is now the end of.
    hosts: ArenaMap<BlockId, BlockId>,
    /// What the phis of merged blocks stand for.
    replacements: ArenaMap<InstrId, InstrId>,
    unreachable: ArenaMap<InstrId, ()>,
    /// New values for each function's first block.
    undefined: FxHashMap<BlockId, Vec<InstrId>>,
}

/// An `if` or loop that the sweep is within.
struct Construct {
    is_loop: bool,
    /// Whether a path reaches it, and whether its braces stay.
    is_reached: bool,
    is_kept: bool,
    needless: Option<Needless>,
    /// Whether a path goes on after it, from a first arm or a `break`.
    is_left: bool,
    is_continued: bool,
}

impl Sweep {
    /// Copies the items that stay.
    fn copy(&mut self, shader: &Shader, items: &[Item], journal: &mut Journal) -> Vec<Item> {
        let mut kept = Vec::with_capacity(items.len());
        let mut open: Vec<Construct> = Vec::new();
        let mut is_reached = true;
        // The last block that stays; the last that a path reaches; and, in a merged block, the one before.
        let (mut host, mut current, mut merged_after) = (None, None, None);
        for &item in items {
            let stays = match item {
                Item::Block(block) => {
                    let follows_brace =
                        !matches!(kept.last(), Some(Item::Block(_) | Item::Instr(_)));
                    host = if follows_brace { Some(block) } else { host };
                    merged_after = current.filter(|_| is_reached && !follows_brace);
                    current = if is_reached { Some(block) } else { current };
                    if let (Some(_), Some(host)) = (merged_after, host) {
                        self.hosts.insert(block, host);
                    }
                    follows_brace
                }
                Item::Instr(id) => {
                    let reason = match (&shader[id].kind, merged_after) {
                        _ if !is_reached => {
                            self.unreachable.insert(id, ());
                            Some(open.last().map_or(UNREACHED, Construct::reason_within))
                        }
                        (Kind::Phi(_), Some(before)) => self.resolve_phi(shader, id, before),
                        (Kind::Jump(jump), _) => follow_jump(*jump, &mut open, &mut is_reached),
                        _ => None,
                    };
                    reason.inspect(|reason| remove(journal, id, reason)).is_none()
                }
                Item::Open(id) => {
                    let mut construct =
                        Construct::new(&shader[id], is_reached, self.needless.get(&id).copied());
                    if !is_reached {
                        construct.needless = open
                            .last()
                            .and_then(|outer| outer.needless)
                            .filter(|n| *n == Needless::Unused);
                    }
                    if !construct.is_kept {
                        remove(journal, id, construct.reason());
                    }
                    is_reached &= !matches!(
                        construct.needless,
                        Some(Needless::Unused | Needless::Decided(false))
                    );
                    open.push(construct);
                    open.last().is_some_and(|construct| construct.is_kept)
                }
                Item::Else(_) => {
                    open.last_mut().is_some_and(|construct| construct.second_part(&mut is_reached))
                }
                Item::Close(_) => {
                    open.pop().is_some_and(|construct| construct.close(&mut is_reached))
                }
                Item::Gap(_) => true,
            };
            kept.extend(stays.then_some(item));
        }
        kept
    }

    fn resolve_phi(
        &mut self,
        shader: &Shader,
        phi: InstrId,
        before: BlockId,
    ) -> Option<&'static str> {
        let Kind::Phi(blocks) = &shader[phi].kind else { return None };
        let value = shader[phi].srcs[blocks.iter().position(|&block| block == before)?].value;
        self.replacements.insert(phi, self.replacements.get(value).copied().unwrap_or(value));
        Some("removed: only one path is left, so its users read the value from there")
    }

    /// Gives each phi one operand for each predecessor that its block has now.
    fn mend(&mut self, shader: &mut Shader, body: &Body, journal: &mut Journal) {
        let cfg = Cfg::of(shader, body);
        let mut blocks = 0;
        for item in &body.items {
            blocks += usize::from(matches!(item, Item::Block(_)));
            let Some(id) = item.node() else { continue };
            for src in &mut shader[id].srcs {
                src.value = self.replacements.get(src.value).copied().unwrap_or(src.value);
            }
            let Kind::Phi(named) = &shader[id].kind else { continue };
            let hosts = named.iter().map(|&block| self.hosts.get(block).copied().unwrap_or(block));
            let mut operands: FxHashMap<_, _> = hosts.zip(shader[id].srcs.clone()).collect();
            operands.retain(|_, src| !self.unreachable.contains_idx(src.value));

            journal.remark("some of the paths into this phi can no longer be taken");
            let predecessors = cfg.predecessors[blocks - 1].iter().map(|&from| cfg.blocks[from]);
            let operand = |block| {
                operands.get(&block).copied().unwrap_or_else(|| {
                    let value = shader.unplaced(Kind::Undef, shader[id].shape(), id);
                    journal.stamp(Subject::Instr(value), Subject::Instr(id));
                    self.undefined.entry(cfg.blocks[0]).or_default().push(value);
                    value.into()
                })
            };
            let srcs: smallvec::SmallVec<_> = predecessors.clone().map(operand).collect();
            if srcs != shader[id].srcs {
                journal.touch(id);
            }
            (shader[id].kind, shader[id].srcs) = (Kind::phi(predecessors), srcs);
        }
    }

    fn warn(&self, shader: &Shader, fragment: &Body, journal: &mut Journal) {
        for id in fragment
            .nodes()
            .filter(|id| matches!(self.needless.get(id), Some(Needless::Decided(_))))
        {
            journal.warn(Some(shader[id].span), format!("this if stays: {FRAGMENT}"));
        }
    }
}

const UNREACHED: &str = "removed: no path reaches it";

fn remove(journal: &mut Journal, id: InstrId, reason: &'static str) {
    journal.remark(reason);
    journal.touch(id);
}

/// Returns why the jump goes, if it does.
fn follow_jump(jump: Jump, open: &mut [Construct], is_reached: &mut bool) -> Option<&'static str> {
    match (jump, open.iter_mut().rfind(|construct| construct.is_loop)) {
        (Jump::Break, Some(innermost)) if !innermost.is_kept => return Some(innermost.reason()),
        (Jump::Break, Some(innermost)) => innermost.is_left = true,
        (Jump::Continue, Some(innermost)) => innermost.is_continued = true,
        _ => {}
    }
    *is_reached = false;
    None
}

impl Construct {
    fn new(instr: &Instr, is_reached: bool, needless: Option<Needless>) -> Self {
        let (is_loop, is_kept) = (instr.kind != Kind::If, is_reached && needless.is_none());
        Self { is_loop, is_reached, is_kept, needless, is_left: false, is_continued: false }
    }

    /// Follows the paths into the else arm or the continue construct. Returns whether the brace stays.
    fn second_part(&mut self, is_reached: &mut bool) -> bool {
        if self.is_loop {
            *is_reached |= self.is_continued;
        } else {
            let is_taken = matches!(self.needless, None | Some(Needless::Decided(false)));
            self.is_left = mem::replace(is_reached, self.is_reached && is_taken);
        }
        self.is_kept
    }

    /// Follows the paths out. Returns whether the brace stays.
    fn close(self, is_reached: &mut bool) -> bool {
        *is_reached = match self.needless {
            Some(Needless::Unused) => self.is_reached,
            None if self.is_loop => self.is_left,
            _ => self.is_left || *is_reached,
        };
        self.is_kept
    }

    fn reason(&self) -> &'static str {
        match self.needless {
            Some(Needless::Decided(true)) => {
                "the condition is always true, so only the first arm stays"
            }
            Some(Needless::Decided(false)) => {
                "the condition is always false, so only the else arm stays"
            }
            Some(Needless::Unused) => {
                "removed: nothing in this if or loop has an effect or is used after it"
            }
            Some(Needless::RunsOnce) => {
                "the loop always ends in its first round, so only its body stays"
            }
            None => UNREACHED,
        }
    }

    fn reason_within(&self) -> &'static str {
        if self.needless == Some(Needless::Unused) { self.reason() } else { UNREACHED }
    }
}
