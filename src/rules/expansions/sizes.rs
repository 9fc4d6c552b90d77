//! Works out the size of each value and number of an expansion, for one instruction.
//!
//! Components follow from operands. Bits follow from uses too, as in a rule: the 0 of `bcsel %c, 0, %x`
//! has those of `%x`. What nothing decides has 32 bits and one component, as in a fragment.

use super::expansion::{Action, Expansion, Line, Operand, Size};
use super::formula::Formula;
use super::ops::Op;
use super::pieces::mistake_at;
use super::site::Site;
use crate::ir::{AluInfo, IntrinsicOp, Shape};
use crate::rules::Literal;
use crate::rules::sizes::{Clash, Classes, Sizes};
use crate::text::syntax::{Result, SyntaxError};
use std::ops::Range;

pub struct Shapes {
    pub values: Vec<Shape>,
    /// For each line, what it needs of each operand.
    pub operands: Vec<Vec<Shape>>,
}

struct Inference<'a> {
    expansion: &'a Expansion,
    site: &'a Site,
    /// Each value's class of bit sizes has that value's number.
    classes: Classes,
    components: Vec<u8>,
}

pub fn infer(expansion: &Expansion, site: &Site) -> Result<Shapes> {
    let (classes, components) = (Classes::default(), vec![1; expansion.values.len()]);
    let mut inference = Inference { expansion, site, classes, components };
    let given = inference.start()?;
    while inference.widen(&given) {}
    let mut operands = Vec::new();
    for line in &expansion.body {
        let bits = inference.join_bits(line)?;
        let components =
            (0..bits.len()).map(|position| inference.needed_components(line, position));
        operands.push(bits.into_iter().zip(components.collect::<Result<Vec<_>>>()?));
    }
    let shape = |(class, components)| Shape::new(inference.bits(class), components);
    Ok(Shapes {
        values: inference.components.iter().copied().enumerate().map(shape).collect(),
        operands: operands.into_iter().map(|line| line.map(shape).collect()).collect(),
    })
}

impl Inference<'_> {
    /// Notes the sizes that need no inference, and returns those.
    fn start(&mut self) -> Result<Vec<Option<Shape>>> {
        let mut given: Vec<_> = self.site.operands.iter().copied().map(Some).collect();
        given.resize(self.components.len(), None);
        for line in &self.expansion.body {
            if let Some(value) = line.value {
                given[value] = self.given_shape(line)?;
            }
        }
        for (value, shape) in given.iter().enumerate() {
            self.classes.add(shape.map_or(Sizes::ANY, |shape| Sizes::of([shape.bits])));
            self.components[value] = shape.map_or(1, |shape| shape.components);
        }
        Ok(given)
    }

    fn given_shape(&self, line: &Line) -> Result<Option<Shape>> {
        use IntrinsicOp::{GetSsboSize, GetUboSize};
        let is_yielded = line.value == self.expansion.yielded();
        let is_like_result =
            is_yielded || self.expansion.is_same_op(line) && self.expansion.head.has_value;
        Ok(match (&line.size, &line.action) {
            (Some(Size::Fixed(shape)), _) => Some(*shape),
            (Some(Size::Computed { bits, components }), _) => {
                Some(self.computed_shape(line, bits, components.as_ref())?)
            }
            _ if alu_info(line).is_some() => None,
            (_, Action::Op { op: Op::Intrinsic(GetSsboSize | GetUboSize), .. }) => {
                Some(Shape::scalar(32))
            }
            _ => is_like_result.then_some(self.site.result),
        })
    }

    fn computed_shape(
        &self,
        line: &Line,
        bits: &Formula,
        count: Option<&Formula>,
    ) -> Result<Shape> {
        let count = count.map_or(Ok(1), |count| count.integer(self.site))?;
        match (bits.integer(self.site)?, count) {
            (bits @ (1 | 8 | 16 | 32 | 64), 1..=16) => Ok(Shape::new(bits as u8, count as u8)),
            (bits, _) => Err(mistake_at(&line.range, format!("{bits}x{count} is no size"))),
        }
    }

    /// Gives each value as many components as its operands have. A loop's phi learns of its second
    /// operand only after a sweep, so this says whether anything has changed.
    fn widen(&mut self, given: &[Option<Shape>]) -> bool {
        let mut has_changed = false;
        for line in &self.expansion.body {
            let Some(value) = line.value.filter(|&value| given[value].is_none()) else { continue };
            let widths = line.operands.iter().map(|operand| self.width(operand));
            let count = match (alu_info(line), &line.action) {
                (Some(info), _) => info.result.components.or_else(|| {
                    let typed = widths.zip(info.operands);
                    typed.filter(|(_, ty)| ty.components.is_none()).map(|(width, _)| width).max()
                }),
                (_, Action::Phi(_)) => widths.max(),
                (_, Action::Constant) => Some(line.operands.len() as u8),
                _ => None,
            };
            has_changed |= count.unwrap_or(1) != self.components[value];
            self.components[value] = count.unwrap_or(1);
        }
        has_changed
    }

    fn width(&self, operand: &Operand) -> u8 {
        match operand {
            Operand::Value { value, swizzle, .. } if swizzle.is_empty() => self.components[*value],
            Operand::Value { swizzle, .. } => swizzle.len(),
            Operand::Number(_) => 1,
        }
    }

    /// How many components a line reads of an operand, if that has them.
    fn needed_components(&self, line: &Line, position: usize) -> Result<u8> {
        let (operand, own) = (&line.operands[position], line.value.map(|it| self.components[it]));
        let (has, mut may_spread) = (self.width(operand), matches!(operand, Operand::Number(_)));
        let needs = match (alu_info(line), &line.action) {
            (Some(info), _) => {
                may_spread |= has == 1 && info.operands[position].components.is_none();
                info.operands[position].components.or(own)
            }
            (_, Action::Phi(_)) => own,
            (_, Action::Yield) => Some(self.site.result.components),
            (_, Action::If | Action::Constant) => Some(1),
            _ if may_spread => self.usual_width(line, position),
            _ => {
                self.check_guess(line, position)?;
                Some(has)
            }
        };
        let needs = needs.unwrap_or(1);
        let message = match operand {
            Operand::Value { value, swizzle, .. } if !swizzle.fits(self.components[*value]) => {
                format!("the swizzle reaches past {}", counted(self.components[*value]))
            }
            _ if has != needs && !may_spread => {
                format!("this has {}, but needs {needs} here", counted(has))
            }
            _ => return Ok(needs),
        };
        Err(mistake_at(operand.range(), message))
    }

    /// Of an operand of an intrinsic, or of an unknown op.
    fn usual_width(&self, line: &Line, position: usize) -> Option<u8> {
        let inherited = self.inherited(line, position).map(|shape| shape.components);
        inherited.or(fixed_width(line, position))
    }

    /// An op that takes a vector of any length may well give one, so one component would be a poor guess.
    fn check_guess(&self, line: &Line, position: usize) -> Result<()> {
        let is_free = fixed_width(line, position).is_none();
        if is_free && self.width(&line.operands[position]) > 1 && line.value.is_some() {
            let message = "nothing says what size this has; state it, as in `32x4 %x =`";
            self.given_shape(line)?.ok_or_else(|| mistake_at(&line.range, message))?;
        }
        Ok(())
    }

    fn inherited(&self, line: &Line, position: usize) -> Option<Shape> {
        self.site.operands.get(position).copied().filter(|_| self.expansion.is_same_op(line))
    }

    /// Notes what a line says about bit sizes, and returns the class of each operand.
    fn join_bits(&mut self, line: &Line) -> Result<Vec<usize>> {
        let (info, own) = (alu_info(line), line.value.unwrap_or(0));
        let shared = match (info, &line.action) {
            (Some(info), _) => self.alu_result(line, info)?,
            (_, Action::Phi(_) | Action::Constant) => own,
            (_, Action::Yield) => self.classes.add(Sizes::of([self.site.result.bits])),
            (_, Action::If) => self.classes.add(Sizes::of([1])),
            _ => return self.loose_operands(line),
        };
        if matches!(line.action, Action::Constant)
            && ![1, self.components[own].into()].contains(&line.operands.len())
        {
            let message = format!("this constant needs {}", counted(self.components[own]));
            return Err(mistake_at(&line.range, message));
        }
        let mut classes = Vec::new();
        for (position, operand) in line.operands.iter().enumerate() {
            let (class, ty) = (self.class_of(operand)?, info.map(|info| &info.operands[position]));
            if let Some(ty) = ty {
                self.classes.restrict(class, Sizes::of_type(ty)).map_err(at(operand.range()))?;
            }
            if ty.is_none_or(|ty| ty.bits.is_none()) {
                self.classes.join(class, shared).map_err(at(operand.range()))?;
            }
            classes.push(class);
        }
        Ok(classes)
    }

    /// Returns the class of the operands that have no fixed size.
    fn alu_result(&mut self, line: &Line, info: &AluInfo) -> Result<usize> {
        let own = line.value.unwrap_or(0);
        if !matches!(line.action, Action::Op { op: Op::Conversion(_), .. }) {
            self.classes.restrict(own, Sizes::of_type(&info.result)).map_err(at(&line.range))?;
        }
        if let Some(count) = info.result.components.filter(|&it| it != self.components[own]) {
            return Err(mistake_at(&line.range, format!("this op gives {}", counted(count))));
        }
        Ok(if info.result.bits.is_none() { own } else { self.classes.add(Sizes::ANY) })
    }

    /// The tables do not have the bit sizes of an intrinsic's operands.
    fn loose_operands(&mut self, line: &Line) -> Result<Vec<usize>> {
        let mut classes = Vec::new();
        for (position, operand) in line.operands.iter().enumerate() {
            let class = self.class_of(operand)?;
            if let (Operand::Number(_), Some(shape)) = (operand, self.inherited(line, position)) {
                self.classes
                    .restrict(class, Sizes::of([shape.bits]))
                    .map_err(at(operand.range()))?;
            }
            classes.push(class);
        }
        Ok(classes)
    }

    fn class_of(&mut self, operand: &Operand) -> Result<usize> {
        Ok(match operand {
            Operand::Value { value, .. } => *value,
            Operand::Number(formula) => self.classes.add(match formula.value(self.site)? {
                Literal::Int(_) => Sizes::ANY,
                Literal::Float(_) => Sizes::FLOAT,
                Literal::Bool(_) => Sizes::of([1]),
            }),
        })
    }

    fn bits(&self, class: usize) -> u8 {
        let sizes = self.classes.sizes(class);
        sizes.each().next().filter(|_| sizes.is_fixed()).unwrap_or(32)
    }
}

pub fn alu_info(line: &Line) -> Option<&'static AluInfo> {
    match line.action {
        Action::Op { op: Op::Alu(op) | Op::Conversion(op), .. } => Some(op.info()),
        _ => None,
    }
}

/// The components of an intrinsic's operand, where the table fixes them.
fn fixed_width(line: &Line, position: usize) -> Option<u8> {
    let Action::Op { op: Op::Intrinsic(op), .. } = line.action else { return None };
    let form = op.info().forms.iter().find(|form| form.len() == line.operands.len())?;
    Some(form[position]).filter(|&width| width > 0)
}

fn counted(components: u8) -> String {
    format!("{components} component{}", if components == 1 { "" } else { "s" })
}

fn at(range: &Range<usize>) -> impl Fn(Clash) -> SyntaxError {
    move |clash| mistake_at(range, clash)
}
