//! Expands a whole shader in rounds. Each round looks at what the one before has made.

use super::build::build;
use super::expansion::Expansion;
use super::plan::{PlannedLine, plan};
use super::site::Site;
use crate::ir::*;
use crate::limits::{self, Exceeded};
use crate::text::{Locator, syntax::SyntaxError};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Why a shader was not expanded. It is then as it was.
#[derive(Debug, thiserror::Error)]
pub enum ExpansionError {
    #[error("{0}")]
    Unsuited(String),
    #[error(transparent)]
    Limit(#[from] Exceeded),
    #[error("the expansions would leave an invalid shader: {0}")]
    Invalid(String),
}

/// The expansions that led to an instruction, by their positions.
#[derive(Default)]
struct Lineage {
    ancestors: Vec<usize>,
    /// Those that leave it alone: its maker, and those that handed on the same op before that.
    exempt: Vec<usize>,
}

/// An expansion's position and its plan, or why it cannot be used where it fits.
type Choice = Option<Result<(usize, Rc<[PlannedLine]>), String>>;

struct Expander<'a> {
    expansions: &'a [Expansion],
    by_op: FxHashMap<&'a str, Vec<usize>>,
    /// What the expansions were read from.
    text: &'a str,
    choices: FxHashMap<(Site, Vec<usize>), Choice>,
    /// What the next round looks at.
    waiting: FxHashMap<InstrId, Rc<Lineage>>,
    room: Room,
}

/// What may still be made.
struct Room {
    instructions: usize,
    operands: usize,
    /// Of lines and their comments.
    bytes: usize,
    /// Instructions by expansions that have come round to their own results. Those are suspect, so this is small.
    repeats: usize,
}

pub fn apply(
    expansions: &[Expansion],
    text: &str,
    shader: &mut Shader,
    journal: &mut Journal,
) -> Result<(), ExpansionError> {
    let mut expander = Expander::new(expansions, text, shader);
    if !shader.code().any(|(_, instr)| expander.by_op.contains_key(instr.name())) {
        return Ok(());
    }
    let (mut expanded, stamps) = (shader.clone(), journal.stamps.len());
    let outcome = expander.run(&mut expanded, journal).map_err(ExpansionError::from);
    // Some rules, such as those on derefs, are about more than sizes.
    let outcome = outcome.and_then(|()| match validate(&expanded).into_iter().next() {
        Some(broken) if validate(shader).is_empty() => Err(ExpansionError::Invalid(broken.message)),
        _ => Ok(()),
    });
    match outcome {
        Ok(()) => *shader = expanded,
        Err(_) => journal.stamps.truncate(stamps),
    }
    outcome
}

impl<'a> Expander<'a> {
    fn new(expansions: &'a [Expansion], text: &'a str, shader: &Shader) -> Self {
        let mut by_op = FxHashMap::<_, Vec<_>>::default();
        for (position, expansion) in expansions.iter().enumerate() {
            by_op.entry(expansion.op()).or_default().push(position);
        }
        let room = Room {
            instructions: limits::INSTRUCTIONS,
            operands: limits::OPERANDS,
            bytes: limits::TEXT_BYTES,
            repeats: limits::REPEATED_EXPANSION + 10 * shader.instruction_count(),
        };
        let (choices, waiting) = Default::default();
        Self { expansions, by_op, text, choices, waiting, room }
    }

    fn run(&mut self, shader: &mut Shader, journal: &mut Journal) -> Result<(), Exceeded> {
        let original = Rc::new(Lineage::default());
        let code = shader.code().filter(|(_, instr)| self.by_op.contains_key(instr.name()));
        self.waiting = code.map(|(id, _)| (id, original.clone())).collect();
        while !self.waiting.is_empty() {
            let (waiting, mut outcome) = (std::mem::take(&mut self.waiting), Ok(()));
            let is_waiting = |_: &Shader, id| waiting.contains_key(&id);
            rewrite_where(shader, journal, is_waiting, |b| {
                let lineage = &waiting[&b.id()];
                if outcome.is_ok()
                    && let Some((position, plan)) = self.choose(b, lineage).transpose()?
                {
                    outcome = self.expand(b, position, &plan, lineage);
                }
                Ok(())
            });
            outcome?;
        }
        Extent::of(shader).within_limits().map(|_| ())
    }

    /// The first expansion that fits is taken.
    fn choose(&mut self, b: &Builder, lineage: &Lineage) -> Choice {
        let key = (Site::of(b.shader, b.instr()), lineage.exempt.clone());
        if let Some(choice) = self.choices.get(&key) {
            return choice.clone();
        }
        let (site, exempt) = &key;
        let mut candidates = self.by_op.get(&*site.name)?.iter().filter(|it| !exempt.contains(it));
        let choice = candidates.find_map(|&position| {
            let expansion = &self.expansions[position];
            let planned = match expansion.head.fits(site) {
                Ok(false) => return None,
                fits => fits.and_then(|_| plan(expansion, site)),
            };
            Some(planned.map(|plan| (position, plan.into())).map_err(|it| self.describe(it)))
        });
        self.choices.insert(key, choice.clone());
        choice
    }

    fn describe(&self, SyntaxError { range, message }: SyntaxError) -> String {
        let line = Locator::new(self.text).locate(range.start as u32).line;
        format!(
            "its expansion does not fit it at `{:.60}` in line {line}: {message}",
            &self.text[range]
        )
    }

    fn expand(
        &mut self,
        b: &mut Builder,
        position: usize,
        plan: &[PlannedLine],
        lineage: &Lineage,
    ) -> Result<(), Exceeded> {
        let expansion = &self.expansions[position];
        if lineage.ancestors.len() >= limits::EXPANSION_ROUNDS {
            return Err(Exceeded::EndlessExpansion(expansion.line));
        } else if b.depth() + expansion.depth > limits::NESTING {
            return Err(Exceeded::Nesting);
        }
        let first_new = b.shader.instrs.len();
        build(b, expansion, plan);
        let count = b.shader.instrs.len() - first_new;
        self.room.take(expansion, plan, count, lineage.ancestors.contains(&position))?;

        let descend = |exempt: &[usize]| {
            let [ancestors, exempt] =
                [&lineage.ancestors, exempt].map(|it| [it, &[position]].concat());
            Rc::new(Lineage { ancestors, exempt })
        };
        let (of_same_op, of_others) = (descend(&lineage.exempt), descend(&[]));
        let new = (first_new..first_new + count).map(|it| InstrId::from_raw((it as u32).into()));
        // The instruction itself may have become one of the new ops.
        for id in new.chain([b.id()]) {
            let name = b.shader[id].name();
            if self.by_op.contains_key(name) {
                let lineage = if name == expansion.op() { &of_same_op } else { &of_others };
                self.waiting.insert(id, lineage.clone());
            }
        }
        Ok(())
    }
}

impl Room {
    fn take(
        &mut self,
        expansion: &Expansion,
        plan: &[PlannedLine],
        instructions: usize,
        is_repeat: bool,
    ) -> Result<(), Exceeded> {
        let take = |room: &mut usize, amount, limit| {
            room.checked_sub(amount).map(|left| *room = left).ok_or(limit)
        };
        if is_repeat {
            take(&mut self.repeats, instructions + 1, Exceeded::EndlessExpansion(expansion.line))?;
        }
        take(&mut self.instructions, instructions, Exceeded::Instructions)?;
        take(&mut self.bytes, expansion.comment.len(), Exceeded::PrintedText)?;
        for (line, planned) in expansion.body.iter().zip(plan) {
            let reason = if line.reason.is_empty() { &expansion.comment } else { &line.reason };
            take(&mut self.bytes, reason.len() + line.range.len(), Exceeded::PrintedText)?;
            take(&mut self.operands, planned.inputs.len(), Exceeded::Operands)?;
        }
        Ok(())
    }
}
