//! Computes the look-ahead policy for chains in the bases 2 and θ, which takes too long for run time.
//!
//! A row is two bytes: the index of a digit, and 8·i + j for the divisor 2^i·θ^j that follows it.

#[path = "src/eisenstein/digits.rs"]
mod digits;

use digits::*;

const RESIDUES: usize = (VIEW * VIEW) as usize;
const ROUNDS: usize = 24;
/// What a step costs the recoder, in tenths of M.
const PRICE_OF_STEP: f32 = 3.0;
const ZERO: usize = DIGITS_OF_FOUR.len() - 1;

type Divisor = (u32, u32);

fn divisors() -> impl Iterator<Item = Divisor> {
    let all = (0..=VIEW_TWOS).flat_map(|i| (0..=VIEW_THETAS).map(move |j| (i, j)));
    all.skip(1)
}

fn value((i, j): Divisor) -> Pair {
    (0..j).fold(Pair(1 << i, 0), |product, _| product.times(THETA))
}

fn bits(divisor: Divisor) -> f32 {
    (value(divisor).norm() as f32).log2()
}

fn price(digit: usize, (i, j): Divisor) -> u32 {
    u32::from(digit != ZERO) * PRICE_OF_DIGIT + i * PRICE_OF_TWO + j * PRICE_OF_THETA
}

fn cheapest<T>(offers: impl Iterator<Item = (f32, T)>) -> (f32, T) {
    offers
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("every integer has a step")
}

/// The best step for each residue, by value iteration. What a division uncovers is uniform.
fn policy() -> Vec<(usize, Divisor)> {
    let residues: Vec<_> = (0..VIEW * VIEW).map(|i| Pair(i / VIEW, i % VIEW)).collect();
    let (mut values, mut rate, mut steps) = (vec![0.0; RESIDUES], PRICE_OF_BIT, Vec::new());
    for _ in 0..ROUNDS {
        let mut divided = vec![(f32::INFINITY, (0, 0)); RESIDUES];
        for divisor in divisors() {
            let (factor, mut sums) = (value(divisor), vec![(0.0, 0.0); RESIDUES]);
            for (quotient, own) in residues.iter().zip(&values) {
                let (sum, count) = &mut sums[quotient.times(factor).residue()];
                (*sum, *count) = (*sum + own, *count + 1.0);
            }
            let toll = price(ZERO, divisor) as f32 + PRICE_OF_STEP - rate * bits(divisor);
            for (best, (sum, count)) in divided.iter_mut().zip(sums) {
                if count > 0.0 && toll + sum / count < best.0 {
                    *best = (toll + sum / count, divisor);
                }
            }
        }
        let best = |k: &Pair| {
            cheapest(DIGITS_OF_FOUR.iter().enumerate().map(|(digit, own)| {
                let (rest, divisor) = divided[k.minus(*own).residue()];
                (rest + price(digit, (0, 0)) as f32, (digit, divisor))
            }))
        };
        (values, steps) = residues.iter().map(best).unzip();
        // The drift vanishes at the true price of a bit.
        let drift: f32 = values.iter().sum();
        rate += drift / 2.0 / steps.iter().map(|(_, divisor)| bits(*divisor)).sum::<f32>();
        values
            .iter_mut()
            .for_each(|value| *value -= drift / RESIDUES as f32);
    }
    steps
}

/// By the coordinates, the least price and its first step.
type Known = std::collections::HashMap<(i64, i64), (f32, (usize, Divisor))>;

/// The cheapest way down from a small k that lowers the norm, and never adds a point to itself.
fn endgame(k: Pair, known: &mut Known) -> (f32, (usize, Divisor)) {
    if let Some(digit) = DIGITS_OF_FOUR.iter().position(|own| *own == k) {
        return (0.0, (digit, (0, 0)));
    }
    if let Some(best) = known.get(&(k.0, k.1)) {
        return *best;
    }
    let mut offers = Vec::new();
    for (digit, own) in DIGITS_OF_FOUR.into_iter().enumerate() {
        for divisor in divisors() {
            let (rest, size) = (k.minus(own), value(divisor).norm());
            if rest.norm() % size == 0 && rest.norm() / size < k.norm() && rest != own {
                let (below, _) = endgame(rest.over(divisor.0, divisor.1), known);
                offers.push((below + price(digit, divisor) as f32, (digit, divisor)));
            }
        }
    }
    *known
        .entry((k.0, k.1))
        .or_insert(cheapest(offers.into_iter()))
}

fn main() {
    let (mut steps, mut known) = (policy(), Default::default());
    steps.resize(RESIDUES + 4 * ENDGAME.pow(2) as usize, (ZERO, (0, 0)));
    for k in (1 - ENDGAME..ENDGAME).flat_map(|a| (1 - ENDGAME..ENDGAME).map(move |b| Pair(a, b))) {
        steps[k.endgame().expect("it is small")] = endgame(k, &mut known).1;
    }
    let rows = steps
        .iter()
        .flat_map(|&(digit, (i, j))| [digit as u8, (8 * i + j) as u8]);
    let folder = std::env::var("OUT_DIR").expect("cargo sets it");
    std::fs::write(folder + "/policy", rows.collect::<Vec<_>>()).expect("cargo made the folder");
    println!("cargo::rerun-if-changed=src/eisenstein/digits.rs");
}
