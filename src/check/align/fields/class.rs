//! The classes of fields, and what each makes of a change.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A run does what it says.
    Modelled,
    /// The code promises it to the compiler, as it does an alignment. A run holds the code to it.
    Promise,
    /// The code asks it of the compiler, as it does `exact`. It may be added, and must not be lost.
    Demand,
    /// It changes nothing that the shader does.
    Harmless,
}

/// A field's name and its value. A flag has an empty one.
pub type Setting<'a> = (&'a str, &'a str);

/// Describes the first change that its class does not explain. It follows the name of what has the fields.
pub fn first_change(
    old: &[Setting],
    new: &[Setting],
    class: impl Fn(&str) -> Option<Class>,
) -> Option<String> {
    let value_in = |settings: &[Setting], name: &str| {
        settings.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string())
    };
    old.iter().chain(new).find_map(|&(name, _)| {
        let values = [old, new].map(|settings| value_in(settings, name));
        let shown = |value: &str| {
            if value.is_empty() {
                format!("`{name:.60}`")
            } else {
                format!("`{name:.60}={value:.60}`")
            }
        };
        let change = match &values {
            [old, new] if old == new => return None,
            [Some(old), Some(new)] => format!("has {} before and {} after", shown(old), shown(new)),
            [Some(old), None] => format!("loses {}", shown(old)),
            [None, new] => format!("gains {}", shown(new.as_ref()?)),
        };
        match class(name) {
            None => Some(format!("{change}, and nirlab does not know whether that matters")),
            Some(Class::Demand) if values[0].is_some() => Some(format!(
                "{change}, which leaves the compiler more freedom than the original does"
            )),
            Some(_) => None,
        }
    })
}

/// Stands for the lack of `mediump`, so that gaining that is the loss of a demand.
pub const FULL_PRECISION: &str = "full precision";

/// Of an access flag, on an op or on a variable.
pub fn class_of_access(flag: &str) -> Option<Class> {
    Some(match flag {
        "restrict" | "readonly" | "writeonly" | "reorderable" | "in-bounds" | "skip-helpers" => {
            Class::Promise
        }
        "coherent" | "volatile" | "atomic" | "non-uniform" => Class::Demand,
        "none" | "non-temporal" | "smem-amd" => Class::Harmless,
        _ => return None,
    })
}
