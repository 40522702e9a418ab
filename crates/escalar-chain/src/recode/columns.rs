//! Runs a recoder that is a rule on residues: take a digit from each scalar, then divide by 2 or 3.
//!
//! Dividing a long scalar at each step would be slow. So each is split as k = q·M + r, with
//! M = 2^32·3^18, and the rule runs on the single word r. After a divisions by 2 and b by 3 the
//! true scalar is q·2^(32 − a)·3^(18 − b) + r, so r has the right residues until M is used up.

use smallvec::SmallVec;

use crate::Chain;
use crate::integer::Magnitude;

const TWOS: u32 = 32;
const THREES: u32 = 18;
const POWER_OF_THREE: u64 = 3u64.pow(THREES);

/// One step of a recoding: subtract the digits, then divide by the base, which is 2 or 3.
pub(crate) struct Column<const S: usize> {
    pub digits: [i32; S],
    pub base: u32,
}

impl<const S: usize> Column<S> {
    pub(crate) fn zero(base: u32) -> Self {
        Self {
            digits: [0; S],
            base,
        }
    }
}

/// A recoder for S scalars.
pub(crate) trait Rule<const S: usize> {
    /// `[2]` or `[2, 3]`.
    const BASES: &[u32];

    /// The (a, b) for which `column` depends only on its scalars mod 2^a·3^b. Both are at least 1.
    fn lookahead(&self) -> (u32, u32);

    /// The next column. A positive digit is never above its scalar.
    fn column(&self, k: [u64; S]) -> Column<S>;
}

/// The residue of k in (−m/2, m/2].
#[inline]
pub(crate) fn mods(k: u64, m: u32) -> i32 {
    let residue = (k % u64::from(m)) as i32;
    residue - i32::from(residue > (m / 2) as i32) * m as i32
}

pub(crate) fn recode<const S: usize, R: Rule<S>>(
    rule: &R,
    scalars: [Magnitude<'_>; S],
    chain: &mut Chain,
) {
    chain.reset(R::BASES, S);
    let signs = scalars.map(|k| if k.negative { -1 } else { 1 });
    let mut rests = scalars.map(Rest::new);
    let (twos_needed, threes_needed) = rule.lookahead();
    let mut exponents = [0; 2];
    loop {
        let mut k = rests.each_mut().map(Rest::split);
        let exact = rests.iter().all(|rest| rest.0.is_empty());
        let spent_at = [exponents[0] + TWOS, exponents[1] + THREES];
        let last = [spent_at[0] - twos_needed, spent_at[1] - threes_needed];
        while if exact {
            k != [0; S]
        } else {
            exponents[0] <= last[0] && exponents[1] <= last[1]
        } {
            let Column { digits, base } = rule.column(k);
            if digits != [0; S] {
                let signed: [i32; S] = core::array::from_fn(|i| signs[i] * digits[i]);
                chain.push(&signed, &exponents[..R::BASES.len()]);
            }
            for (k, digit) in k.iter_mut().zip(digits) {
                let multiple = k.wrapping_sub(i64::from(digit) as u64);
                *k = if base == 2 {
                    multiple / 2
                } else {
                    multiple / 3
                };
            }
            exponents[0] += u32::from(base == 2);
            exponents[1] += u32::from(base == 3);
        }
        if exact {
            return;
        }
        let unused = 3u64.pow(spent_at[1] - exponents[1]) << (spent_at[0] - exponents[0]);
        for (rest, k) in rests.iter_mut().zip(k) {
            rest.join(unused, k);
        }
    }
}

/// What remains of a scalar, in little-endian half-words, which divide by 3^18 without a 128-bit
/// division. It has no leading zeros.
struct Rest(SmallVec<[u32; 20]>);

impl Rest {
    fn new(k: Magnitude<'_>) -> Self {
        let halves = 0..k.bits().div_ceil(32) as u32;
        Self(halves.map(|i| k.window(32 * i) as u32).collect())
    }

    /// Becomes the quotient by M and returns the remainder.
    fn split(&mut self) -> u64 {
        let (mut remainder, mut quotient) = (0, 0);
        let mut low = 0;
        // Each quotient limb moves down one place, which divides by 2^32.
        for (i, half) in self.0.iter_mut().enumerate().rev() {
            low = u64::from(core::mem::replace(half, quotient));
            if i > 0 {
                let dividend = remainder << 32 | low;
                quotient = (dividend / POWER_OF_THREE) as u32;
                remainder = dividend % POWER_OF_THREE;
            }
        }
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
        remainder << 32 | low
    }

    /// Becomes self·factor + addend.
    fn join(&mut self, factor: u64, addend: u64) {
        let mut carry = addend;
        for half in &mut self.0 {
            let wide = u128::from(*half) * u128::from(factor) + u128::from(carry);
            (*half, carry) = (wide as u32, (wide >> 32) as u64);
        }
        while carry != 0 {
            self.0.push(carry as u32);
            carry >>= 32;
        }
    }
}
