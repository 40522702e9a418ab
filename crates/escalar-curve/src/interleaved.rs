//! Interleaved wNAFs, run as they are found. A [`Chain`](escalar_chain::Chain) of them takes a few
//! percent longer to write and to read, and room for each scalar in each term.

use escalar_chain::internal::{Magnitude, wnaf_digits};
use smallvec::SmallVec;

use crate::{Evaluation, PointOps};

/// How a scalar is written for tables of odd multiples.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    /// The width of its NAF.
    pub width: u32,
    /// How many tables it has: those of P, 2^span·P, 2^(2·span)·P, …, which save all but `span` of the
    /// doublings.
    pub pieces: u32,
    /// The positions in each piece but the last, which takes the rest.
    pub span: u32,
}

impl Spacing {
    /// For one table.
    pub fn whole(width: u32) -> Self {
        let (pieces, span) = (1, u32::MAX);
        Self {
            width,
            pieces,
            span,
        }
    }
}

#[derive(Clone, Copy)]
struct Digit {
    table: u32,
    value: i32,
    /// The one before it at its exponent, counted from 1.
    before: u32,
}

/// The nonzero digits of one sum's scalars, in a list for each exponent.
#[derive(Default)]
pub struct Nafs {
    digits: SmallVec<[Digit; 128]>,
    /// The last digit at each exponent, counted from 1.
    last: SmallVec<[u32; 576]>,
    /// A bit for each exponent that has one.
    marks: SmallVec<[u64; 9]>,
    tables: u32,
}

impl Nafs {
    /// Adds a scalar, which takes the next tables.
    #[inline(never)]
    pub fn push(
        &mut self,
        k: Magnitude<'_>,
        Spacing {
            width,
            pieces,
            span,
        }: Spacing,
    ) {
        let bits = k.bits() as u32;
        let words =
            (bits.saturating_sub((pieces - 1) * span).max(span.min(bits)) / 64 + 1) as usize;
        if self.marks.len() < words {
            self.marks.resize(words, 0);
            (self.last.len() / 64..words).for_each(|_| self.last.extend_from_slice(&[0; 64]));
        }
        let (digits, last, marks, tables) = (
            &mut self.digits,
            &mut self.last[..],
            &mut self.marks[..],
            &mut self.tables,
        );
        wnaf_digits(k, width, |position, value| {
            let piece = if pieces == 1 {
                0
            } else {
                (position / span).min(pieces - 1)
            };
            let exponent = (position - piece * span) as usize;
            marks[exponent / 64] |= 1 << (exponent % 64);
            let (table, before) = (*tables + piece, last[exponent]);
            digits.push(Digit {
                table,
                value,
                before,
            });
            last[exponent] = digits.len() as u32;
        });
        *tables += pieces;
    }

    /// Horner's rule on the scalars so far, which it then forgets.
    pub fn evaluate<C: PointOps>(
        &mut self,
        curve: &C,
        tables: &[&[C::Addend]],
    ) -> Evaluation<C::Point> {
        let (mut point, mut repairs, mut above) = (curve.identity(), 0, None);
        let (digits, last) = (&self.digits[..], &mut self.last[..]);
        for (word, marks) in self.marks.iter_mut().enumerate().rev() {
            while let Some(bit) = marks.checked_ilog2() {
                *marks ^= 1 << bit;
                let exponent = 64 * word as u32 + bit;
                if let Some(above) = above {
                    curve.scale(&mut point, 2, above - exponent, true);
                }
                let mut next = core::mem::take(&mut last[exponent as usize]);
                while next > 0 {
                    let Digit {
                        table,
                        value,
                        before,
                    } = digits[next as usize - 1];
                    let addend = &tables[table as usize][value.unsigned_abs() as usize / 2];
                    match above.replace(exponent) {
                        None => point = curve.load(addend, value < 0, before > 0),
                        _ => {
                            repairs += u32::from(curve.accumulate(
                                &mut point,
                                addend,
                                value < 0,
                                before > 0,
                            ))
                        }
                    }
                    next = before;
                }
            }
        }
        if let Some(count @ 1..) = above {
            curve.scale(&mut point, 2, count, false);
        }
        self.digits.clear();
        self.tables = 0;
        Evaluation { point, repairs }
    }
}
