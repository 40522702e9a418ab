//! Small Eisenstein integers, and the sets of digits. The build script shares this file.

/// a + bω, where ω² + ω + 1 = 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pair(pub i64, pub i64);

/// 1, ω and ω², then their negatives.
pub const UNITS: [Pair; 6] = [
    Pair(1, 0),
    Pair(0, 1),
    Pair(-1, -1),
    Pair(-1, 0),
    Pair(0, -1),
    Pair(1, 1),
];

/// θ = 1 + 2ω, whose square is −3.
pub const THETA: Pair = Pair(1, 2);

/// The most factors θ in one division.
pub const MOST_THETAS: u32 = 40;

/// Prices in tenths of M, with S = 0.8M and a sum 0.1M.
pub const PRICE_OF_TWO: u32 = 68;
pub const PRICE_OF_THETA: u32 = 53;
pub const PRICE_OF_DIGIT: u32 = 111;
/// About what a bit of the norm costs.
pub const PRICE_OF_BIT: f32 = 47.0;

/// The look-ahead policy sees k modulo 2³·θ⁴ = 72.
pub const VIEW: i64 = 72;
pub const VIEW_TWOS: u32 = 3;
pub const VIEW_THETAS: u32 = 4;
/// Below this in both coordinates, it knows the cheapest way down.
pub const ENDGAME: i64 = 16;

/// θ^−j modulo 2^64, from 1/θ = −θ/3.
const THETA_INVERSES: [Pair; MOST_THETAS as usize + 1] = {
    let minus_third = 0x5555_5555_5555_5555;
    let mut powers = [UNITS[0]; MOST_THETAS as usize + 1];
    let mut j = 1;
    while j < powers.len() {
        powers[j] = powers[j - 1].times(THETA).times(Pair(minus_third, 0));
        j += 1;
    }
    powers
};

impl Pair {
    /// The product, modulo 2^64.
    #[inline]
    pub const fn times(self, other: Self) -> Self {
        let (Self(a, b), Self(c, d)) = (self, other);
        Self(
            a.wrapping_mul(c).wrapping_sub(b.wrapping_mul(d)),
            a.wrapping_mul(d)
                .wrapping_add(b.wrapping_mul(c.wrapping_sub(d))),
        )
    }

    #[inline]
    pub const fn minus(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }

    /// a² − ab + b².
    #[inline]
    pub const fn norm(self) -> i128 {
        let (a, b) = (self.0 as i128, self.1 as i128);
        a * (a - b) + b * b
    }

    /// The quotient by 2^twos·θ^thetas, which must be exact.
    #[inline]
    pub const fn over(self, twos: u32, thetas: u32) -> Self {
        let Self(a, b) = self.times(THETA_INVERSES[thetas as usize]);
        Self(a >> twos, b >> twos)
    }

    /// Its row in the policy.
    #[inline]
    pub const fn residue(self) -> usize {
        // Coordinates are below 2^62 in size, and an unsigned remainder is quicker.
        let (offset, view) = (VIEW << 56, VIEW as u64);
        ((self.0 + offset) as u64 % view * view + (self.1 + offset) as u64 % view) as usize
    }

    /// Its row in the endgame, which follows the policy.
    #[inline]
    pub const fn endgame(self) -> Option<usize> {
        match self.0.abs() < ENDGAME && self.1.abs() < ENDGAME {
            true => {
                Some((VIEW * VIEW + (self.0 + ENDGAME) * 2 * ENDGAME + self.1 + ENDGAME) as usize)
            }
            false => None,
        }
    }
}

/// A *walk* is a table: from 2P, each point is the one before plus a unit times P. Its slots hold
/// the last such stride and then the points, and each gives six digits.
///
/// This one has the norms 1, 7, 13 and 19, and does not keep 2P.
pub const FOUR: [Pair; 4] = [Pair(1, 1), Pair(3, 1), Pair(4, 1), Pair(5, 2)];

/// Every unit times every slot, by 6·slot + unit, and then zero.
pub const fn digits_of<const N: usize>(slots: &[Pair]) -> [Pair; N] {
    assert!(N == 6 * slots.len() + 1);
    let (mut digits, mut i) = ([Pair(0, 0); N], 0);
    while i < N - 1 {
        digits[i] = slots[i / 6].times(UNITS[i % 6]);
        i += 1;
    }
    digits
}

pub const DIGITS_OF_FOUR: [Pair; 25] = digits_of(&FOUR);
