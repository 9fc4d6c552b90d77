//! Rules about a function's list of items. All other rules count on these.

use super::{BrokenRule, Violation, value_name};
use crate::ir::{Body, InstrId, Item, Kind, Shader, index_of};
use la_arena::ArenaMap;

/// Checks that braces balance, that a block follows each, and that nothing is placed twice.
pub fn check(shader: &Shader) -> Result<(), Violation> {
    let (mut instrs, mut blocks) = (vec![false; shader.instrs.len()], ArenaMap::new());
    for body in shader.bodies() {
        // A fault in a block is reported at the instruction before it.
        let mut last = body.nodes().next().unwrap_or(InstrId::from_raw(0.into()));
        let mut open: Vec<(InstrId, bool)> = Vec::new();
        for (position, &item) in body.items.iter().enumerate() {
            if let Item::Instr(id) | Item::Open(id) | Item::Else(id) | Item::Close(id) = item {
                last = id;
            }
            let is_placed_twice = match item {
                Item::Block(block) => blocks.insert(block, ()).is_some(),
                Item::Instr(id) | Item::Open(id) => {
                    std::mem::replace(&mut instrs[index_of(id)], true)
                }
                _ => false,
            };
            if is_placed_twice {
                let name = item.node().map_or("a block".into(), |id| value_name(shader, id));
                return Err(Violation::new(last, BrokenRule::PlacedTwice(name)));
            }
            check_braces(shader, body, position, &mut open)
                .map_err(|rule| Violation::new(last, rule))?;
        }
        if let Some(&(instr, _)) = open.last() {
            let construct = if shader[instr].is_if() { "if" } else { "loop" };
            return Err(Violation::new(instr, BrokenRule::NeverClosed(construct)));
        }
    }
    Ok(())
}

/// `open` has each `if` and loop around the item, and whether its second arm has started.
#[inline]
fn check_braces(
    shader: &Shader,
    body: &Body,
    position: usize,
    open: &mut Vec<(InstrId, bool)>,
) -> Result<(), BrokenRule> {
    let item = body.items[position];
    let is_block = |position: usize| matches!(body.items.get(position), Some(Item::Block(_)));
    let has_braces = |id: InstrId| matches!(shader[id].kind, Kind::If | Kind::Loop { .. });
    if position == 0 && !is_block(0) || item.is_brace() && !is_block(position + 1) {
        return Err(BrokenRule::MissingBlock);
    }
    match (item, open.last_mut()) {
        (Item::Instr(id), _) if has_braces(id) => {
            return Err(BrokenRule::MissingBraces);
        }
        (Item::Open(id), _) if !has_braces(id) => return Err(BrokenRule::StrayBraces),
        (Item::Open(id), _) => open.push((id, false)),
        (Item::Else(id), Some((innermost, started @ false))) if id == *innermost => *started = true,
        (Item::Close(id), Some(&mut (innermost, started)))
            if id == innermost && (started || shader[id].kind != Kind::If) =>
        {
            _ = open.pop()
        }
        (Item::Else(_) | Item::Close(_), _) => return Err(BrokenRule::UnbalancedBraces),
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::ir::{Item, validate};

    #[test]
    fn each_damage_to_the_items_is_named() {
        let text = "impl main {\n1 %0 = undefined\nloop {\nif %0 {\nbreak\n}\n}\n}";
        type Damage = fn(&mut Vec<Item>);
        let damages: [(Damage, &str); 6] = [
            (|items| items.insert(2, items[1]), "%0 is placed twice"),
            (|items| items[3] = items[0], "a block is placed twice"),
            (|items| items.truncate(items.len() - 2), "this loop is never closed"),
            (|items| _ = items.drain(7..9), "its braces do not balance"),
            (|items| items.swap(9, 11), "its braces do not balance"),
            (
                |items| _ = items.remove(3),
                "a block must start each function, and follow each brace",
            ),
        ];
        for (damage, message) in damages {
            let mut shader = crate::text::read(text).shader;
            assert!(validate(&shader).is_empty());
            damage(&mut shader.functions[0].body.as_mut().unwrap().items);
            assert_eq!(validate(&shader)[0].message, message);
        }
    }
}
