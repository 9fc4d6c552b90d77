//! Reads inputs from JSON. Each message names the field at fault.

use super::{Data, Element, ImageExtent, Inputs};
use crate::interp::{Key, Name, Space};
use crate::ir::ImageGeometry;
use crate::limits::{self, Exceeded};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct InputsError {
    pub message: String,
    /// The line and column of a mistake in the JSON itself, from 1.
    pub position: Option<(usize, usize)>,
}

impl InputsError {
    pub(crate) fn new(message: String) -> Self {
        Self { message, position: None }
    }
}

type OrError<T> = Result<T, InputsError>;

/// A value in the JSON, and the way to it.
struct JsonField<'a> {
    value: &'a Value,
    path: String,
}

impl std::str::FromStr for Inputs {
    type Err = InputsError;

    fn from_str(text: &str) -> OrError<Self> {
        if text.len() > limits::RUN_INPUT_BYTES {
            return Err(InputsError::new(Exceeded::RunInputs.to_string()));
        }
        let mut inputs = Self::default();
        if text.trim().is_empty() {
            return Ok(inputs);
        }
        let value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            InputsError {
                message: format!("the inputs are not JSON: {error}"),
                position: Some((error.line(), error.column().max(1))),
            }
        })?;
        for (key, field) in (JsonField { value: &value, path: String::new() }).members()? {
            inputs.read_field(key, &field)?;
        }
        inputs.check_aliases()?;
        Ok(inputs)
    }
}

impl Inputs {
    fn check_aliases(&self) -> OrError<()> {
        for (name, data) in &self.data {
            let Some(key) = data.alias.clone() else { continue };
            let other = Name { space: name.space, key };
            if self.data.get(&other).is_none_or(|other| other.alias.is_some()) {
                let message =
                    format!("{name} is an alias of {other}, whose contents are not given");
                return Err(InputsError::new(message));
            }
        }
        Ok(())
    }

    fn read_field(&mut self, key: &str, field: &JsonField) -> OrError<()> {
        match key {
            "workgroups" => self.launch.workgroups = field.triple(1)?,
            "first_workgroup" => self.launch.first_workgroup = field.triple(0)?,
            "workgroup_size" => self.launch.workgroup_size = Some(field.triple(1)?),
            "invocations" => self.launch.invocations = Some(field.count(1)?),
            "seed" => self.seed = field.count(0)?,
            "subgroup_size" => {
                let is_possible =
                    |size: &u32| size.is_power_of_two() && *size <= limits::SUBGROUP_SIZE;
                let size = field.count(1).ok().filter(is_possible);
                let expected = || field.expected("a power of two from 1 to 128");
                self.launch.subgroup_size = Some(size.ok_or_else(expected)?);
            }
            "pixel" => {
                let pixel = Some(field.triple(0)?).filter(|[x, y, size]| x.max(y) < size);
                let expected = || field.expected("a pixel's x and y, and the size of its picture");
                self.launch.pixel = Some(pixel.ok_or_else(expected)?);
            }
            "printf" => {
                for (key, field) in field.members()? {
                    match key {
                        "counter" => self.printf_counter = Some(field.count(0)?),
                        "size" => self.printf_size = Some(field.count(4)?),
                        _ => return Err(field.unknown("counter and size")),
                    }
                }
            }
            _ => {
                let space = Space::GIVEN.into_iter().find(|space| space.field() == key).ok_or_else(|| {
                    let spaces = Space::GIVEN.map(Space::field).join(", ");
                    field.unknown(&format!("workgroups, first_workgroup, workgroup_size, invocations, subgroup_size, pixel, seed, {spaces} and printf"))
                })?;
                for (key, field) in field.members()? {
                    if self.data.insert(field.name(space, key)?, field.data(space)?).is_some() {
                        return Err(field.error("another key means the same"));
                    }
                }
            }
        }
        Ok(())
    }
}

impl<'a> JsonField<'a> {
    fn name(&self, space: Space, key: &str) -> OrError<Name> {
        let key = if space == Space::Value { key.trim_start_matches('%') } else { key };
        // As a number, `1.0` would be read as 1.
        if let Some(number) = WIDEST.parse(key).filter(|_| !key.contains('.')) {
            return Ok(Name::number(space, number));
        }
        match (space, resource(key)) {
            (Space::Ubo | Space::Ssbo | Space::Image, Some((set, binding, element))) => Ok(Name::resource(space, set, binding, element)),
            (Space::Ubo | Space::Ssbo, None) => {
                Err(self.error("the key must be a number, such as the binding, or `set.binding[element]`, as in `1.0[2]`"))
            }
            (Space::Global | Space::Shared, _) => Err(self.error("the key must be a number, such as the address")),
            (Space::Image, None) => Ok(Name::word(space, key.trim_end_matches("[0]"))),
            _ => Ok(Name { space, key: Key::Word(key.into()) }),
        }
    }

    fn data(&self, space: Space) -> OrError<Data> {
        let mut data = Data::default();
        let (mut lists, mut size, mut element) = (Vec::new(), None, None);
        let mut extent = ImageExtent::ONE_TEXEL;
        for (key, field) in self.members()? {
            match (key, Element::all().find(|element| element.to_string() == key)) {
                (_, Some(_)) if element.is_some() => {
                    return Err(field.error("give only one element type"));
                }
                (_, Some(named)) => {
                    element = Some(named);
                    data.listed = field.items()?.len() as u64 * named.bytes();
                    lists.push((0, field));
                }
                ("at", _) => {
                    for (key, list) in field.members()? {
                        let start = WIDEST
                            .parse(key)
                            .ok_or_else(|| list.error("the key must be an offset in bytes"))?;
                        lists.push((start, list));
                    }
                }
                ("size", _) if !space.has_texels() => size = Some(field.element(WIDEST)?),
                ("extent", _) if space.has_texels() => extent.sides = field.triple(1)?,
                ("samples", _) if space.has_texels() => extent.samples = field.count(1)?,
                ("levels", _) if space.has_texels() => {
                    let levels =
                        field.count(1).ok().filter(|&levels| levels <= ImageExtent::MAX_LEVELS);
                    extent.levels =
                        levels.ok_or_else(|| field.expected("a whole number from 1 to 16"))?;
                }
                ("alias", _)
                    if matches!(space, Space::Ssbo | Space::Image)
                        && self.members()?.count() == 1 =>
                {
                    let key =
                        field.value.as_str().map_or_else(|| field.value.to_string(), String::from);
                    data.alias = Some(field.name(space, &key)?.key);
                }
                _ => {
                    let types: Vec<_> = Element::all().map(|element| element.to_string()).collect();
                    let measures =
                        if space.has_texels() { "extent, samples, levels" } else { "size" };
                    return Err(field.unknown(&format!("{}, {measures} and at", types.join(", "))));
                }
            }
        }
        data.element = element.unwrap_or_default();
        if space.has_texels() && data.alias.is_none() {
            // The extent of a cube array counts cubes, so its list may have six faces for each.
            let faces = extent.bytes().saturating_mul(ImageGeometry::CUBE_FACES.into());
            let room = if data.listed == faces { faces } else { extent.bytes() };
            (data.extent, size) = (Some(extent), Some(room));
        }
        for (start, list) in lists {
            let end = list.fill(&mut data, start)?;
            if let Some(size) = size.filter(|&size| end > size) {
                return Err(list
                    .error(&format!("the list ends at byte {end}, and there is room for {size}")));
            }
            data.size = data.size.max(end);
        }
        data.size = size.unwrap_or(data.size);
        Ok(data)
    }

    /// Stores a list from `position` on, and returns where it ends.
    fn fill(&self, data: &mut Data, mut position: u64) -> OrError<u64> {
        let element = data.element;
        for (index, item) in self.items()?.iter().enumerate() {
            let bits = number(item, element)
                .ok_or_else(|| self.item(index, item).expected(&element.range()))?;
            data.set(position, element.bytes(), bits);
            position = position
                .checked_add(element.bytes())
                .ok_or_else(|| self.error("the list ends past 2⁶⁴"))?;
        }
        Ok(position)
    }

    /// One to three counts. Those left out are `lowest`.
    fn triple(&self, lowest: u32) -> OrError<[u32; 3]> {
        let items = self.items().ok().filter(|items| (1..=3).contains(&items.len()));
        let items = items.ok_or_else(|| self.expected("a list of one to three numbers"))?;
        let mut triple = [lowest; 3];
        for (index, item) in items.iter().enumerate() {
            triple[index] = self.item(index, item).count(lowest)?;
        }
        Ok(triple)
    }

    fn count(&self, lowest: u32) -> OrError<u32> {
        let count = number(self.value, Element::default()).map(|count| count as u32);
        let expected = || self.expected(&format!("a whole number from {lowest} to {}", u32::MAX));
        count.filter(|&count| count >= lowest).ok_or_else(expected)
    }

    fn element(&self, element: Element) -> OrError<u64> {
        number(self.value, element).ok_or_else(|| self.expected(&element.range()))
    }

    fn members(&self) -> OrError<impl Iterator<Item = (&'a str, Self)>> {
        let object: &Map<_, _> =
            self.value.as_object().ok_or_else(|| self.expected("an object in { }"))?;
        let dot = if self.path.is_empty() { "" } else { "." };
        let field =
            move |key: &str, value| Self { value, path: format!("{}{dot}{key:.60}", self.path) };
        Ok(object.iter().map(move |(key, value)| (key.as_str(), field(key, value))))
    }

    fn items(&self) -> OrError<&'a Vec<Value>> {
        self.value.as_array().ok_or_else(|| self.expected("a list in [ ]"))
    }

    fn item(&self, index: usize, value: &'a Value) -> Self {
        Self { value, path: format!("{}[{index}]", self.path) }
    }

    fn unknown(&self, valid: &str) -> InputsError {
        self.error(&format!("there is no such field; the fields here are {valid}"))
    }

    fn expected(&self, what: &str) -> InputsError {
        self.error(&format!("expected {what}, found `{:.40}`", self.value.to_string()))
    }

    fn error(&self, cause: &str) -> InputsError {
        let place =
            if self.path.is_empty() { "the inputs".into() } else { format!("`{}`", self.path) };
        InputsError::new(format!("{place}: {cause}"))
    }
}

/// The set, binding and element of `1.0[2]`, `1.0` or `0[2]`.
fn resource(key: &str) -> Option<(u32, u32, u64)> {
    let (front, element) =
        key.strip_suffix(']').map_or(Some((key, "0")), |rest| rest.split_once('['))?;
    let (set, binding) = front.split_once('.').unwrap_or(("0", front));
    Some((set.parse().ok()?, binding.parse().ok()?, element.parse().ok()?))
}

const WIDEST: Element = Element { base: crate::ir::BaseType::Uint, bits: 64 };

fn number(value: &Value, element: Element) -> Option<u64> {
    match value {
        Value::Number(number) => element.parse(&number.to_string()),
        Value::String(text) => element.parse(text.trim()),
        Value::Bool(truth) => element.parse(if *truth { "1" } else { "0" }),
        _ => None,
    }
}
