//! A beam search, for a scalar that many points share. Each level takes off one more digit.

use alloc::vec::Vec;

use escalar_chain::internal::Magnitude;

use super::cursor::{Cursor, View};
use super::digits::{
    MOST_THETAS, PRICE_OF_BIT, PRICE_OF_DIGIT, PRICE_OF_THETA, PRICE_OF_TWO, Pair, UNITS,
};
use super::{Digits, SplitChain, Term, Terms};

const WIDTH: usize = 8;
const BITS_OF_THETA: f32 = 1.585;

/// What is left of the scalar, which no base divides, and its last term in the list of all.
struct State {
    cursor: Cursor,
    last: Option<usize>,
}

/// The factors 2 and θ of a nonzero `low`, as far as the view sees them.
fn factors(low: Pair, view: &View) -> (u32, u32) {
    let ((most_twos, most_thetas), mut rest, mut thetas) = (view.seen(), low, 0);
    while thetas < most_thetas.min(MOST_THETAS) && (rest.0 + rest.1) % 3 == 0 {
        (rest, thetas) = (rest.over(0, 1), thetas + 1);
    }
    ((low.0 | low.1).trailing_zeros().min(most_twos), thetas)
}

/// What is left, which must not be zero, after taking `digit` off and dividing by both bases for as
/// long as they divide it.
fn stripped(mut cursor: Cursor, mut digit: Pair) -> Cursor {
    loop {
        let mut view = cursor.view();
        let (twos, thetas) = factors(view.low.minus(digit), &view);
        if twos + thetas == 0 && digit == Pair(0, 0) {
            return cursor;
        }
        view.take(core::mem::take(&mut digit), twos, thetas);
        cursor.advance(view);
    }
}

fn price(twos: u32, thetas: u32, digits: u32) -> u32 {
    twos * PRICE_OF_TWO + thetas * PRICE_OF_THETA + digits * PRICE_OF_DIGIT
}

impl SplitChain {
    /// The cheapest chain that it finds with [`Digits::Four`] or [`Digits::Units`]. At 256 bits it takes
    /// as long as ten multiplications.
    pub fn search(k: [Magnitude<'_>; 2], digits: Digits) -> Self {
        let values: Vec<_> = digits
            .walk()
            .iter()
            .flat_map(|slot| UNITS.map(|unit| slot.times(unit)))
            .collect();
        // Every term that was kept, with the one below it.
        let mut all: Vec<(Term, Option<usize>)> = Vec::new();
        let (mut beam, mut best) = (Vec::new(), (u32::MAX, None));
        if k.iter().any(|half| half.bits() > 0) {
            let cursor = stripped(Cursor::new(k), Pair(0, 0));
            beam.push(State { cursor, last: None });
        }
        for level in 0.. {
            let mut offers = Vec::with_capacity(beam.len() * values.len());
            for state @ State { cursor, last } in &beam {
                let cursor = &cursor.view();
                for (digit, &value) in values.iter().enumerate() {
                    let rest = cursor.low.minus(value);
                    if cursor.is_exact && rest == Pair(0, 0) {
                        all.push((Term::at(cursor, digit), *last));
                        best = best.min((
                            price(cursor.twos, cursor.thetas, level),
                            Some(all.len() - 1),
                        ));
                        continue;
                    }
                    let (twos, thetas) = factors(rest, cursor);
                    let shrinks =
                        || !cursor.is_exact || rest.over(twos, thetas).norm() < cursor.low.norm();
                    let (all_twos, all_thetas) = (cursor.twos + twos, cursor.thetas + thetas);
                    if twos + thetas > 0
                        && shrinks()
                        && price(all_twos, all_thetas, level + 1) < best.0
                    {
                        let bits = 2.0 * all_twos as f32 + BITS_OF_THETA * all_thetas as f32;
                        let score = price(all_twos, all_thetas, 0) as f32 - PRICE_OF_BIT * bits;
                        offers.push((score as i32, digit, state));
                    }
                }
            }
            if offers.is_empty() {
                break;
            }
            offers.sort_unstable_by_key(|&(score, digit, state)| (score, digit, state.last));
            let mut next: Vec<State> = Vec::with_capacity(WIDTH);
            for (_, digit, state) in offers {
                let cursor = stripped(state.cursor.clone(), values[digit]);
                if next
                    .iter()
                    .all(|kept| kept.cursor.view().low != cursor.view().low)
                {
                    all.push((Term::at(&state.cursor.view(), digit), state.last));
                    next.push(State {
                        cursor,
                        last: Some(all.len() - 1),
                    });
                }
                if next.len() == WIDTH {
                    break;
                }
            }
            beam = next;
        }
        let indices = core::iter::successors(best.1, |&i| all[i].1);
        let mut terms: Terms = indices.map(|i| all[i].0).collect();
        terms.reverse();
        Self { digits, terms }
    }
}
