//! A variable in the plain form: `decl_var shader_in flat int pick VAR0.x`.

use super::piece::{Piece, Role, short_slot};
use crate::ir::{Location, Spelling, Variable};

pub fn pieces(variable: &Variable) -> Vec<Piece<'_>> {
    let mut pieces = vec![Piece::new(Role::Op, "", "decl_var")];
    let Some(Spelling { before_type, after_location }) = &variable.spelling else { return pieces };
    for word in before_type.split_whitespace() {
        let text = word.strip_prefix("INTERP_MODE_").map_or(word.into(), str::to_ascii_lowercase);
        let is_default = text == "none";
        pieces.push(Piece::setting(word, text).quiet_if(is_default));
    }
    pieces.push(Piece::setting("type", variable.ty.to_string()));
    pieces.push(Piece::setting("name", &*variable.name));
    if let Some(Location { slot, driver_location, binding }) = &variable.location {
        pieces.push(match slot.starts_with(char::is_alphabetic) {
            true => Piece::setting("location", short_slot(slot)),
            false => Piece::setting("location", format!("location={slot}"))
                .quiet_if(matches!(&**slot, "0" | "~0")),
        });
        for (name, number) in [("driver_location", driver_location), ("binding", binding)] {
            pieces.push(Piece::setting(name, format!("{name}={number}")).quiet_if(*number == 0));
        }
    }
    if !after_location.is_empty() {
        pieces.push(Piece::setting("rest", after_location.replace("SYSTEM_VALUE_", "")));
    }
    pieces
}
