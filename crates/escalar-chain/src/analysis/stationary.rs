//! The exact stationary distribution of a recoder's Markov chain.
//!
//! A wide window has tens of thousands of states, too many to eliminate. But they fall into a few
//! dozen classes in which every state receives the same flow from each class. A distribution that
//! is uniform within classes then stays so, and so is its limit: one unknown per class is enough.
//!
//! The limit is unique, because every residue is that of a scalar whose recoding ends at 0.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use num_bigint::{BigInt, BigUint};

use super::{Fraction, State};

/// A multiple of every state's number of successors, which is 2, 3, 4 or 9.
const WHOLE: usize = 36;

#[derive(Debug)]
pub(super) struct Stationary {
    /// Each state's class.
    classes: Vec<usize>,
    /// For each class, the probability of one of its states, times `total`.
    weights: Vec<BigUint>,
    total: BigUint,
}

/// What a state receives: (class, probability times `WHOLE`) for each transition, sorted.
type Inflow = Vec<(usize, usize)>;

impl Stationary {
    pub(super) fn of(states: &[State]) -> Self {
        let (classes, inflows) = lump(states);
        let n = inflows.len();
        // One balance equation follows from the others. In its place, all states sum to 1.
        let mut system = vec![vec![BigInt::ZERO; n + 1]; n];
        for (class, inflow) in inflows.iter().enumerate().skip(1) {
            system[class][class] -= WHOLE;
            for &(source, weight) in inflow {
                system[class][source] += weight;
            }
        }
        classes.iter().for_each(|&class| system[0][class] += 1);
        system[0][n] += 1;
        let total = eliminate(&mut system).into_parts().1;
        let weights = system.iter().map(|row| row[n].magnitude().clone());
        Self {
            classes,
            weights: weights.collect(),
            total,
        }
    }

    /// The probability of being in one of `states`.
    pub(super) fn of_any(&self, states: impl IntoIterator<Item = usize>) -> Fraction {
        let weights = (states.into_iter()).map(|state| &self.weights[self.classes[state]]);
        Fraction::new(weights.sum(), self.total.clone())
    }
}

/// Splits classes until the states of each have one inflow. Returns each state's class, and each
/// class's inflow.
fn lump(states: &[State]) -> (Vec<usize>, Vec<Inflow>) {
    let (mut classes, mut count) = (vec![0; states.len()], 1);
    loop {
        let mut inflows = vec![Inflow::new(); states.len()];
        for (state, &class) in states.iter().zip(&classes) {
            for &next in &state.next {
                inflows[next].push((class, WHOLE / state.next.len()));
            }
        }
        // Classes are numbered as they first appear, so a round that splits none renames none.
        let mut found = BTreeMap::new();
        let mut by_class = Vec::new();
        for (class, mut inflow) in classes.iter_mut().zip(inflows) {
            inflow.sort_unstable();
            *class = *found.entry((*class, inflow)).or_insert_with_key(|key| {
                by_class.push(key.1.clone());
                by_class.len() - 1
            });
        }
        if by_class.len() == count {
            return (classes, by_class);
        }
        count = by_class.len();
    }
}

/// Gauss-Jordan elimination in integers (Bareiss), on a regular system with its right side as the
/// last column. That column becomes the solution times the number returned.
fn eliminate(system: &mut [Vec<BigInt>]) -> BigInt {
    let mut previous = BigInt::from(1);
    for i in 0..system.len() {
        let nonzero = (i..system.len()).find(|&row| system[row][i] != BigInt::ZERO);
        system.swap(i, nonzero.expect("the stationary distribution is unique"));
        let pivot = system[i].clone();
        for (_, row) in system.iter_mut().enumerate().filter(|&(row, _)| row != i) {
            let factor = row[i].clone();
            for (entry, above) in row.iter_mut().zip(&pivot).skip(i) {
                *entry = (&*entry * &pivot[i] - &factor * above) / &previous;
            }
        }
        previous = pivot[i].clone();
    }
    previous
}
