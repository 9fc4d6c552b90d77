//! Matrices. NIR has none among its values, so each is a list of its columns.

use super::alu::dot;
use super::module::*;
use super::translator::*;
use crate::ir::AluOp::*;
use crate::ir::*;
use spirv::Op;

impl Translator<'_, '_, '_> {
    /// `None` if it is another kind of instruction.
    pub fn matrix(&mut self, it: &Instruction) -> Result<Option<Translated>> {
        let columns = match it.op {
            Op::MatrixTimesVector => {
                let (matrix, vector) = (self.columns(it, 2)?, self.operand(it, 3)?);
                return Ok(Some(Translated::Vector(self.combine(&matrix, vector)?)));
            }
            Op::VectorTimesMatrix => {
                let (vector, matrix) = (self.operand(it, 2)?, self.columns(it, 3)?);
                let products: Vec<_> =
                    matrix.iter().map(|&column| dot(self.b, vector, column)).collect();
                return Ok(Some(Translated::Vector(self.gather(&products)?)));
            }
            Op::MatrixTimesMatrix => {
                let (left, right) = (self.columns(it, 2)?, self.columns(it, 3)?);
                right
                    .iter()
                    .map(|&column| self.combine(&left, column))
                    .collect::<Result<Vec<_>>>()?
            }
            Op::MatrixTimesScalar => {
                let (matrix, factor) = (self.columns(it, 2)?, self.operand(it, 3)?);
                matrix.iter().map(|&column| self.b.op(Fmul, [column, factor])).collect()
            }
            Op::OuterProduct => {
                let (column, row) = (self.operand(it, 2)?, self.operand(it, 3)?);
                self.channels(row)
                    .into_iter()
                    .map(|factor| self.b.op(Fmul, [column, factor]))
                    .collect()
            }
            Op::Transpose => {
                let matrix = self.columns(it, 2)?;
                let row = |row| matrix.iter().map(|column| column.channel(row)).collect::<Vec<_>>();
                let rows = 0..self.b.shape(matrix[0]).components;
                rows.map(|index| self.gather(&row(index))).collect::<Result<_>>()?
            }
            _ => return Ok(None),
        };
        Ok(Some(Translated::of_vectors(columns)))
    }

    /// The columns of an operand that is a matrix.
    pub fn columns(&mut self, it: &Instruction, position: usize) -> Result<Vec<Src>> {
        let parts = self.value(it.word(position)?)?.parts()?;
        let columns = parts.iter().map(Translated::vector).collect::<Result<Vec<_>>>()?;
        let is_like_first = |&column: &Src| self.b.shape(column) == self.b.shape(columns[0]);
        match (2..=4).contains(&columns.len()) && columns.iter().all(is_like_first) {
            true => Ok(columns),
            false => damaged(format!("an operand of {} is no matrix", it.name())),
        }
    }

    /// The sum of the columns, each times its component of the vector.
    fn combine(&mut self, columns: &[Src], vector: Src) -> Result<Src> {
        if columns.len() != usize::from(self.b.shape(vector).components) {
            return damaged("a matrix and a vector differ in size");
        }
        let mut sum = self.b.op(Fmul, [columns[0], vector.channel(0)]);
        for (&column, component) in columns.iter().zip(0..).skip(1) {
            let term = self.b.op(Fmul, [column, vector.channel(component)]);
            sum = self.b.op(Fadd, [sum, term]);
        }
        Ok(sum)
    }

    /// Each column's cofactors are a row of the inverse, once divided by the determinant.
    pub fn inverse(&mut self, columns: &[Src]) -> Result<Translated> {
        let rows = self.all_rows(columns)?;
        let whole = determinant(self.b, columns, &rows);
        let scale = self.b.op(Frcp, [whole]);
        let mut inverse = Vec::new();
        for row in 0..rows.len() {
            let cofactors: Vec<_> = (0..columns.len())
                .map(|column| cofactor(self.b, columns, &rows, column, row))
                .collect();
            let cofactors = self.gather(&cofactors)?;
            inverse.push(self.b.op(Fmul, [cofactors, scale]));
        }
        Ok(Translated::of_vectors(inverse))
    }

    /// The numbers of a square matrix's rows.
    pub fn all_rows(&self, columns: &[Src]) -> Result<Vec<u8>> {
        match self.b.shape(columns[0]).components {
            rows if usize::from(rows) == columns.len() => Ok((0..rows).collect()),
            _ => damaged("a matrix is not square"),
        }
    }
}

/// The determinant of these rows of these columns, by Laplace's expansion along the first column.
pub fn determinant(b: &mut Builder, columns: &[Src], rows: &[u8]) -> Src {
    if let [row] = *rows {
        return columns[0].channel(row);
    }
    let term = |b: &mut Builder, row: usize| {
        let minor = determinant(b, &columns[1..], &without(rows, row));
        b.op(Fmul, [columns[0].channel(rows[row]), minor])
    };
    let mut sum = term(b, 0);
    for row in 1..rows.len() {
        let term = term(b, row);
        sum = b.op(if row % 2 == 1 { Fsub } else { Fadd }, [sum, term]);
    }
    sum
}

fn cofactor(b: &mut Builder, columns: &[Src], rows: &[u8], column: usize, row: usize) -> Src {
    let minor = determinant(b, &without(columns, column), &without(rows, row));
    if (column + row) % 2 == 1 { b.op(Fneg, [minor]) } else { minor }
}

fn without<T: Copy>(list: &[T], position: usize) -> Vec<T> {
    [&list[..position], &list[position + 1..]].concat()
}
