//! The opcode tables: what is known about each ALU op and intrinsic.

use super::Text;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

pub type AluOp = Op<AluInfo>;
pub type IntrinsicOp = Op<IntrinsicInfo>;

/// An opcode. Mesa adds some every month, so unknown ones are carried through by name.
#[derive(Debug)]
pub enum Op<Info: 'static> {
    Known(&'static (&'static str, Info)),
    /// Behind a thin pointer, which keeps an instruction within two cache lines.
    Unknown(Arc<Text>),
}

#[derive(Debug)]
pub struct AluInfo {
    pub result: AluType,
    pub operands: Vec<AluType>,
    /// Whether its first two operands can change places.
    pub is_commutative: bool,
    /// Whether it is a `mov` or a `vecN`, which computes nothing.
    pub is_copy: bool,
}

/// How an ALU op reads an operand or writes its result.
#[derive(Clone, Copy, Debug)]
pub struct AluType {
    pub base: BaseType,
    /// `None`: any size, the same for all such operands and the result.
    pub bits: Option<u8>,
    /// `None`: as many as the result has.
    pub components: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BaseType {
    Float,
    Int,
    Uint,
    Bool,
}

#[derive(Debug)]
pub struct IntrinsicInfo {
    pub has_result: bool,
    pub effect: Effect,
    /// For each form that a release had, the components of each operand (0: any).
    pub forms: Vec<Vec<u8>>,
    /// The operand that Mesa regards as its offset.
    pub offset: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    Reads,
    Writes,
}

/// `fmin` and `fmax` are missing, because they may tell 0 from -0 by its place.
#[rustfmt::skip]
const COMMUTATIVE: [&str; 19] = [
    "amul", "fadd", "feq", "ffma", "fmul", "fneu", "iadd", "iand", "ieq", "imax", "imin", "imul",
    "imul24", "ine", "ior", "ixor", "umax", "umin", "umul24",
];

/// A shader uses few of the ops, so each row is read only when its op is first named.
struct Table<Info> {
    rows: FxHashMap<&'static str, Row<Info>>,
    read_row: fn(&str, [&str; 4]) -> Option<Info>,
}

struct Row<Info> {
    cells: &'static str,
    entry: OnceLock<Option<(&'static str, Info)>>,
}

static ALU_OPS: LazyLock<Table<AluInfo>> = LazyLock::new(|| {
    Table::new(include_str!("alu_ops.tsv"), |name, [result, operands, ..]| {
        let operands = operands.split(' ').map(AluType::parse).collect::<Option<_>>()?;
        let is_commutative = COMMUTATIVE.contains(&name);
        let is_copy = name == "mov" || name.starts_with("vec");
        Some(AluInfo { result: AluType::parse(result)?, operands, is_commutative, is_copy })
    })
});

static INTRINSICS: LazyLock<Table<IntrinsicInfo>> = LazyLock::new(|| {
    Table::new(include_str!("intrinsics.tsv"), |_, [result, effect, forms, offset]| {
        let effect = match effect {
            "pure" => Effect::Pure,
            "reads" => Effect::Reads,
            _ => Effect::Writes,
        };
        let widths = |form: &str| form.split(' ').filter_map(|width| width.parse().ok()).collect();
        let forms = forms.split('|').map(widths).collect();
        Some(IntrinsicInfo {
            has_result: result == "value",
            effect,
            forms,
            offset: offset.parse().ok(),
        })
    })
});

impl<Info> Table<Info> {
    fn new(text: &'static str, read_row: fn(&str, [&str; 4]) -> Option<Info>) -> Self {
        let mut rows = FxHashMap::default();
        rows.reserve(memchr::memchr_iter(b'\n', text.as_bytes()).count());
        for row in text.lines().filter(|row| !row.starts_with('#')) {
            let (name, cells) = row.split_once('\t').unwrap_or((row, ""));
            rows.insert(name, Row { cells, entry: OnceLock::new() });
        }
        Self { rows, read_row }
    }

    #[inline]
    fn get(&self, name: &str) -> Option<&(&'static str, Info)> {
        let (&name, row) = self.rows.get_key_value(name)?;
        let read = || {
            let mut cells = row.cells.split('\t');
            let cells = std::array::from_fn(|_| cells.next().unwrap_or_default());
            Some((name, (self.read_row)(name, cells)?))
        };
        row.entry.get_or_init(read).as_ref()
    }

    fn entries(&self) -> impl Iterator<Item = &(&'static str, Info)> {
        self.rows.keys().filter_map(|name| self.get(name))
    }
}

/// The name of every ALU op and intrinsic in the tables, in no order.
pub fn op_names() -> impl Iterator<Item = &'static str> {
    ALU_OPS.rows.keys().chain(INTRINSICS.rows.keys()).copied()
}

impl AluOp {
    pub fn named(name: &str) -> Self {
        Self::from_table(&ALU_OPS, name)
    }

    /// The op that joins this many scalars.
    pub fn vec_name(components: usize) -> String {
        if components == 1 { "mov".into() } else { format!("vec{components}") }
    }
}

impl AluInfo {
    /// Whether each component of the result comes from the same component of each operand.
    pub fn is_per_component(&self) -> bool {
        self.operands.iter().chain([&self.result]).all(|ty| ty.components.is_none())
    }
}

impl IntrinsicOp {
    pub fn named(name: &str) -> Self {
        Self::from_table(&INTRINSICS, name)
    }

    /// The names of those that give a value and take none, as system values do.
    pub fn without_operands() -> impl Iterator<Item = &'static str> {
        let is_leaf =
            |info: &IntrinsicInfo| info.has_result && info.forms.iter().all(Vec::is_empty);
        INTRINSICS.entries().filter(move |(_, info)| is_leaf(info)).map(|(name, _)| *name)
    }

    /// Whether it belongs to one driver. Those change their operands from release to release.
    pub fn is_vendor_specific(&self) -> bool {
        const VENDORS: [&str; 17] = [
            "agx", "amd", "dxil", "etna", "intel", "ir3", "kk", "lvp", "mali", "nv", "pan", "pco",
            "poly", "r600", "v3d", "vc4", "zink",
        ];
        self.name().rsplit_once('_').is_some_and(|(_, suffix)| VENDORS.contains(&suffix))
    }
}

impl<Info> Op<Info> {
    fn from_table(table: &'static Table<Info>, name: &str) -> Self {
        table.get(name).map_or_else(|| Self::Unknown(Arc::new(name.into())), Self::Known)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Known((name, _)) => name,
            Self::Unknown(name) => name,
        }
    }

    pub fn info(&self) -> Option<&'static Info> {
        match self {
            Self::Known((_, info)) => Some(info),
            Self::Unknown(_) => None,
        }
    }
}

// Deriving these would ask the same of `Info`; an op is its name.
impl<Info> Clone for Op<Info> {
    fn clone(&self) -> Self {
        match self {
            Self::Known(entry) => Self::Known(entry),
            Self::Unknown(name) => Self::Unknown(name.clone()),
        }
    }
}

impl<Info> PartialEq for Op<Info> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => std::ptr::eq(*a, *b),
            _ => self.name() == other.name(),
        }
    }
}

impl<Info> Eq for Op<Info> {}

impl<Info> Hash for Op<Info> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl AluType {
    /// Reads `float`, `uint32`, `floatx3` or `float16x2`.
    pub fn parse(text: &str) -> Option<Self> {
        let (scalar, components) = text.split_once('x').unwrap_or((text, ""));
        let name = scalar.trim_end_matches(|c: char| c.is_ascii_digit());
        let all = [BaseType::Float, BaseType::Int, BaseType::Uint, BaseType::Bool];
        let base = all.into_iter().find(|base| base.name() == name)?;
        Some(Self {
            base,
            bits: scalar[name.len()..].parse().ok(),
            components: components.parse().ok(),
        })
    }
}

impl BaseType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Bool => "bool",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_tables_is_read() {
        let rows = |table: &str| table.lines().filter(|row| !row.starts_with('#')).count();
        assert_eq!(ALU_OPS.entries().count(), rows(include_str!("alu_ops.tsv")));
        assert_eq!(INTRINSICS.entries().count(), rows(include_str!("intrinsics.tsv")));
    }
}
