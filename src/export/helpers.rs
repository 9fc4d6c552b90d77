//! What `nir_builder` has no single call for. A test's fixture defines those that it uses.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Helper {
    StructType,
    Initializer,
    DeclareFunction,
    ImmVector,
    Alu,
    CreatePhi,
    PlacePhi,
    CountComponents,
    CountSlots,
    CountBytes,
    FoldAndCompare,
}

impl Helper {
    pub fn definition(self) -> &'static str {
        match self {
            Self::StructType => STRUCT_TYPE,
            Self::Initializer => INITIALIZER,
            Self::DeclareFunction => DECLARE_FUNCTION,
            Self::ImmVector => IMM_VECTOR,
            Self::Alu => ALU,
            Self::CreatePhi => CREATE_PHI,
            Self::PlacePhi => PLACE_PHI,
            Self::CountComponents => COUNT_COMPONENTS,
            Self::CountSlots => COUNT_SLOTS,
            Self::CountBytes => COUNT_BYTES,
            Self::FoldAndCompare => FOLD_AND_COMPARE,
        }
    }
}

const STRUCT_TYPE: &str = "   struct member {
      const glsl_type *type;
      const char *name;
      int offset = -1;
   };

   const glsl_type *struct_type(const char *name, std::vector<member> members, bool packed = false)
   {
      std::vector<glsl_struct_field> fields;
      for (const member &m : members) {
         fields.emplace_back(m.type, m.name);
         fields.back().offset = m.offset;
      }
      return glsl_struct_type(fields.data(), fields.size(), name, packed);
   }
";

const INITIALIZER: &str =
    "   /* Takes the bits of each scalar in order. Those after the last are zero. */
   nir_constant *initializer(const glsl_type *type, std::vector<uint64_t> scalars)
   {
      size_t next = 0;
      return constant(type, scalars, next);
   }

   nir_constant *constant(const glsl_type *type, const std::vector<uint64_t> &scalars, size_t &next)
   {
      nir_constant *c = rzalloc(b->shader, nir_constant);
      c->is_null_constant = scalars.empty();
      if (glsl_type_is_vector_or_scalar(type)) {
         for (unsigned i = 0; i < glsl_get_vector_elements(type) && next < scalars.size(); i++)
            c->values[i] = nir_const_value_for_raw_uint(scalars[next++], glsl_get_bit_size(type));
         return c;
      }

      c->num_elements = glsl_get_length(type);
      c->elements = ralloc_array(b->shader, nir_constant *, c->num_elements);
      for (unsigned i = 0; i < c->num_elements; i++) {
         const glsl_type *part = glsl_type_is_struct(type) ? glsl_get_struct_field(type, i)
                                                           : glsl_get_array_element(type);
         c->elements[i] = constant(part, scalars, next);
      }
      return c;
   }
";

const DECLARE_FUNCTION: &str = "   /* Takes the components and the bit size of each parameter. */
   nir_function *declare_function(const char *name, std::vector<std::pair<int, int>> params)
   {
      nir_function *function = nir_function_create(b->shader, name);
      function->params = rzalloc_array(b->shader, nir_parameter, params.size());
      for (auto [num_components, bit_size] : params) {
         function->params[function->num_params].num_components = num_components;
         function->params[function->num_params++].bit_size = bit_size;
      }
      return function;
   }
";

const IMM_VECTOR: &str =
    "   nir_def *imm_vector(unsigned bit_size, std::vector<uint64_t> components)
   {
      nir_const_value values[NIR_MAX_VEC_COMPONENTS];
      for (unsigned i = 0; i < components.size(); i++)
         values[i] = nir_const_value_for_raw_uint(components[i], bit_size);
      return nir_build_imm(b, components.size(), bit_size, values);
   }
";

const ALU: &str = "   struct operand {
      nir_def *def;
      std::vector<uint8_t> swizzle = {};
   };

   /* Keeps swizzles on the operands, where nir_swizzle() would add a mov. */
   nir_def *alu(nir_op op, unsigned num_components, unsigned bit_size, std::vector<operand> srcs)
   {
      nir_alu_instr *instr = nir_alu_instr_create(b->shader, op);
      instr->fp_math_ctrl = nir_op_valid_fp_math_ctrl(op, b->fp_math_ctrl);
      for (unsigned i = 0; i < srcs.size(); i++) {
         instr->src[i].src = nir_src_for_ssa(srcs[i].def);
         std::copy(srcs[i].swizzle.begin(), srcs[i].swizzle.end(), instr->src[i].swizzle);
      }
      nir_def_init(&instr->instr, &instr->def, num_components, bit_size);
      nir_builder_instr_insert(b, &instr->instr);
      return &instr->def;
   }
";

const CREATE_PHI: &str = "   nir_def *create_phi(unsigned num_components, unsigned bit_size)
   {
      nir_phi_instr *phi = nir_phi_instr_create(b->shader);
      nir_def_init(&phi->instr, &phi->def, num_components, bit_size);
      return &phi->def;
   }
";

const PLACE_PHI: &str =
    "   /* Blocks go by their number in program order, so all must be built by now. */
   void place_phi(nir_def *def, unsigned index, std::vector<std::pair<unsigned, nir_def *>> srcs)
   {
      std::vector<nir_block *> blocks;
      nir_foreach_block(block, b->impl)
         blocks.push_back(block);

      nir_phi_instr *phi = nir_def_as_phi(def);
      for (auto [pred, value] : srcs)
         nir_phi_instr_add_src(phi, blocks[pred], value);
      nir_instr_insert(nir_after_phis(blocks[index]), &phi->instr);
   }
";

const COUNT_COMPONENTS: &str =
    "   static int count_components(const glsl_type *type, bool bindless)
   {
      return glsl_get_component_slots(type);
   }
";

const COUNT_SLOTS: &str = "   static int count_slots(const glsl_type *type, bool bindless)
   {
      return glsl_count_attribute_slots(type, false);
   }
";

const COUNT_BYTES: &str = "   static int count_bytes(const glsl_type *type, bool bindless)
   {
      unsigned size, align;
      glsl_get_natural_size_align_bytes(type, &size, &align);
      return size;
   }
";

const FOLD_AND_COMPARE: &str = r#"   struct expectation {
      nir_instr *instr;
      unsigned src, component;
      uint64_t bits;
   };

   std::vector<std::pair<nir_def *, std::vector<uint64_t>>> given;
   std::vector<expectation> expected;

   /* What a load gives in the counterexample. The passes do not see it. */
   void give(nir_def *def, std::vector<uint64_t> components)
   {
      given.emplace_back(def, components);
   }

   /* What an operand of the last instruction must then be. */
   void expect_in_last(unsigned src, unsigned component, uint64_t bits)
   {
      expected.push_back({nir_builder_last_instr(b), src, component, bits});
   }

   void fold_and_compare()
   {
      nir_foreach_block(block, b->impl) {
         nir_foreach_instr_safe(instr, block) {
            for (auto &[def, components] : given) {
               if (nir_instr_def(instr) != def)
                  continue;
               nir_const_value values[NIR_MAX_VEC_COMPONENTS];
               for (unsigned i = 0; i < components.size(); i++)
                  values[i] = nir_const_value_for_raw_uint(components[i], def->bit_size);
               b->cursor = nir_before_instr(instr);
               nir_def_rewrite_uses(def, nir_build_imm(b, def->num_components, def->bit_size, values));
            }
         }
      }
      nir_progress(true, b->impl, nir_metadata_none);

      for (bool progress = true; progress;) {
         progress = nir_lower_vars_to_ssa(b->shader);
         progress |= nir_opt_constant_folding(b->shader);
         progress |= nir_opt_dead_cf(b->shader);
         progress |= nir_opt_remove_phis(b->shader);
      }

      size_t found = 0;
      nir_foreach_block(block, b->impl) {
         nir_foreach_instr(instr, block) {
            for (const expectation &e : expected) {
               if (instr != e.instr || instr->type != nir_instr_type_intrinsic)
                  continue;
               nir_src src = nir_instr_as_intrinsic(instr)->src[e.src];
               ASSERT_TRUE(nir_src_is_const(src)) << "a pass has replaced a load, so the result does not fold";
               EXPECT_EQ(nir_src_comp_as_uint(src, e.component), e.bits);
               found++;
            }
         }
      }
      EXPECT_EQ(found, expected.size()) << "a store is gone, or is not reached";
   }
"#;
