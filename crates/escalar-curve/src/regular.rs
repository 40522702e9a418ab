//! The evaluator for lanes that each have their own scalars.

use alloc::vec::Vec;

use escalar_chain::internal::{Magnitude, Regular, Table};
use escalar_field::{Lanes, Mask, PerLane, Vector};

use crate::{PointOps, Tables};

/// A coordinate system in which each lane can read a different entry of a table.
pub trait LaneOps: PointOps<Point: Copy> {
    /// Its field.
    type Field: Vector;
    /// One lane of a table entry.
    type Single: Send + Sync + 'static;

    /// p in the lanes of `mask`, and q in the others.
    fn select(&self, mask: Mask, p: &Self::Point, q: &Self::Point) -> Self::Point;

    /// One lane of `entry`.
    fn extract(&self, entry: &Self::Addend, lane: usize) -> Self::Single;

    /// Lane i of the i-th entry, negated in the lanes of `negative`.
    fn pick(&self, entries: PerLane<&Self::Addend>, negative: Mask) -> Self::Addend;

    /// The same for entries of one lane.
    fn gather(&self, entries: PerLane<&Self::Single>, negative: Mask) -> Self::Addend;
}

/// A scalar's digits, dealt out to consecutive tables so that they share their doublings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pieces {
    form: Regular,
    digits_each: u32,
}

impl Pieces {
    /// At most `count` pieces.
    pub fn new(form: Regular, count: u32) -> Self {
        let digits_each = form.len.div_ceil(count);
        Self { form, digits_each }
    }

    /// How many there are.
    pub fn count(self) -> u32 {
        self.form.len.div_ceil(self.digits_each)
    }

    /// The bits in each.
    pub fn span(self) -> u32 {
        self.digits_each * self.form.width
    }

    /// The table of one piece.
    pub fn table(self) -> Table {
        Table::for_width(self.form.width + 1)
    }
}

/// Odd multiples of P, 2^span·P, 2^(2·span)·P, …, in a form that any lane can read.
#[derive(Debug)]
pub struct Stored<S> {
    points: Vec<S>,
    /// How scalars for it are written and split.
    pub layout: Pieces,
}

impl<S> Stored<S> {
    /// From tables whose lanes hold the pieces, in order.
    pub fn new<C: LaneOps<Single = S>>(
        curve: &C,
        tables: &Tables<C::Addend>,
        layout: Pieces,
    ) -> Self {
        let mut points = Vec::new();
        for piece in 0..layout.count() as usize {
            let (table, lane) = (tables.get(piece / C::Field::LANES), piece % C::Field::LANES);
            points.extend(table.points.iter().map(|entry| curve.extract(entry, lane)));
        }
        Self { points, layout }
    }
}

/// Where each lane finds the odd multiples of its point.
pub enum Source<'a, C: LaneOps> {
    /// In its own lane of these.
    Own(&'a [C::Addend]),
    /// In a stored table. All have one layout.
    Stored(PerLane<&'a Stored<C::Single>>),
}

/// A scalar and a point for each lane.
pub enum Strand<'a, C: LaneOps> {
    /// Integers in odd digits. They must fit the form of their [`Pieces`].
    Odd(PerLane<Magnitude<'a>>, Source<'a, C>),
    /// The digits of [`radix_eight`](crate::eisenstein::radix_eight), and each slot of their table
    /// times 1, ω and ω².
    Eisenstein(PerLane<&'a [Option<u8>]>, &'a [C::Addend]),
}

impl<C: LaneOps> Source<'_, C> {
    #[inline(always)]
    fn look_up(&self, curve: &C, slots: PerLane<usize>, negative: Mask) -> C::Addend {
        match self {
            Self::Own(table) => curve.pick(slots.map(|slot| &table[slot]), negative),
            Self::Stored(tables) => {
                let entries = C::Field::per_lane(|lane| &tables[lane].points[slots[lane]]);
                curve.gather(entries, negative)
            }
        }
    }
}

impl<C: LaneOps> Strand<'_, C> {
    /// The addend for digit i, and the lanes in which that digit is zero.
    #[inline(always)]
    fn addend(&self, curve: &C, layout: Pieces, i: u32) -> (C::Addend, Mask) {
        let (source, slots, negative, zero) = match self {
            Self::Odd(scalars, source) => {
                let first_slot = (i / layout.digits_each) << (layout.form.width - 1);
                let digits = C::Field::per_lane(|lane| layout.form.digit(scalars[lane], i));
                let slots = digits.map(|digit| (first_slot + digit.unsigned_abs() / 2) as usize);
                (
                    source,
                    slots,
                    C::Field::lanes_where(|lane| digits[lane] < 0),
                    0,
                )
            }
            Self::Eisenstein(digits, table) => {
                let digits = digits.map(|own| own.get(i as usize).copied().flatten());
                let zero = C::Field::lanes_where(|lane| digits[lane].is_none());
                let digits = digits.map(|digit| usize::from(digit.unwrap_or(0)));
                let slots = digits.map(|digit| digit / 6 * 3 + digit % 3);
                (
                    &Source::Own(table),
                    slots,
                    C::Field::lanes_where(|lane| digits[lane] % 6 >= 3),
                    zero,
                )
            }
        };
        (source.look_up(curve, slots, negative), zero)
    }
}

/// The order of the additions, which depends on no scalar.
#[derive(Debug)]
pub struct Schedule {
    layouts: Vec<Pieces>,
    /// (exponent, strand, digit), highest first.
    steps: Vec<(u32, usize, u32)>,
}

impl Schedule {
    /// For strands with these layouts, of which there is at least one.
    pub fn new(layouts: Vec<Pieces>) -> Self {
        let of_strand = |(strand, &Pieces { form, digits_each }): (usize, &Pieces)| {
            (0..form.len).map(move |i| (i % digits_each * form.width, strand, i))
        };
        let mut steps: Vec<_> = layouts.iter().enumerate().flat_map(of_strand).collect();
        steps.sort_unstable_by(|a, b| b.cmp(a));
        Self { layouts, steps }
    }

    /// The sum of the strands. A failure is not repaired: it stays in its lane.
    pub fn evaluate<C: LaneOps>(&self, curve: &C, strands: &[Strand<'_, C>]) -> C::Point {
        let addend = |&(_, strand, i): &(u32, usize, u32)| {
            strands[strand].addend(curve, self.layouts[strand], i)
        };
        // Only additions follow the exponent 0.
        let adds_next =
            |i: usize| self.steps[i].0 == self.steps.get(i + 1).map_or(0, |next| next.0);
        // A lane is idle until its first nonzero digit.
        let (first, mut idle) = addend(&self.steps[0]);
        let mut sum = curve.load(&first, false, adds_next(0));
        for (i, (above, step)) in self.steps.iter().zip(&self.steps[1..]).enumerate() {
            // Looking up first lets the loads overlap the doublings.
            let (addend, zero) = addend(step);
            if above.0 > step.0 {
                curve.scale(&mut sum, 2, above.0 - step.0, true);
            }
            if zero | idle == 0 {
                curve.accumulate(&mut sum, &addend, false, adds_next(i + 1));
                continue;
            }
            let before = sum;
            curve.accumulate(&mut sum, &addend, false, true);
            sum = curve.select(zero, &before, &sum);
            if idle != 0 {
                sum = curve.select(idle, &curve.load(&addend, false, true), &sum);
                idle &= zero;
            }
        }
        if idle != 0 {
            sum = curve.select(idle, &curve.identity(), &sum);
        }

        // An even scalar was written as its odd neighbour.
        for strand in strands {
            let Strand::Odd(scalars, source) = strand else {
                continue;
            };
            let even = C::Field::lanes_where(|lane| scalars[lane].window(0) & 1 == 0);
            if even != 0 {
                let positive = C::Field::lanes_where(|lane| !scalars[lane].negative);
                let (before, excess) = (sum, source.look_up(curve, Default::default(), positive));
                curve.accumulate(&mut sum, &excess, false, true);
                sum = curve.select(even, &sum, &before);
            }
        }
        sum
    }
}
