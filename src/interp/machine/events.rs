//! What a run does besides computing and storing: unknown ops, emitted vertices and volatile accesses.
//! Each leaves a record in memory, which is then a result like any other.

use super::{Invocation, Machine, Start};
use crate::interp::noise::{fraction, hash, hash_text};
use crate::interp::program::{Action, Op, Opaque, OpaqueEffect};
use crate::interp::{Name, Space, StandIn};
use crate::ir::{Index, float_bits, truncate};
use crate::semantics::{Certainty, Component, Vector};

impl Machine<'_, '_> {
    /// Runs an op without a meaning as some function of its operands.
    pub(super) fn stand_in(
        &mut self,
        invocation: &mut Invocation,
        op: &Op,
        opaque: &Opaque,
    ) -> Vector {
        let handles =
            self.pointers.iter().flatten().map(|&pointer| hash_text(&self.describe(pointer)));
        // What a load gives may change with each write.
        let writes = if opaque.reaches_memory && opaque.effect != OpaqueEffect::Event {
            invocation.writes
        } else {
            0
        };
        let call = hash([opaque.hash, self.feed.inputs.seed.into(), hash(handles), writes]);
        let operands = |component: usize| {
            let parts = self.operands.iter().flat_map(|operand| match opaque.is_per_component {
                true => operand.components.get(component..=component).unwrap_or_default(),
                false => &operand.components,
            });
            parts
                .map(|part| {
                    part.known()
                        .map(|bits| if part.certainty == Certainty::SomeNan { 1 } else { bits })
                })
                .collect::<Option<Vec<_>>>()
        };
        let moment = if opaque.effect == OpaqueEffect::Event { invocation.events + 1 } else { 0 };
        let components = (0..op.shape.components.into()).map(|component: usize| {
            let position = if opaque.is_per_component { 0 } else { component as u64 };
            let noise =
                operands(component).map(|operands| hash([call, moment, position, hash(operands)]));
            noise.map_or(Component::UNDEFINED, |noise| {
                Component::exact(plausible(noise, self.feed.inputs.seed, op.shape.bits))
            })
        });
        let result = Vector { bits: op.shape.bits, components: components.collect() };
        let parts = if opaque.is_per_component { op.shape.components.into() } else { 1 };
        let calls =
            (0..parts).map(|part| hash([call, moment, hash(operands(part).unwrap_or_default())]));
        let stand_in =
            self.outcome.stand_ins.entry(opaque.name.clone()).or_insert_with(|| StandIn {
                instr: op.id,
                is_driver_input: opaque.is_driver_input,
                has_effect: opaque.effect != OpaqueEffect::None,
                calls: Default::default(),
            });
        let new_calls = calls.filter(|&call| stand_in.calls.insert(call)).count();
        self.footprint += 16 * new_calls as u64;
        match opaque.effect {
            _ if invocation.is_helper => {}
            OpaqueEffect::None => {}
            OpaqueEffect::Unknown => {
                let operands = hash(operands(0).unwrap_or_default());
                let sum = self.outcome.call_sums.entry(opaque.name.clone()).or_default();
                *sum = sum.wrapping_add(hash([call, self.running, operands]));
            }
            OpaqueEffect::Event => {
                invocation.events += 1;
                invocation.writes += u64::from(opaque.reaches_memory);
                invocation.unknown_stores += u64::from(opaque.reaches_memory);
                let operands = self.operands.iter().flat_map(|operand| {
                    let halves = if operand.bits > 32 { &[0, 32][..] } else { &[0] };
                    operand.components.iter().flat_map(move |part| {
                        halves
                            .iter()
                            .map(move |shift| Component { bits: part.bits >> shift, ..*part })
                    })
                });
                let mut record = vec![Component::exact(moment), Component::exact(opaque.hash)];
                record.extend(operands);
                self.append(&opaque.name, &record);
            }
        }
        result
    }

    /// The ops of a geometry shader. A vertex's record has its stream, and whether it starts a primitive.
    pub(super) fn assemble_primitives(&mut self, invocation: &mut Invocation, op: &Op) {
        let (shader, conventions) = (&self.program.shader, self.settings.conventions);
        let stream = shader[op.id].indices().unsigned(Index::StreamId).unwrap_or(0);
        let own = 1 << (stream % 8);
        if conventions.records_vertex_counts && !self.operands.is_empty() {
            let counts = self.operands.iter().map(|operand| operand.component(0));
            let record: Vec<_> = [Component::exact(stream)].into_iter().chain(counts).collect();
            self.append("vertex counts", &record);
        }
        match op.action {
            Action::EmitVertex => {
                let is_first = invocation.open_primitives & own == 0;
                self.append("emit_vertex", &[stream, is_first.into()].map(Component::exact));
                invocation.open_primitives |= own;
                invocation.emitted_vertices += 1;
                invocation.io.retain(|(name, _)| name.space != Space::Output);
            }
            Action::EndPrimitive => invocation.open_primitives &= !own,
            _ => {
                // The vertices of an incomplete primitive, or of another stream, need not be counted.
                let counts_all = shader.header.get("output_primitive") == Some("POINTS")
                    && invocation.open_primitives & !own == 0
                    && shader.header.get("active_stream_mask").is_none_or(|mask| mask == "0x01");
                let (count, emitted) = (self.known(0, 0), invocation.emitted_vertices);
                let is_wrong =
                    count.is_some_and(|count| count > emitted || counts_all && count < emitted);
                if is_wrong && !conventions.records_vertex_counts {
                    self.report_undefined(
                        op,
                        "does not give the number of vertices that were emitted",
                    );
                }
            }
        }
    }

    /// Each invocation has a list for each op. Its first word counts the others.
    fn append(&mut self, op: &str, record: &[Component]) {
        let name = Name::word(Space::Event, op);
        let name = match self.running {
            0 => name,
            number => name.with(format_args!(" of invocation {number}")),
        };
        let list = self.named_region(&name, 4, Start::Zero);
        let mut end = self.regions[list].size;
        for &word in record {
            self.put(list, end, 32, word.doubted(self.doubt), false);
            end += 4;
        }
        self.put_word(list, 0, end / 4 - 1);
        (self.regions[list].size, self.regions[list].last_stored) = (end, Some((false, 32)));
    }

    /// Counts a volatile access in the results, and returns how many there were to that word before.
    pub(super) fn count_volatile(&mut self, region: usize, position: u64) -> u64 {
        let (name, size) = (&self.regions[region].name, self.regions[region].size);
        // Shared and private memory may be laid out anew, so positions in it mean nothing.
        let has_fixed_layout = matches!(name.space, Space::Ssbo | Space::Global | Space::Image);
        let position = if has_fixed_layout { position & !3 } else { 0 };
        let name = match name.is_buffer() || name.space == Space::Image {
            true => format!("volatile accesses to {name}"),
            false => "volatile accesses to other memory".into(),
        };
        let counts = self.named_region(&Name::word(Space::Event, name), size, Start::Zero);
        let count = self.regions[counts].stored(position, 32).bits;
        self.put_word(counts, position, count + 1);
        self.regions[counts].last_stored = Some((false, 32));
        count
    }

    /// The clock goes up by a little with each reading. The readings are counted, since dropping an unused
    /// one is allowed and changes all the later ones.
    pub(super) fn clock(&mut self, invocation: &mut Invocation, op: &Op) -> Vector {
        const MOST_TICKS: u64 = 1000;
        invocation.clock_readings += 1;
        *self.outcome.call_sums.entry("shader_clock".into()).or_default() += 1;
        let (seed, readings) = (u64::from(self.feed.inputs.seed), invocation.clock_readings);
        let time = (seed << 20) + readings * MOST_TICKS + hash([seed, readings]) % MOST_TICKS;
        super::masks::vector_of(time.into(), op.shape)
    }
}

/// Turns noise into a value that a shader can use: an offset, a float, a small index or any bits. The seed
/// picks which, and not the value's use, since two shaders with the same op must get the same value.
fn plausible(noise: u64, seed: u32, bits: u8) -> u64 {
    let value = match seed % 4 {
        _ if bits < 16 => noise,
        0 => noise % 64 * 16,
        1 => float_bits(fraction(noise) * 4.0 - 2.0, bits),
        2 => noise % 4,
        _ => noise,
    };
    truncate(value, bits)
}
