//! The evaluators, with integers for points.

use std::collections::BTreeMap;

use escalar_chain::Chain;
use escalar_chain::internal::{Instruction, MAX_BASE, Magnitude, Move, Recoder, Table};
use num_bigint::BigInt;

use crate::support::weight;

/// A point, as its multiples of a table's one or two inputs.
type Point = [BigInt; 2];

/// Tables with their points by slot. Those that stay the same are built once.
#[derive(Default)]
pub struct Stock {
    tables: Vec<Table>,
    points: Vec<BTreeMap<usize, Point>>,
}

impl Stock {
    pub fn fill(&mut self, tables: Vec<Table>) {
        if tables != self.tables {
            self.points = tables.iter().map(build).collect();
            self.tables = tables;
        }
    }
}

fn build(table: &Table) -> BTreeMap<usize, Point> {
    let inputs = table.layout().scalars();
    let points: BTreeMap<usize, Point> = match table {
        Table::OddMultiples {
            largest,
            skip_threes,
        } => (1..=*largest as usize)
            .filter(|d| d % 2 == 1 && !(*skip_threes && d % 3 == 0))
            .map(|d| (d / 2, [d, 0].map(BigInt::from)))
            .collect(),
        Table::Program(program) => {
            let mut values = [[1, 0], [0, 1]].map(|p| p.map(BigInt::from))[..inputs].to_vec();
            for &step in &program.steps {
                let sum = |u: usize, c: i64, v: usize, d: i64| {
                    [0, 1].map(|i| &values[u][i] * c + &values[v][i] * d)
                };
                values.push(match step {
                    Instruction::Mul(base, u) => sum(u, base.into(), u, 0),
                    Instruction::Neg(u) => sum(u, -1, u, 0),
                    Instruction::Add(u, v) => sum(u, 1, v, 1),
                    Instruction::Sub(u, v) => sum(u, 1, v, -1),
                });
            }
            let entries = program.entries.iter();
            (entries.map(|&(slot, value)| (slot, values[value].clone()))).collect()
        }
    };
    assert_eq!(points.len(), table.points() + inputs);
    assert!(points.keys().all(|&slot| slot < table.slots()));
    points
}

/// Horner's rule, with each digit looked up in its table.
pub fn left_to_right(chain: &Chain, stock: &Stock) -> Vec<BigInt> {
    let scalars = stock.tables.iter().map(|table| table.layout().scalars());
    let mut sums = vec![BigInt::ZERO; scalars.sum()];
    let zeros = vec![0; chain.bases().len()];
    let below = chain.terms().skip(1).map(|term| term.exponents());
    for (term, below) in chain.terms().zip(below.chain([&zeros[..]])) {
        let mut first = 0;
        for (table, points) in stock.tables.iter().zip(&stock.points) {
            let own = first..first + table.layout().scalars();
            first = own.end;
            if let Some((slot, negate)) = table.layout().locate(&term.digits()[own.clone()]) {
                for (sum, part) in sums[own].iter_mut().zip(&points[&slot]) {
                    *sum += if negate { -part } else { part.clone() };
                }
            }
        }
        let fall = |(high, low): (&u32, &u32)| high.checked_sub(*low).expect("a chain");
        let falls: Vec<u32> = term.exponents().iter().zip(below).map(fall).collect();
        let factor = weight(chain.bases(), &falls);
        sums.iter_mut().for_each(|sum| *sum *= &factor);
    }
    sums
}

/// Runs the recoder's moves.
pub fn right_to_left(recoder: &Recoder, k: &[Magnitude<'_>]) -> Vec<BigInt> {
    let mut sums = vec![BigInt::ZERO; k.len()];
    let mut running = vec![BigInt::from(1); k.len()];
    recoder.stream(k, &mut |scalar, step| match step {
        Move::Scale(base, count) => {
            assert!((2..=MAX_BASE).contains(&base) && count > 0);
            running[scalar] *= weight(&[base], &[count]);
        }
        Move::Add(digit) => {
            assert_ne!(digit, 0);
            sums[scalar] += &running[scalar] * digit;
        }
        Move::Restart => running[scalar] = 1.into(),
    });
    sums
}
