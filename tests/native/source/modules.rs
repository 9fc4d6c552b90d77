//! SPIR-V modules that are cut off, damaged, or written another way.

use super::translated;
use crate::passes::orders::random;
use crate::support::*;
use nirlab::source::{Compiled, compile, listing};
use proptest::prelude::Rng;

fn module(name: &str) -> Vec<u8> {
    std::fs::read(path(&format!("tests/data/{name}.spv"))).unwrap()
}

fn compiled(bytes: &[u8]) -> Compiled {
    compile(&listing(bytes).unwrap(), &|_| unreachable!()).unwrap()
}

#[test]
fn a_module_reads_the_same_in_either_byte_order_and_as_a_c_array() {
    let bytes = module("subgroups/votes");
    let words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
    let swapped: Vec<u8> = words.clone().flat_map(u32::to_be_bytes).collect();
    let array = format!(
        "const uint32_t code[] = {{\n{}}};",
        words.map(|word| format!("{word:#010x},\n")).collect::<String>()
    );
    assert_eq!([translated(swapped), translated(array)], [translated(&bytes), translated(&bytes)]);
}

#[test]
fn a_module_that_is_cut_anywhere_is_refused() {
    let bytes = module("subgroups/votes");
    for length in (4..bytes.len()).step_by(2) {
        let Compiled { shaders, messages, .. } = compiled(&bytes[..length]);
        assert!(
            shaders.iter().all(|shader| shader.nir.is_empty()),
            "{length} bytes are translated"
        );
        assert!(
            ["cut off", "no entry point"].iter().any(|words| messages[0].text.contains(words)),
            "{messages:?}"
        );
    }
}

#[test]
fn a_damaged_module_is_refused_or_gives_valid_nir() {
    let (mut random, mut outcomes) = (random(1), [0, 0]);
    for name in ["source/control-flow", "source/layouts", "subgroups/scans"] {
        let original = module(name);
        for _ in 0..300 {
            let mut bytes = original.clone();
            let word = 5 + random.next_u32() as usize % (bytes.len() / 4 - 5);
            bytes[4 * word] = random.next_u32() as u8;
            let result = compiled(&bytes);
            let is_translated = result.shaders.first().is_some_and(|shader| !shader.nir.is_empty());
            assert_eq!(result.read("", 0).has_errors(), !is_translated, "word {word} of {name}");
            outcomes[usize::from(is_translated)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}
