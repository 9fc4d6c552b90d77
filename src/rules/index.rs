//! Finds the few rules that may fit an instruction, without trying them all.
//!
//! A left side, read from left to right, is a word: `iadd(imul(a, 3), a)` is `iadd imul * 3 *`. The words of
//! all rules form a tree, in which those that start alike share their first nodes. An instruction goes down
//! each branch that its own expression spells.

use super::{Pattern, PatternKind, Rule};
use crate::ir::{AluOp, Instr, InstrId, Shader};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Each commutative op doubles the ways down the tree, so only the start of a word counts.
const LONGEST_WORD: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Letter {
    Op(AluOp),
    /// Its size, and its bits.
    Constant(u8, u64),
}

impl Letter {
    /// One of 64, so that a set of letters fits a number. Some share a bit, which only costs a look.
    fn bit(self) -> u64 {
        match self {
            Self::Op(op) => 1 << (op as u64 % 48),
            Self::Constant(_, bits) => 1 << (48 + bits % 13),
        }
    }

    /// The bits of those that a value can be.
    fn bits_of(instr: &Instr) -> u64 {
        let constants = instr.constants().iter().map(|&bits| Self::Constant(0, bits));
        constants.chain(instr.alu_op().map(Self::Op)).fold(0, |all, letter| all | letter.bit())
    }
}

#[derive(Default)]
struct Fork {
    /// Where a variable leads, which any value fits.
    after_variable: Option<usize>,
    /// The bits of all the letters that can come next, after any number of variables.
    next_letters: u64,
    /// The rules whose word ends here.
    rules: Vec<usize>,
}

pub struct RuleIndex {
    forks: Vec<Fork>,
    /// A letter can lead several ways: at 8 bits, the literals 1 and 257 are the same constant.
    edges: FxHashMap<(usize, Letter), SmallVec<[usize; 1]>>,
}

pub type Candidates = SmallVec<[usize; 8]>;

impl RuleIndex {
    /// Rules go by their positions in this list.
    pub fn new<'r>(rules: impl Iterator<Item = &'r Rule>) -> Self {
        let mut index = Self { forks: vec![Fork::default()], edges: FxHashMap::default() };
        let mut children = FxHashMap::default();
        for (position, rule) in rules.enumerate() {
            let patterns = rule.search.all().into_iter().take(LONGEST_WORD);
            let mut word: Vec<_> = patterns.map(|pattern| letters(rule, pattern)).collect();
            // Variables at the end rule nothing out.
            while word.pop_if(|letters| letters.is_empty()).is_some() {}
            let (mut fork, mut since_letter) = (0, Vec::new());
            for letters in word {
                since_letter.push(fork);
                for &earlier in &since_letter {
                    index.forks[earlier].next_letters |=
                        letters.iter().fold(0, |all, it| all | it.bit());
                }
                since_letter.retain(|_| letters.is_empty());
                let child = children.entry((fork, letters));
                fork = *child.or_insert_with_key(|(from, letters)| index.add(*from, letters));
            }
            index.forks[fork].rules.push(position);
        }
        index
    }

    fn add(&mut self, from: usize, letters: &[Letter]) -> usize {
        let new = self.forks.len();
        self.forks.push(Fork::default());
        if letters.is_empty() {
            self.forks[from].after_variable = Some(new);
        }
        for &letter in letters {
            self.edges.entry((from, letter)).or_default().push(new);
        }
        new
    }

    /// In order. All rules that fit are among them.
    #[inline]
    pub fn candidates(&self, shader: &Shader, id: InstrId) -> Candidates {
        let mut found = Candidates::new();
        self.follow_op(shader, 0, &shader[id], &[], &mut found);
        if found.len() > 1 {
            crate::ir::sort_by_rank(&mut found, |&rule| rule as u128);
            found.dedup();
        }
        found
    }

    /// `rest` has the values that are still to be spelled.
    fn descend(&self, shader: &Shader, number: usize, rest: &[InstrId], found: &mut Candidates) {
        let [value, rest @ ..] = rest else { return };
        if let Some(next) = self.forks[number].after_variable {
            self.descend(shader, next, rest, found);
        }
        let instr = &shader[*value];
        self.follow_op(shader, number, instr, rest, found);
        // A swizzle may pick any component of a constant.
        for (position, &bits) in instr.constants().iter().enumerate() {
            if !instr.constants()[..position].contains(&bits) {
                for &next in self.leads_to(number, Letter::Constant(instr.shape().bits, bits)) {
                    found.extend(self.forks[next].rules.iter().copied());
                    self.descend(shader, next, rest, found);
                }
            }
        }
    }

    #[inline]
    fn follow_op(
        &self,
        shader: &Shader,
        number: usize,
        instr: &Instr,
        rest: &[InstrId],
        found: &mut Candidates,
    ) {
        let Some(op) = instr.alu_op() else { return };
        for &next in self.leads_to(number, Letter::Op(op)) {
            let Fork { rules, next_letters, .. } = &self.forks[next];
            rules.iter().for_each(|&rule| found.push(rule));
            let values = || instr.srcs.iter().map(|src| src.value).chain(rest.iter().copied());
            if values().any(|value| Letter::bits_of(&shader[value]) & next_letters != 0) {
                let mut values: SmallVec<[_; 8]> = values().collect();
                self.descend(shader, next, &values, found);
                if op.info().is_commutative && instr.srcs.len() >= 2 {
                    values.swap(0, 1);
                    self.descend(shader, next, &values, found);
                }
            }
        }
    }

    #[inline(always)]
    fn leads_to(&self, number: usize, letter: Letter) -> &[usize] {
        let may_lead_on = self.forks[number].next_letters & letter.bit() != 0;
        may_lead_on.then(|| self.edges.get(&(number, letter))).flatten().map_or(&[], |next| next)
    }
}

/// Each way in which the top of a pattern can look in a shader. A variable has none.
fn letters(rule: &Rule, pattern: &Pattern) -> Vec<Letter> {
    match &pattern.form {
        PatternKind::Variable(_) => Vec::new(),
        PatternKind::Literal(literal) => {
            let sizes = rule.classes[pattern.size].each();
            sizes.map(|size| Letter::Constant(size, literal.bits(size))).collect()
        }
        PatternKind::Op(ops, _) => ops.iter().copied().map(Letter::Op).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::RuleSet;

    #[test]
    fn just_the_rules_that_an_expression_spells_are_candidates() {
        let rules = RuleSet::read(
            "(('iadd', ('imul', a, 3), b), a), (('iadd', ('imul', a, 259), b), a), (('iadd', a, b), a),
            (('isub', 3, a), a), (('isub', a, 3), a), (('iadd', ('b2i', a), 0), 0),",
        );
        let index = RuleIndex::new(rules.rules().map(|(_, rule)| rule));
        for (code, expected) in [
            ("32 %1 = load_const (3)\n32 %2 = imul %1, %0\n32 %3 = iadd %0, %2", &[0, 2][..]),
            ("8 %1 = load_const (3)\n8 %2 = imul %0, %1\n8 %3 = iadd %2, %2", &[0, 1, 2]),
            ("32x2 %1 = load_const (0, 3)\n32 %2 = isub %0, %1.y", &[4]),
            ("16 %1 = b2i16 %0\n16 %2 = load_const (0)\n16 %3 = iadd %2, %1", &[2, 5]),
            ("32 %1 = imul %0, %0", &[]),
        ] {
            let shader = crate::text::read(code).shader;
            let (last, _) = shader.code().last().unwrap();
            assert_eq!(&index.candidates(&shader, last)[..], expected, "{code}");
        }
    }
}
