//! Z3 holds the circuits to its own theories of bit vectors and floats.
//!
//! Where it can in a moment, it shows that they agree on all operands. That covers narrow ops of most kinds, but
//! few that multiply. For the rest it gets operands with some bits cleared, and seeded samples that have
//! been put through the gates.

use crate::rules::z3;
use nirlab::ir::{AluOp, Shape};
use nirlab::prove::{Circuit, Real, Word, smt_assertion};
use nirlab::semantics::Rounding::{self, *};
use nirlab::semantics::{Float, Integer, Meaning, Scalar, Strictness};

type Gates = Box<dyn for<'c> Fn(&'c Circuit, &[Word<'c>]) -> Word<'c>>;

/// A circuit, and what Z3 should find true of its operands `a`, `b` and `c` and its result `r`.
struct Pairing {
    operands: Vec<u8>,
    result: u8,
    gates: Gates,
    theory: String,
}

const NAMES: [&str; 3] = ["a", "b", "c"];
const FLOAT_SIZES: [u8; 3] = [16, 32, 64];
const ROUNDINGS: [(Rounding, &str); 4] =
    [(Nearest, "RNE"), (TowardZero, "RTZ"), (Down, "RTN"), (Up, "RTP")];
const SAMPLES: usize = 400;

impl Pairing {
    /// The circuit of an ALU op. Where NIR leaves its result open, the theory must allow any.
    fn of_op(name: &str, operands: &[u8], result: u8, theory: String) -> Self {
        let (op, sizes) = (AluOp::named(name).unwrap(), operands.to_vec());
        let gates: Gates = Box::new(move |circuit, words| {
            let scalars = words.iter().map(|&word| [Scalar::exact(word)].into_iter().collect());
            let operands: Vec<_> = sizes.iter().copied().zip(scalars).collect();
            let (meaning, shape) = (Meaning::in_domain(op).unwrap(), Shape::new(result, 1));
            meaning.scalars(circuit, &operands, shape, Strictness::OneChoice).1[0].bits
        });
        Self { operands: operands.to_vec(), result, gates, theory }
    }

    /// The circuit of a step that gives a float. In `term`, `x`, `y` and `z` are the operands as floats.
    fn of_floats(
        operands: &[u8],
        result: u8,
        term: String,
        step: impl for<'c> Fn(&[Real<'c>]) -> Word<'c> + 'static,
    ) -> Self {
        let sizes = operands.to_vec();
        let gates: Gates = Box::new(move |_, words| {
            let floats = words.iter().zip(&sizes).map(|(&word, &size)| Real::from_bits(word, size));
            step(&floats.collect::<Vec<_>>())
        });
        // Z3's `=` tells the two zeros apart, and has one NaN.
        let theory = with_floats(operands, &format!("(= ({} r) {term})", to_fp(result)));
        Self { operands: operands.to_vec(), result, gates, theory }
    }

    fn definition(&self) -> String {
        let sizes = NAMES.into_iter().zip(&self.operands).chain([("r", &self.result)]);
        let parameters: String =
            sizes.map(|(name, bits)| format!("({name} (_ BitVec {bits}))")).collect();
        format!("(define-fun holds ({parameters}) Bool {})\n", self.theory)
    }

    fn inputs<'c>(&self, circuit: &'c Circuit) -> Vec<Word<'c>> {
        let sizes = NAMES.into_iter().zip(&self.operands);
        sizes.map(|(name, &bits)| circuit.input(name.into(), bits)).collect()
    }

    fn for_all(&self) -> Question {
        self.for_all_within(u64::MAX)
    }

    /// For all operands that have only bits of the mask.
    fn for_all_within(&self, mask: u64) -> Question {
        let circuit = Circuit::new(usize::MAX);
        let inputs = self.inputs(&circuit);
        let masked: Vec<_> = inputs.iter().map(|&it| it & it.constant(mask.into())).collect();
        let result = (self.gates)(&circuit, &masked).low(self.result);
        let gates = smt_assertion(circuit.input("r".into(), self.result).eq(result));
        let operand = |(at, &bits): (usize, &u8)| {
            format!("(bvand |{} #{at}| {})", NAMES[at], literal(mask, bits))
        };
        let operands: String = self.operands.iter().enumerate().map(operand).collect();
        self.question(&gates, &format!("(holds {operands} |r #{}|)", inputs.len()))
    }

    fn for_samples(&self) -> Question {
        let circuit = Circuit::new(usize::MAX);
        let result = (self.gates)(&circuit, &self.inputs(&circuit));
        let mut samples = Samples { state: 1, last: 0 };
        let mut cases = String::new();
        for _ in 0..SAMPLES {
            let model = self.operands.iter().map(|&bits| samples.value(bits)).collect();
            let result = literal(circuit.evaluate(&model).of(result), self.result);
            let operands = model.iter().zip(&self.operands).map(|(&it, &bits)| literal(it, bits));
            cases += &format!("(holds {} {result})\n", operands.collect::<String>());
        }
        self.question("", &format!("(and {cases})"))
    }

    fn question(&self, gates: &str, claim: &str) -> Question {
        let title = format!("{} at {:?} bits", self.theory, self.operands);
        let definition = self.definition();
        let text = format!("{definition}{gates}(assert (not {claim}))\n(check-sat)\n(reset)\n");
        Question { title, text }
    }
}

/// Its answer is `unsat` if the circuit and the theory agree.
struct Question {
    title: String,
    text: String,
}

#[track_caller]
fn assert_answers(questions: &[Question], expected: &str) {
    let answers = z3(&questions.iter().map(|it| it.text.as_str()).collect::<String>());
    for (question, answer) in questions.iter().zip(&answers) {
        assert_eq!(answer, expected, "{}", question.title);
    }
    assert_eq!(answers.len(), questions.len());
}

/// Values near the edges of integers and of floats, and near each other.
struct Samples {
    state: u64,
    last: u64,
}

impl Samples {
    fn noise(&mut self) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.state ^ self.state >> 32
    }

    fn value(&mut self, bits: u8) -> u64 {
        let (noise, distance) = (self.noise(), self.noise() % u64::from(bits));
        let (fraction_bits, exponent_bits) = (precision(bits) - 1, bits - precision(bits));
        let (top, near) = ((1 << exponent_bits) - 1, self.noise() % 48);
        let exponents = [0, 1, top - 1, top, (top / 2 + near).saturating_sub(24), top / 2 + near];
        let fractions = [0, u64::MAX, 1 << distance, noise << distance, noise];
        let exponent = exponents[self.noise() as usize % 6] & top;
        let fraction = fractions[self.noise() as usize % 5] & ((1 << fraction_bits) - 1);
        let magnitude = match self.noise() % 8 {
            0 => noise,
            1 => noise >> (64 - bits) >> distance,
            2 => self.last ^ noise >> (64 - fraction_bits) >> distance,
            _ => exponent << fraction_bits | fraction,
        };
        self.last = magnitude ^ (self.noise() & 1) << (bits - 1);
        self.last
    }
}

fn literal(value: u64, bits: u8) -> String {
    format!("(_ bv{} {bits})", value & u64::MAX >> (64 - bits))
}

fn precision(size: u8) -> u8 {
    match size {
        16 => 11,
        32 => 24,
        _ => 53,
    }
}

fn to_fp(size: u8) -> String {
    format!("(_ to_fp {} {})", size - precision(size), precision(size))
}

fn with_floats(operands: &[u8], truth: &str) -> String {
    let float = |(at, &size): (usize, &u8)| {
        format!("({} ({} {}))", ["x", "y", "z"][at], to_fp(size), NAMES[at])
    };
    format!("(let ({}) {truth})", operands.iter().enumerate().map(float).collect::<String>())
}

/// An op on two integers that gives a third.
fn binary(op: &str, bits: u8, term: &str) -> Pairing {
    Pairing::of_op(op, &[bits; 2], bits, format!("(= r {term})"))
}

fn products_and_quotients(bits: u8) -> Vec<Pairing> {
    let zero = literal(0, bits);
    let high = |extend: &str| {
        let [a, b] = ["a", "b"].map(|name| format!("((_ {extend} {bits}) {name})"));
        format!("((_ extract {} {bits}) (bvmul {a} {b}))", 2 * u32::from(bits) - 1)
    };
    // NIR defines a division by zero to give zero.
    let divided = |name: &str| format!("(ite (= b {zero}) {zero} ({name} a b))");
    vec![
        binary("imul", bits, "(bvmul a b)"),
        binary("umul_high", bits, &high("zero_extend")),
        binary("imul_high", bits, &high("sign_extend")),
        binary("udiv", bits, &divided("bvudiv")),
        binary("umod", bits, &divided("bvurem")),
        binary("idiv", bits, &divided("bvsdiv")),
        binary("irem", bits, &divided("bvsrem")),
        binary("imod", bits, &divided("bvsmod")),
    ]
}

fn other_integer_ops(bits: u8) -> Vec<Pairing> {
    let mut pairings = Vec::new();
    let plain = [
        ("iadd", "bvadd"),
        ("isub", "bvsub"),
        ("iand", "bvand"),
        ("ior", "bvor"),
        ("ixor", "bvxor"),
    ];
    for (op, name) in plain {
        pairings.push(binary(op, bits, &format!("({name} a b)")));
    }
    for (op, name) in [("ineg", "bvneg"), ("inot", "bvnot")] {
        pairings.push(Pairing::of_op(op, &[bits], bits, format!("(= r ({name} a))")));
    }
    for (op, name) in [("ieq", "="), ("ilt", "bvslt"), ("ige", "bvsge"), ("ult", "bvult")] {
        pairings.push(Pairing::of_op(op, &[bits; 2], 1, format!("(= (= r #b1) ({name} a b))")));
    }
    let used = bits.ilog2() as u8;
    let distance = format!("((_ zero_extend {}) ((_ extract {} 0) b))", bits - used, used - 1);
    for (op, name) in [("ishl", "bvshl"), ("ushr", "bvlshr"), ("ishr", "bvashr")] {
        let theory = format!("(= r ({name} a {distance}))");
        pairings.push(Pairing::of_op(op, &[bits, 32], bits, theory));
    }
    let found = |rest, at| format!("(ite (= {} #b1) {} {rest})", bit(at), literal(at.into(), 32));
    let highest = (0..bits).fold(literal(u64::MAX, 32), found);
    let lowest = (0..bits).rev().fold(literal(u64::MAX, 32), found);
    let reversed = format!("(concat {})", (0..bits).map(bit).collect::<String>());
    let unary = [
        ("ufind_msb", 32, highest),
        ("find_lsb", 32, lowest),
        ("bitfield_reverse", bits, reversed),
    ];
    for (op, result, term) in unary {
        pairings.push(Pairing::of_op(op, &[bits], result, format!("(= r {term})")));
    }
    pairings
}

fn bit(at: u8) -> String {
    format!("((_ extract {at} {at}) a)")
}

fn bit_count(bits: u8) -> Pairing {
    let ones: String = (0..bits).map(|at| format!("((_ zero_extend 31) {})", bit(at))).collect();
    Pairing::of_op("bit_count", &[bits], 32, format!("(= r (bvadd {ones}))"))
}

/// A sum, a difference, a product, a quotient, a root and a fused product and sum.
fn arithmetic(size: u8, (rounding, mode): (Rounding, &str)) -> [Pairing; 6] {
    let two = |name: &str, step: for<'c> fn(Real<'c>, Real<'c>) -> Real<'c>| {
        Pairing::of_floats(&[size; 2], size, format!("({name} {mode} x y)"), move |it| {
            step(it[0], it[1]).to_bits(size, rounding)
        })
    };
    [
        two("fp.add", |x, y| x + y),
        two("fp.sub", |x, y| x - y),
        two("fp.mul", |x, y| x * y),
        two("fp.div", |x, y| x / y),
        Pairing::of_floats(&[size], size, format!("(fp.sqrt {mode} x)"), move |it| {
            it[0].sqrt().to_bits(size, rounding)
        }),
        Pairing::of_floats(&[size; 3], size, format!("(fp.fma {mode} x y z)"), move |it| {
            it[0].fused(it[1], it[2], size, rounding).to_bits(size, rounding)
        }),
    ]
}

fn integral(size: u8, (rounding, mode): (Rounding, &str)) -> Pairing {
    Pairing::of_floats(&[size], size, format!("(fp.roundToIntegral {mode} x)"), move |it| {
        it[0].integral(rounding).to_bits(size, Nearest)
    })
}

fn resized(from: u8, to: u8, (rounding, mode): (Rounding, &str)) -> Pairing {
    let term = format!("({} {mode} x)", to_fp(to));
    Pairing::of_floats(&[from], to, term, move |it| it[0].to_bits(to, rounding))
}

/// Between a float and an integer, signed and unsigned, in both directions.
fn conversions(size: u8, bits: u8) -> [Pairing; 4] {
    let to_float = |op: &str, convert: String| {
        let theory = format!("(= ({} r) ({convert} RNE a))", to_fp(size));
        Pairing::of_op(&format!("{op}{size}"), &[bits], size, theory)
    };
    // Both promise nothing for a value that the integer cannot hold.
    let to_integer = |op: &str, convert: &str, above: i128, below: i128| {
        let bound = |mode: &str, value: i128| {
            let sign = if value < 0 { "-" } else { "+" };
            format!("({} {mode} ({sign} 0.0 {}.0))", to_fp(size), value.abs())
        };
        let fits = format!("(fp.lt {} x {})", bound("RTN", above), bound("RTP", below));
        let theory = format!("(=> {fits} (= r ((_ {convert} {bits}) RTZ x)))");
        Pairing::of_op(&format!("{op}{bits}"), &[size], bits, with_floats(&[size], &theory))
    };
    [
        to_float("i2f", to_fp(size)),
        to_float("u2f", to_fp(size).replace("to_fp", "to_fp_unsigned")),
        to_integer("f2i", "fp.to_sbv", -(1 << (bits - 1)) - 1, 1 << (bits - 1)),
        to_integer("f2u", "fp.to_ubv", -1, 1 << bits),
    ]
}

fn comparison(op: &str, size: u8, truth: &str) -> Pairing {
    let theory = with_floats(&[size; 2], &format!("(= (= r #b1) {truth})"));
    Pairing::of_op(op, &[size; 2], 1, theory)
}

#[test]
fn integer_circuits_equal_the_theory_of_bit_vectors() {
    let mut questions = Vec::new();
    for bits in [8, 32, 64] {
        questions.extend(other_integer_ops(bits).iter().map(Pairing::for_all));
    }
    questions.extend([8, 32].map(|bits| bit_count(bits).for_all()));
    for pairing in products_and_quotients(8) {
        // The upper half of a product gets two bits less of each factor.
        let mask = if pairing.theory.contains("extract") { 0xe7 } else { 0xff };
        questions.push(pairing.for_all_within(mask));
    }
    for bits in [16, 32, 64] {
        questions.extend(products_and_quotients(bits).iter().map(Pairing::for_samples));
        questions.push(bit_count(bits).for_samples());
    }
    assert_answers(&questions, "unsat");
}

#[test]
fn float_arithmetic_equals_the_theory_of_floats() {
    let [add, _, multiply, divide, root, fused] = arithmetic(16, ROUNDINGS[0]);
    // The masks keep the sign, all or most of the exponent, and the two ends of the fraction.
    let mut questions = vec![
        add.for_all(),
        root.for_all(),
        multiply.for_all_within(0xff03),
        divide.for_all_within(0xfe01),
        fused.for_all_within(0xe601),
    ];
    for size in FLOAT_SIZES {
        // No float control rounds arithmetic up or down.
        for &rounding in &ROUNDINGS[..2] {
            questions.extend(arithmetic(size, rounding).iter().map(Pairing::for_samples));
        }
    }
    assert_answers(&questions, "unsat");
}

#[test]
fn float_conversions_and_comparisons_equal_the_theory_of_floats() {
    let mut questions = Vec::new();
    for rounding in ROUNDINGS {
        questions.extend([16, 32].map(|size| integral(size, rounding).for_all()));
        questions.extend([32, 64].map(|size| resized(size, 16, rounding).for_all()));
        questions.push(integral(64, rounding).for_samples());
    }
    for (from, to, rounding) in [(16, 32, 0), (32, 64, 0), (64, 32, 0), (64, 32, 1)] {
        questions.push(resized(from, to, ROUNDINGS[rounding]).for_all());
    }
    for size in [16, 32] {
        questions.extend(conversions(size, size).iter().map(Pairing::for_all));
    }
    for size in FLOAT_SIZES {
        let comparisons = [("feq", "(fp.eq x y)"), ("flt", "(fp.lt x y)"), ("fge", "(fp.geq x y)")];
        questions.extend(comparisons.map(|(op, truth)| comparison(op, size, truth).for_all()));
        for bits in [32, 64] {
            questions.extend(conversions(size, bits).iter().map(Pairing::for_samples));
        }
    }
    assert_answers(&questions, "unsat");
}

#[test]
fn z3_refutes_a_wrong_pairing_in_each_kind_of_question() {
    let [add, _, multiply, .., fused] = arithmetic(16, (Nearest, "RTZ"));
    let [.., to_signed, _] = conversions(16, 16);
    let questions = [
        binary("irem", 8, "(ite (= b #x00) #x00 (bvsmod a b))").for_all(),
        comparison("fge", 32, "(not (fp.lt x y))").for_all(),
        integral(16, (Nearest, "RNA")).for_all(),
        Pairing { theory: to_signed.theory.replace("RTZ", "RNE"), ..to_signed }.for_all(),
        add.for_all_within(0xfe01),
        multiply.for_samples(),
        fused.for_samples(),
    ];
    assert_answers(&questions, "sat");
}
