//! Runs a program. Workgroups run one after the other, x first. Within one, each invocation runs
//! until it ends or reaches a barrier, in order of its local index.

mod access;
mod copy;
mod derefs;
mod execute;
mod ids;
mod image;
mod place;
mod printf;
mod private;
mod regions;
mod texture;

use super::memory::{Region, Start};
use super::pointer::{Pointer, Target};
pub use printf::argument_bytes;

use super::conventions::Conventions;
use super::inputs::{Feed, Role};
use super::program::{Action, Op, Program};
use super::{End, Event, Incident, MemoryAccess, Name, Outcome, Space};
use crate::ir::{InstrId, VarId};
use crate::limits;
use crate::semantics::{Certainty, Vector};
use ids::Ids;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug)]
pub struct Settings<'a> {
    pub conventions: Conventions,
    pub max_steps: u64,
    /// The certainty of a result that NIR leaves open. Undefined, for a run that another is held to.
    pub unpromised: Certainty,
    /// The invocation to record, counting through all workgroups.
    pub followed: Option<u64>,
    /// A byte of memory whose changes to record.
    pub watched: Option<(&'a Name, u64)>,
}

struct Machine<'a, 'f> {
    program: &'a Program,
    feed: &'a mut Feed<'f>,
    settings: Settings<'a>,
    outcome: Outcome,
    regions: Vec<Region>,
    named: FxHashMap<Name, usize>,
    /// The regions of buffers, by their block indices.
    blocks: FxHashMap<(Space, u64), usize>,
    /// Private regions whose owners have ended.
    spare_regions: Vec<usize>,
    spare_registers: Vec<Vec<Value>>,
    live_registers: usize,
    /// The incidents so far. For an access: whether it wrote, and whether it could fit at all.
    reported: FxHashSet<(InstrId, Option<(bool, bool)>)>,
    emitted_vertices: u64,
    /// The current op's operands, and the last access, which are kept to save allocating them.
    operands: Vec<Vector>,
    access: Option<MemoryAccess>,
    /// The number of the invocation whose turn it is.
    running: u64,
    is_following: bool,
    has_undefined_behaviour: bool,
}

#[derive(Clone, Default)]
struct Value {
    vector: Vector,
    pointer: Option<Pointer>,
}

struct Invocation {
    number: u64,
    ids: Ids,
    callers: Vec<Frame>,
    frame: Frame,
    /// Its own copies of global variables, and its scratch memory under `None`.
    private: FxHashMap<Option<VarId>, usize>,
}

struct Frame {
    routine: usize,
    block: usize,
    next_op: usize,
    registers: Vec<Value>,
    parameters: Vec<Value>,
    /// The regions of its variables and registers.
    locals: FxHashMap<Option<VarId>, usize>,
    declared_registers: Vec<usize>,
}

/// What happens after an op.
enum Flow {
    Next,
    Successor(usize),
    Call(usize),
    Wait,
    End,
}

type Step<T = ()> = Result<T, End>;

pub fn run(program: &Program, feed: &mut Feed, settings: Settings) -> Outcome {
    let mut machine = Machine {
        program,
        feed,
        settings,
        outcome: Outcome::default(),
        regions: Vec::new(),
        named: FxHashMap::default(),
        blocks: FxHashMap::default(),
        spare_regions: Vec::new(),
        spare_registers: Vec::new(),
        live_registers: 0,
        reported: FxHashSet::default(),
        emitted_vertices: 0,
        operands: Vec::new(),
        access: None,
        running: 0,
        is_following: false,
        has_undefined_behaviour: false,
    };
    let end = machine.run_workgroups().err().unwrap_or_default();
    let Machine { mut outcome, regions, named, .. } = machine;
    let named: FxHashSet<_> = named.into_values().collect();
    let regions = regions.into_iter().enumerate().filter(|(index, _)| named.contains(index));
    outcome.memory = regions.map(|(_, region)| (region.name.clone(), region)).collect();
    Outcome { end, ..outcome }
}

impl Machine<'_, '_> {
    fn run_workgroups(&mut self) -> Step {
        let no_code = End::Stuck { instr: None, reason: "the shader has no code".into() };
        let entry = self.program.entry.ok_or(no_code)?;
        let launch = self.feed.inputs.launch;
        let size = launch.workgroup_size.unwrap_or(self.program.workgroup_size);
        for workgroup in ids::grid(launch.workgroups) {
            self.start_workgroup();
            let mut waiting = VecDeque::new();
            for local in ids::grid(size).take(launch.invocations.unwrap_or(u32::MAX) as usize) {
                let invocation = Invocation {
                    number: self.outcome.invocations,
                    ids: Ids::new(&launch, size, workgroup, local),
                    callers: Vec::new(),
                    frame: self.frame(entry, Vec::new())?,
                    private: FxHashMap::default(),
                };
                self.outcome.invocations += 1;
                waiting.extend(self.resume(invocation)?);
            }
            while let Some(invocation) = waiting.pop_front() {
                waiting.extend(self.resume(invocation)?);
            }
        }
        Ok(())
    }

    /// Runs an invocation, and gives it back if it has to wait at a barrier.
    fn resume(&mut self, mut invocation: Invocation) -> Step<Option<Invocation>> {
        let program = self.program;
        self.running = invocation.number;
        self.is_following = self.settings.followed == Some(invocation.number);
        loop {
            self.charge(1)?;
            let frame = &mut invocation.frame;
            let block = &program.routines[frame.routine].blocks[frame.block];
            let op = block.ops.get(frame.next_op);
            frame.next_op += 1;
            let flow = match op {
                Some(op) => self.execute(&mut invocation, op)?,
                None => Flow::Successor(0),
            };
            // A run that another is held to is of no more use once it is undefined.
            if self.has_undefined_behaviour && self.settings.unpromised == Certainty::Undefined {
                return Err(End::Finished);
            }
            match flow {
                Flow::Next => {}
                Flow::Wait => return Ok(Some(invocation)),
                Flow::End => break,
                Flow::Call(routine) => {
                    let arguments = op.iter().flat_map(|op| &op.operands);
                    let arguments = arguments
                        .map(|(register, _)| invocation.frame.registers[*register].clone());
                    let callee = self.frame(routine, arguments.collect())?;
                    invocation.callers.push(std::mem::replace(&mut invocation.frame, callee));
                }
                Flow::Successor(index) => match block.successors.get(index) {
                    Some(&successor) => self.enter(&mut invocation.frame, successor)?,
                    None => match invocation.callers.pop() {
                        Some(caller) => {
                            self.release(std::mem::replace(&mut invocation.frame, caller))
                        }
                        None => {
                            self.keep_values(&invocation.frame);
                            break;
                        }
                    },
                },
            }
        }
        self.spare_regions.extend(invocation.private.into_values());
        invocation
            .callers
            .into_iter()
            .chain([invocation.frame])
            .for_each(|frame| self.release(frame));
        Ok(None)
    }

    /// Goes on in another block. Its phis all read before any of them writes.
    fn enter(&mut self, frame: &mut Frame, block: usize) -> Step {
        let blocks = &self.program.routines[frame.routine].blocks;
        let (from, phis) = (blocks[frame.block].id, &blocks[block].phis);
        (frame.block, frame.next_op) = (block, 0);
        self.charge(phis.len() as u64)?;
        let arriving = |phi: &Op| {
            let Action::Phi(predecessors) = &phi.action else { return None };
            let position =
                predecessors.iter().position(|&predecessor| Some(predecessor) == from)?;
            Some(frame.registers[phi.operands.get(position)?.0].clone())
        };
        let values = phis
            .iter()
            .map(|phi| arriving(phi).ok_or_else(|| self.stuck(phi, UNKNOWN_PREDECESSOR)));
        for (phi, value) in phis.iter().zip(values.collect::<Step<Vec<_>>>()?) {
            self.record(phi, &value);
            frame.registers[phi.register] = value;
        }
        Ok(())
    }

    fn frame(&mut self, routine: usize, parameters: Vec<Value>) -> Step<Frame> {
        let code = &self.program.routines[routine];
        self.live_registers += code.registers + FRAME_OVERHEAD;
        if self.live_registers > limits::LIVE_VALUES {
            return Err(End::Stuck {
                instr: None,
                reason: limits::Exceeded::LiveValues.to_string(),
            });
        }
        if let Some(phi) = code.blocks.first().and_then(|block| block.phis.first()) {
            return Err(self.stuck(phi, UNKNOWN_PREDECESSOR));
        }
        // Every value is defined before it is used, so old contents do no harm, unless code is missing.
        let mut registers =
            self.spare_registers.pop().filter(|_| !self.program.is_fragment).unwrap_or_default();
        if registers.len() < code.registers {
            self.charge((code.registers - registers.len()) as u64 / 8)?;
            registers.resize(code.registers, Value::default());
        }
        let (locals, declared_registers) = Default::default();
        Ok(Frame {
            routine,
            block: 0,
            next_op: 0,
            registers,
            parameters,
            locals,
            declared_registers,
        })
    }

    fn release(&mut self, frame: Frame) {
        self.live_registers -= self.program.routines[frame.routine].registers + FRAME_OVERHEAD;
        self.spare_regions.extend(frame.locals.into_values().chain(frame.declared_registers));
        self.spare_registers.push(frame.registers);
    }

    fn keep_values(&mut self, frame: &Frame) {
        let outputs = &self.program.routines[frame.routine].outputs;
        let value =
            |(number, op): &(u64, Op)| (*number, frame.registers[op.register].vector.clone());
        self.outcome.values = outputs.iter().map(value).collect();
        self.outcome.float_values = outputs
            .iter()
            .filter(|(_, op)| op.role == Role::Float)
            .map(|(number, _)| *number)
            .collect();
    }

    fn charge(&mut self, steps: u64) -> Step {
        self.outcome.steps = self.outcome.steps.saturating_add(steps);
        if self.outcome.steps > self.settings.max_steps { Err(End::OutOfSteps) } else { Ok(()) }
    }

    fn record(&mut self, op: &Op, value: &Value) {
        if !self.is_following {
            return;
        }
        let access = self.access.take();
        if self.outcome.trace.len() < limits::TRACED_STEPS {
            let pointer = value.pointer.filter(|_| self.program.shader[op.id].deref().is_some());
            let target = pointer.map(|pointer| self.describe(pointer));
            self.outcome.trace.push(Event {
                instr: op.id,
                value: value.vector.clone(),
                float_components: op.float_components,
                target,
                access,
            });
        }
    }

    fn stuck(&self, op: &Op, reason: &str) -> End {
        let name = self.program.shader[op.id].name();
        End::Stuck { instr: Some(op.id), reason: format!("`{name:.60}` cannot be run: {reason}") }
    }

    /// Notes that something undefined steers the run: a branch, or where a store goes.
    fn report_undefined(&mut self, op: &Op, what: &str) {
        self.has_undefined_behaviour = true;
        if self.reported.insert((op.id, None)) {
            let message = format!("`{}` {what}", self.program.shader[op.id].name());
            self.outcome.incidents.push(Incident {
                instr: op.id,
                invocation: self.running,
                out_of_bounds: None,
                message,
                is_undefined_behaviour: true,
            });
        }
    }
}

/// What a frame costs besides its values, so that endless recursion meets the limit too.
const FRAME_OVERHEAD: usize = 8;
const UNKNOWN_PREDECESSOR: &str = "the block that control comes from is not in the dump";
