//! Variables, with all that their declarations say.

use super::{Cpp, Gap, Helper, Writer, cpp, names};
use crate::ir::{
    DerefStep, Guess, InstrId, IntrinsicOp, Packing, PrintfArguments, Qualifiers, Storage,
    StructDecl, SystemValue, VarId, Variable,
};

/// The qualifiers that are flags of the same name in a variable's `data`.
const FLAGS: &str = "bindless centroid sample patch invariant per_view per_primitive per_vertex \
    ray_query fb_fetch_output";
const PRECISIONS: names::Table = &[
    ("highp", "GLSL_PRECISION_HIGH"),
    ("mediump", "GLSL_PRECISION_MEDIUM"),
    ("lowp", "GLSL_PRECISION_LOW"),
];
/// The system values that are not named after the intrinsic that loads them.
const SYSTEM_VALUES: names::Table =
    &[("patch_vertices_in", "vertices_in"), ("global_size", "global_group_size")];

/// A field of a variable's `data`, and its value.
type Setting = (&'static str, String);

impl Writer<'_> {
    /// The structs that hold the arguments of a printf. Each has its own members, whatever its type's name.
    pub(super) fn find_printf_structs(&mut self) {
        let shader = self.shader;
        let calls = shader.code().filter(|(_, it)| it.intrinsic_op() == Some(IntrinsicOp::Printf));
        let arguments = PrintfArguments::of(shader);
        for &pointer in calls.filter_map(|(_, call)| call.srcs.last()) {
            match arguments.get(shader, pointer) {
                Ok((decl, is_guess)) => {
                    if is_guess {
                        self.note(Guess::Members(&decl).to_string());
                    }
                    let variable = self.whole_variable(pointer.value);
                    self.printf_structs.extend(variable.map(|variable| (variable, decl)));
                }
                Err(cause) => {
                    let error = self.gap("a `printf`", cause);
                    self.declarations.add(error);
                }
            }
        }
    }

    pub(super) fn printf_struct(&self, pointer: InstrId) -> Option<&StructDecl> {
        self.printf_structs.get(&self.whole_variable(pointer)?)
    }

    fn whole_variable(&self, pointer: InstrId) -> Option<VarId> {
        if let DerefStep::Var(id) = self.shader[pointer].deref()?.step { Some(id) } else { None }
    }

    /// Its name in C++. The first call declares it, in `function` if it is a local.
    pub(super) fn variable(&mut self, id: VarId, function: &str) -> String {
        if let Some(name) = self.variables.get(&id) {
            return name.clone();
        }
        let variable = &self.shader.variables[id];
        let name = cpp::name("var", self.variables.len(), &variable.name);
        if let Err(cause) = self.declare(id, &name, function) {
            let error = self.gap(&format!("the variable `{:.60}`", variable.title()), cause);
            self.declarations.add(error);
            self.declarations.add(format!("nir_variable *{name} = NULL;"));
        }
        self.variables.insert(id, name.clone());
        name
    }

    fn declare(&mut self, id: VarId, name: &str, function: &str) -> Result<(), Gap> {
        let variable = &self.shader.variables[id];
        let (mode, mut settings) = qualifiers(variable)?;
        settings.extend(location(variable)?);
        let ty = match self.printf_structs.get(&id).cloned() {
            Some(arguments) => self.printf_type(&arguments)?,
            None => self.type_in(variable.storage, &variable.ty)?,
        };
        let initializer = self.initializer(variable, name)?;
        if !variable.is_declared() {
            self.note(format!("`{:.60}` is not declared, so it has no location", variable.title()));
        }

        let title = cpp::string(&variable.name);
        let call = match variable.storage {
            Storage::FunctionTemp => {
                format!("nir_local_variable_create({function}, {ty}, {title})")
            }
            _ => format!("nir_variable_create(b->shader, {mode}, {ty}, {title})"),
        };
        // A variable that nothing uses is still part of the shader.
        let is_named = self.used_variables.contains(&id) || !settings.is_empty();
        let unused = if is_named || initializer.is_some() { "" } else { "UNUSED " };
        self.declarations.add(format!("{unused}nir_variable *{name} = {call};"));
        for (field, value) in settings {
            self.declarations.add(format!("{name}->data.{field} = {value};"));
        }
        if let Some(initializer) = initializer {
            self.declarations.add(format!("{name}->constant_initializer = {initializer};"));
        }
        Ok(())
    }

    fn initializer(&mut self, variable: &Variable, name: &str) -> Result<Option<String>, Gap> {
        let Some(initializer) = &variable.initializer else { return Ok(None) };
        let scalars = initializer.scalars(&self.layout, Packing::Std430, &variable.ty)?;
        let values: Option<Vec<_>> = scalars.iter().map(|scalar| scalar.value).collect();
        let values = cpp::hex_list(values.ok_or(Gap::PartialInitializer)?);
        if initializer.is_rounded() {
            self.note(
                "initializers have their floats as printed, which Mesa rounds to six decimals",
            );
        }
        Ok(Some(format!("{}({name}->type, {values})", self.helper(Helper::Initializer))))
    }
}

/// The mode, and what else stands before the type.
fn qualifiers(variable: &Variable) -> Result<(&'static str, Vec<Setting>), Gap> {
    let words = variable.spelling.as_ref().map_or("", |spelling| &spelling.before_type);
    let is_varying = matches!(variable.storage, Storage::ShaderIn | Storage::ShaderOut);
    let (mut mode, mut access, mut settings) = (None, Vec::new(), Vec::new());
    for word in words.split_whitespace().filter(|&word| word != "none") {
        if let Some(flag) = FLAGS.split(' ').find(|&flag| flag == word) {
            settings.push((flag, "true".into()));
        } else if let Some(constant) = names::find(names::MODES, word) {
            mode = Some(constant);
        } else if let Some(constant) = names::find(names::ACCESS, word) {
            access.push(constant);
        } else if let Some(constant) = names::find(PRECISIONS, word) {
            settings.push(("precision", constant.into()));
        } else if word.starts_with("INTERP_MODE_") {
            // Mesa makes a new input or output smooth.
            if is_varying || word != "INTERP_MODE_NONE" {
                settings.push(("interpolation", names::prefixed("", word)?));
            }
        } else if variable.ty.is_opaque() && word.contains(|c: char| c.is_ascii_digit()) {
            settings.push(("image.format", names::image_format(word)?));
        } else {
            return Err(names::unknown(word));
        }
    }
    if !access.is_empty() {
        settings.push(("access", access.join(" | ")));
    }
    let implied = || {
        let is_meant = |(word, _): &&(&str, &str)| Storage::named(word) == variable.storage;
        let known = names::MODES.iter().find(is_meant).map(|&(_, constant)| constant);
        known.filter(|_| variable.storage != Storage::Other)
    };
    Ok((mode.or_else(implied).ok_or(Gap::NoMode)?, settings))
}

fn location(variable: &Variable) -> Result<Vec<Setting>, Gap> {
    if variable.storage == Storage::System {
        return Ok(vec![("location", system_value(variable)?)]);
    }
    let Some(location) = &variable.location else { return Ok(Vec::new()) };
    let (slot, components) = location.slot_and_components();
    let numbers = [
        ("location_frac", components.get(0).into()),
        ("driver_location", location.driver_location),
        ("binding", location.binding),
        ("compact", variable.is(Qualifiers::COMPACT).into()),
    ];
    let numbers = numbers.into_iter().filter(|&(_, number)| number != 0);
    let mut settings = vec![("location", names::location(slot)?)];
    settings.extend(numbers.map(|(field, number)| (field, number.to_string())));
    Ok(settings)
}

fn system_value(variable: &Variable) -> Cpp {
    let stated = variable
        .spelling
        .as_ref()
        .and_then(|spelling| spelling.after_location.strip_prefix('(')?.split(')').next());
    if let Some(stated) = stated.filter(|word| word.starts_with("SYSTEM_VALUE_")) {
        return names::location(stated);
    }
    let name = match variable.system_value() {
        Some(SystemValue::InstanceIndex) => Some("instance_index"),
        Some(SystemValue::Loaded(op)) => op.system_value(),
        None => None,
    };
    let name = name.ok_or(Gap::NoSystemValue)?;
    let name = names::find(SYSTEM_VALUES, name).unwrap_or(name);
    Ok(format!("SYSTEM_VALUE_{}", name.to_ascii_uppercase()))
}
