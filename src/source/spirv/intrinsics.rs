//! The instructions that become one intrinsic each: subgroup ops, derivatives, barriers and the like.

use super::module::*;
use super::translator::*;
use crate::ir::IntrinsicOp::*;
use crate::ir::*;
use spirv::{GroupOperation, MemorySemantics, Op, Scope};

/// An intrinsic with a result, and the position from which it takes the instruction's operands.
fn with_result(op: Op) -> Option<(IntrinsicOp, usize)> {
    let in_subgroup = match op {
        Op::GroupNonUniformElect => Some(Elect),
        Op::GroupNonUniformAll => Some(VoteAll),
        Op::GroupNonUniformAny => Some(VoteAny),
        Op::GroupNonUniformBroadcast => Some(ReadInvocation),
        Op::GroupNonUniformBroadcastFirst => Some(ReadFirstInvocation),
        Op::GroupNonUniformBallot => Some(Ballot),
        Op::GroupNonUniformInverseBallot => Some(InverseBallot),
        Op::GroupNonUniformBallotBitExtract => Some(BallotBitfieldExtract),
        Op::GroupNonUniformBallotFindLSB => Some(BallotFindLsb),
        Op::GroupNonUniformBallotFindMSB => Some(BallotFindMsb),
        Op::GroupNonUniformShuffle => Some(Shuffle),
        Op::GroupNonUniformShuffleXor => Some(ShuffleXor),
        Op::GroupNonUniformShuffleUp => Some(ShuffleUp),
        Op::GroupNonUniformShuffleDown => Some(ShuffleDown),
        Op::GroupNonUniformQuadBroadcast => Some(QuadBroadcast),
        _ => None,
    };
    let without_scope = match op {
        Op::SubgroupBallotKHR => Ballot,
        Op::SubgroupFirstInvocationKHR => ReadFirstInvocation,
        Op::SubgroupReadInvocationKHR => ReadInvocation,
        Op::SubgroupAllKHR => VoteAll,
        Op::SubgroupAnyKHR => VoteAny,
        Op::SubgroupAllEqualKHR => VoteIeq,
        Op::GroupNonUniformQuadAllKHR => QuadVoteAll,
        Op::GroupNonUniformQuadAnyKHR => QuadVoteAny,
        Op::DPdx => Ddx,
        Op::DPdy => Ddy,
        Op::DPdxFine => DdxFine,
        Op::DPdyFine => DdyFine,
        Op::DPdxCoarse => DdxCoarse,
        Op::DPdyCoarse => DdyCoarse,
        Op::IsHelperInvocationEXT => IsHelperInvocation,
        Op::ReportIntersectionKHR => ReportRayIntersection,
        Op::RayQueryProceedKHR => RqProceed,
        _ => return in_subgroup.map(|op| (op, 3)),
    };
    Some((without_scope, 2))
}

/// An intrinsic that takes all of the instruction's operands, and has no result.
fn without_result(op: Op) -> Option<IntrinsicOp> {
    Some(match op {
        Op::Kill | Op::TerminateInvocation => Terminate,
        Op::DemoteToHelperInvocation => Demote,
        Op::BeginInvocationInterlockEXT => BeginInvocationInterlock,
        Op::EndInvocationInterlockEXT => EndInvocationInterlock,
        Op::SetMeshOutputsEXT => SetVertexAndPrimitiveCount,
        Op::TraceRayKHR => TraceRay,
        Op::ExecuteCallableKHR => ExecuteCallable,
        Op::IgnoreIntersectionKHR => IgnoreRayIntersection,
        Op::TerminateRayKHR => TerminateRay,
        Op::RayQueryInitializeKHR => RqInitialize,
        Op::RayQueryTerminateKHR => RqTerminate,
        Op::RayQueryGenerateIntersectionKHR => RqGenerateIntersection,
        Op::RayQueryConfirmIntersectionKHR => RqConfirmIntersection,
        _ => return None,
    })
}

fn reduction_op(op: Op) -> Option<AluOp> {
    Some(match op {
        Op::GroupNonUniformIAdd => AluOp::Iadd,
        Op::GroupNonUniformFAdd => AluOp::Fadd,
        Op::GroupNonUniformIMul => AluOp::Imul,
        Op::GroupNonUniformFMul => AluOp::Fmul,
        Op::GroupNonUniformSMin => AluOp::Imin,
        Op::GroupNonUniformUMin => AluOp::Umin,
        Op::GroupNonUniformFMin => AluOp::Fmin,
        Op::GroupNonUniformSMax => AluOp::Imax,
        Op::GroupNonUniformUMax => AluOp::Umax,
        Op::GroupNonUniformFMax => AluOp::Fmax,
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd => AluOp::Iand,
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr => AluOp::Ior,
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => AluOp::Ixor,
        _ => return None,
    })
}

fn ray_query_value(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::RayQueryGetRayTMinKHR => "tmin",
        Op::RayQueryGetRayFlagsKHR => "flags",
        Op::RayQueryGetWorldRayDirectionKHR => "world_ray_direction",
        Op::RayQueryGetWorldRayOriginKHR => "world_ray_origin",
        Op::RayQueryGetIntersectionTypeKHR => "intersection_type",
        Op::RayQueryGetIntersectionTKHR => "intersection_t",
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR => "intersection_instance_custom_index",
        Op::RayQueryGetIntersectionInstanceIdKHR => "intersection_instance_id",
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
            "intersection_instance_sbt_index"
        }
        Op::RayQueryGetIntersectionGeometryIndexKHR => "intersection_geometry_index",
        Op::RayQueryGetIntersectionPrimitiveIndexKHR => "intersection_primitive_index",
        Op::RayQueryGetIntersectionBarycentricsKHR => "intersection_barycentrics",
        Op::RayQueryGetIntersectionFrontFaceKHR => "intersection_front_face",
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR => "intersection_candidate_aabb_opaque",
        Op::RayQueryGetIntersectionObjectRayDirectionKHR => "intersection_object_ray_direction",
        Op::RayQueryGetIntersectionObjectRayOriginKHR => "intersection_object_ray_origin",
        Op::RayQueryGetIntersectionObjectToWorldKHR => "intersection_object_to_world",
        Op::RayQueryGetIntersectionWorldToObjectKHR => "intersection_world_to_object",
        _ => return None,
    })
}

impl Translator<'_, '_, '_> {
    /// Scalars and vectors as they are, and a deref for each pointer.
    fn arguments(&mut self, ids: &[Id]) -> Result<Vec<Src>> {
        let argument = |&id: &Id| match self.value(id)? {
            Translated::Pointer(pointer)
                if pointer.class != spirv::StorageClass::PhysicalStorageBuffer =>
            {
                Ok(self.deref_chain(&pointer)?.deref)
            }
            Translated::Parts(_) => unsupported("a subgroup op on a matrix, an array or a struct"),
            value => self.number(&value),
        };
        ids.iter().map(argument).collect()
    }

    /// `None` if it is another kind of instruction.
    pub fn intrinsic_value(&mut self, it: &Instruction) -> Result<Option<Translated>> {
        let mut cluster = 0;
        let (op, operands) = match it.op {
            Op::Fwidth => return self.width(it, [Ddx, Ddy]),
            Op::FwidthFine => return self.width(it, [DdxFine, DdyFine]),
            Op::FwidthCoarse => return self.width(it, [DdxCoarse, DdyCoarse]),
            Op::ReadClockKHR => return self.clock(it),
            Op::ConvertUToAccelerationStructureKHR => {
                let address = self.operand(it, 2)?;
                return Ok(Some(Translated::Vector(self.bitcast(address, 64)?)));
            }
            Op::GroupNonUniformAllEqual => {
                let ty = self.globals.types.numeric(self.type_of(it.word(3)?)?)?;
                (if ty.base == BaseType::Float { VoteFeq } else { VoteIeq }, 3..4)
            }
            Op::GroupNonUniformQuadSwap => match self.literal(it, 4)? {
                0 => (QuadSwapHorizontal, 3..4),
                1 => (QuadSwapVertical, 3..4),
                _ => (QuadSwapDiagonal, 3..4),
            },
            Op::GroupNonUniformRotateKHR => {
                cluster = self.optional_literal(it, 5)?;
                (Rotate, 3..5)
            }
            Op::GroupNonUniformBallotBitCount => {
                let ops = [BallotBitCountReduce, BallotBitCountInclusive, BallotBitCountExclusive];
                (scan_kind(it, ops)?, 4..5)
            }
            op if reduction_op(op).is_some() => {
                cluster = self.optional_literal(it, 5)?;
                (scan_kind(it, [Reduce, InclusiveScan, ExclusiveScan])?, 4..5)
            }
            op => match (ray_query_value(op), with_result(op)) {
                (Some(value), _) => return self.ray_query(it, value),
                (_, Some((op, first))) => (op, first..it.operands.len()),
                _ => return Ok(None),
            },
        };
        let srcs = self.arguments(it.operands.get(operands).unwrap_or_default())?;
        let reduction = reduction_op(it.op).map_or("", AluOp::name);
        let settings: &Settings =
            &[(Index::ReductionOp, &reduction), (Index::ClusterSize, &cluster)];
        Ok(Some(Translated::Vector(self.intrinsic(op, &srcs, settings, self.result_shape(it)?))))
    }

    /// A constant operand that is 0 if it is left out.
    fn optional_literal(&self, it: &Instruction, position: usize) -> Result<u64> {
        if position < it.operands.len() { self.literal(it, position) } else { Ok(0) }
    }

    fn width(
        &mut self,
        it: &Instruction,
        derivatives: [IntrinsicOp; 2],
    ) -> Result<Option<Translated>> {
        let (x, shape) = (self.operand(it, 2)?, self.result_shape(it)?);
        let slopes = derivatives.map(|op| self.intrinsic(op, &[x], &[], shape));
        let sizes = slopes.map(|slope| self.b.op(AluOp::Fabs, [slope]));
        Ok(Some(Translated::Vector(self.b.op(AluOp::Fadd, sizes))))
    }

    fn clock(&mut self, it: &Instruction) -> Result<Option<Translated>> {
        let scope = self.scope(it, 2)?;
        let time =
            self.intrinsic(ShaderClock, &[], &[(Index::MemoryScope, &scope)], Shape::new(32, 2));
        Ok(Some(Translated::Vector(self.bitcast(time, self.result_shape(it)?.bits)?)))
    }

    fn ray_query(&mut self, it: &Instruction, value: &str) -> Result<Option<Translated>> {
        let (query, result) =
            (self.arguments(&[it.word(2)?])?, self.globals.types.numeric(it.word(0)?)?);
        let is_committed = self.optional_literal(it, 3)? == 1;
        let mut load = |column: u8| {
            let settings: &Settings = &[
                (Index::RayQueryValue, &value),
                (Index::Committed, &is_committed),
                (Index::Column, &column),
            ];
            self.intrinsic(RqLoad, &query, settings, result.shape())
        };
        Ok(Some(match result.columns {
            1 => Translated::Vector(load(0)),
            columns => Translated::of_vectors((0..columns).map(load)),
        }))
    }

    /// `None` if it is another kind of instruction.
    pub fn intrinsic_effect(&mut self, it: &Instruction) -> Option<Result<()>> {
        Some(match it.op {
            Op::ControlBarrier => self.scope(it, 0).and_then(|scope| self.barrier(it, scope, 1)),
            Op::MemoryBarrier => self.barrier(it, "NONE", 0),
            Op::EmitVertex | Op::EmitStreamVertex => self.on_stream(it, EmitVertex),
            Op::EndPrimitive | Op::EndStreamPrimitive => self.on_stream(it, EndPrimitive),
            Op::EmitMeshTasksEXT => self.launch_meshes(it),
            op => {
                let op = without_result(op)?;
                self.arguments(it.operands).map(|srcs| self.effect(op, &srcs, &[]))
            }
        })
    }

    fn scope(&self, it: &Instruction, position: usize) -> Result<&'static str> {
        Ok(match Scope::from_u32(self.literal(it, position)? as u32) {
            Some(Scope::Invocation) => "INVOCATION",
            Some(Scope::Subgroup) => "SUBGROUP",
            Some(Scope::Workgroup) => "WORKGROUP",
            Some(Scope::QueueFamily) => "QUEUE_FAMILY",
            Some(Scope::ShaderCallKHR) => "SHADER_CALL",
            Some(Scope::Device | Scope::CrossDevice) => "DEVICE",
            None => return damaged("a scope is none of SPIR-V's"),
        })
    }

    /// The memory scope is at `position`, and the semantics follow it.
    fn barrier(&mut self, it: &Instruction, execution: &str, position: usize) -> Result<()> {
        use MemorySemantics as Bits;
        let bits = Bits::from_bits_retain(self.literal(it, position + 1)? as u32);
        let words = |table: &[(Bits, &str)]| {
            let present = table.iter().filter(|(bit, _)| bits.intersects(*bit));
            present.map(|&(_, word)| word).collect::<Vec<_>>().join("|")
        };
        let both = Bits::ACQUIRE_RELEASE | Bits::SEQUENTIALLY_CONSISTENT;
        let semantics = words(&[(Bits::ACQUIRE | both, "ACQ"), (Bits::RELEASE | both, "REL")]);
        let modes = words(&[
            (Bits::OUTPUT_MEMORY, "shader_out"),
            (Bits::UNIFORM_MEMORY, "ssbo|global"),
            (Bits::WORKGROUP_MEMORY, "shared"),
            (Bits::IMAGE_MEMORY, "image"),
        ]);
        let (memory, semantics) = match semantics.is_empty() || modes.is_empty() {
            true => ("NONE", "NONE".into()),
            false => (self.scope(it, position)?, semantics),
        };
        let settings: &Settings = &[
            (Index::ExecutionScope, &execution),
            (Index::MemoryScope, &memory),
            (Index::MemSemantics, &semantics),
            (Index::MemModes, &modes),
        ];
        self.effect(Barrier, &[], settings);
        Ok(())
    }

    fn on_stream(&mut self, it: &Instruction, op: IntrinsicOp) -> Result<()> {
        let stream = self.optional_literal(it, 0)?;
        self.effect(op, &[], &[(Index::StreamId, &stream)]);
        Ok(())
    }

    fn launch_meshes(&mut self, it: &Instruction) -> Result<()> {
        let counts = self.arguments(&[it.word(0)?, it.word(1)?, it.word(2)?])?;
        let mut srcs = vec![self.b.vec(&counts)];
        srcs.extend(self.arguments(it.words_from(3))?);
        let op = if srcs.len() == 1 {
            LaunchMeshWorkgroups
        } else {
            LaunchMeshWorkgroupsWithPayloadDeref
        };
        self.effect(op, &srcs, &[(Index::Base, &0), (Index::Range, &0)]);
        Ok(())
    }

    /// As in Mesa, the arguments are stored in a struct, and the format stays on the host.
    pub fn printf(&mut self, it: &Instruction) -> Result<()> {
        let Some(format) = self.globals.module.strings.get(&it.word(4)?) else {
            return damaged("a printf has no format");
        };
        self.globals.module.budget.spend(format.len() / 8 + 4 * it.operands.len())?;
        let (values, mut fields) = (self.operands_from(it, 5)?, Vec::new());
        for (position, &id) in it.words_from(5).iter().enumerate() {
            let ty = self.globals.types.numeric(self.type_of(id)?)?;
            fields.push(Field::new(format!("arg_{position}").into(), ty.into()));
        }
        let arguments = if fields.is_empty() {
            self.b.undef(Shape::scalar(32))
        } else {
            let ty = self.globals.types.add_struct("printf_args", fields);
            let variable = self.temporary("args", ty);
            self.deref_variable(variable)
        };
        for (position, value) in values.into_iter().enumerate() {
            let (member, value) = (self.field(arguments, position)?, self.b.value(value));
            self.b.store_deref(member, value, "none");
        }
        let id = self.b.shader.printf_formats.len() as u32 + 1;
        self.b.shader.printf_formats.push(PrintfFormat { id, literal: c_literal(format).into() });
        self.intrinsic(Printf, &[arguments], &[(Index::FmtIdx, &id)], Shape::scalar(32));
        Ok(())
    }
}

/// Picks the reduction, the inclusive scan or the exclusive scan, as the instruction asks.
fn scan_kind(
    it: &Instruction,
    [all, inclusive, exclusive]: [IntrinsicOp; 3],
) -> Result<IntrinsicOp> {
    match it.choice(3, GroupOperation::from_u32)? {
        GroupOperation::Reduce | GroupOperation::ClusteredReduce => Ok(all),
        GroupOperation::InclusiveScan => Ok(inclusive),
        GroupOperation::ExclusiveScan => Ok(exclusive),
        _ => unsupported("partitioned subgroup ops"),
    }
}

fn c_literal(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' | '\n' | '\t' | '\r' => letter.escape_default().to_string(),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
