//! ADI11's analysis: a recoder as a Markov chain on the residues of its scalars.
//!
//! A column subtracts a digit from each scalar, often zero, and divides them all by 2 or by 3.
//! That brings down one more uniform digit of each, so every possible next residue is as likely.

mod stationary;

use alloc::vec::Vec;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::stationary::Stationary;
use crate::error::{Error, error};
use crate::integer::Magnitude;
use crate::method::{Arity, Family, recoder};
use crate::{Chain, Method};

/// A probability in lowest terms. It prints as `24/59`, `0` or `1`.
pub type Fraction = num_rational::Ratio<BigUint>;

const LOG2_3: f64 = 1.584_962_500_721_156_2;

fn to_f64(probability: &Fraction) -> f64 {
    probability.to_f64().expect("the denominator is not zero")
}

/// The residues of the scalars, and the column that the recoder writes for them.
#[derive(Clone, Debug)]
pub struct State {
    /// One per scalar.
    pub residues: Vec<u64>,
    /// One per scalar.
    pub digits: Vec<i32>,
    /// 2 or 3.
    pub base: u32,
    /// The states that may follow, in increasing order. All are equally likely.
    pub next: Vec<usize>,
}

impl State {
    fn new(family: &dyn Family, modulus: u64, residues: Vec<u64>, chain: &mut Chain) -> Self {
        // The recoder itself gives the digits: they are its term of weight 1, if it writes one.
        let scalars: Vec<_> = residues.chunks(1).map(Magnitude::of).collect();
        family.recode(&scalars, chain);
        let lowest = chain.terms().next_back();
        let digits = match lowest.filter(|term| term.exponents().iter().all(|&e| e == 0)) {
            Some(term) => term.digits().to_vec(),
            None => alloc::vec![0; residues.len()],
        };
        let rest = |(&k, &digit): (&u64, &i32)| {
            (k as i64 - i64::from(digit)).rem_euclid(modulus as i64) as u64
        };
        let rests: Vec<u64> = residues.iter().zip(&digits).map(rest).collect();
        let can_halve = rests.iter().all(|rest| rest % 2 == 0);
        let base = if can_halve && !family.prefers_three(&residues) {
            2
        } else {
            3
        };
        debug_assert!(rests.iter().all(|rest| rest % base == 0));

        let mut next = alloc::vec![0];
        for rest in rests {
            let quotients = (0..base).map(|above| (rest + above * modulus) / base);
            let extend = |state: u64| quotients.clone().map(move |k| state * modulus + k);
            next = next.into_iter().flat_map(extend).collect();
        }
        Self {
            residues,
            digits,
            base: base as u32,
            next: next.into_iter().map(|state| state as usize).collect(),
        }
    }
}

/// A method's Markov chain and its exact solution.
#[derive(Debug)]
pub struct Analysis {
    /// The states are the residues mod this.
    pub modulus: u32,
    /// With two scalars, (k, l) is state k·modulus + l.
    pub states: Vec<State>,
    stationary: Stationary,
}

impl Analysis {
    /// Builds the chain from the method's own recoder, and solves it.
    pub fn of(method: &Method) -> Result<Self, Error> {
        let analysis = recoder(method).and_then(|recoder| recoder.visit(Self::of_family));
        analysis.ok_or_else(|| {
            error!(
                "there is no exact analysis of {method}; there is one of binary, naf, wnaf, \
                 binary-ternary, hbtns, hbtf, jsf, hbtjf and rhbtjf"
            )
        })
    }

    fn of_family(family: &dyn Family) -> Option<Self> {
        let (modulus, Arity::Exactly(scalars)) = (family.modulus()?, family.arity()) else {
            return None;
        };
        let (m, scalars, mut chain) = (u64::from(modulus), scalars as u32, Chain::default());
        let states: Vec<State> = (0..m.pow(scalars))
            .map(|state| (0..scalars).rev().map(|i| state / m.pow(i) % m).collect())
            .map(|residues| State::new(family, m, residues, &mut chain))
            .collect();
        let stationary = Stationary::of(&states);
        Some(Self {
            modulus,
            states,
            stationary,
        })
    }

    /// The long-run probability of each state.
    pub fn distribution(&self) -> impl Iterator<Item = Fraction> {
        (0..self.states.len()).map(|state| self.stationary.of_any([state]))
    }

    /// The probability that a column has this base.
    pub fn p_base(&self, base: u32) -> Fraction {
        self.probability(|state| state.base == base)
    }

    /// The probability that a column has a nonzero digit.
    pub fn p_nonzero(&self) -> Fraction {
        self.probability(|state| state.digits.iter().any(|&digit| digit != 0))
    }

    /// The probability that it has none.
    pub fn p_zero(&self) -> Fraction {
        self.probability(|state| state.digits.iter().all(|&digit| digit == 0))
    }

    /// The mean number of columns per bit of the scalars.
    pub fn columns_per_bit(&self) -> f64 {
        1.0 / (to_f64(&self.p_base(2)) + to_f64(&self.p_base(3)) * LOG2_3)
    }

    /// The same for the kind of column that has this probability.
    pub fn per_bit(&self, probability: &Fraction) -> f64 {
        to_f64(probability) * self.columns_per_bit()
    }

    /// The geometric mean of the columns' bases.
    #[cfg(feature = "std")]
    pub fn average_base(&self) -> f64 {
        extern crate std;
        self.columns_per_bit().recip().exp2()
    }

    fn probability(&self, event: impl Fn(&State) -> bool) -> Fraction {
        let states = 0..self.states.len();
        (self.stationary).of_any(states.filter(|&state| event(&self.states[state])))
    }
}
