//! Base 2 against multi-base in real time, on one shape.

use std::cmp::Ordering;
use std::ops::Range;

use anyhow::Result;
use escalar::Multiplier;
use escalar_chain::internal::{Costs, method_of};

use super::{Run, saving};
use crate::compare::time::{Job, whole};
use crate::interval::Interval;
use crate::timing::{fastest, race};
use crate::tune::recoders;

/// The methods that recode fast enough for a fresh scalar.
const METHODS: [&str; 10] = [
    "wnaf:w=4",
    "wnaf:w=5",
    "wnaf:w=6",
    "hbtf:w=18",
    "hbtf:w=36",
    "hbtf:w=48",
    "hbtf:w=72",
    "lookahead:table-size=0",
    "lookahead:table-size=3",
    "lookahead:table-size=7",
];
/// Those in base 2, and the others.
const SIDES: [Range<usize>; 2] = [0..3, 3..METHODS.len()];

/// Microseconds by repeat, and then by method.
#[derive(Clone, Default)]
pub(super) struct Timed(Vec<Vec<f64>>);

impl Timed {
    /// Adds a repeat.
    pub fn repeat(
        &mut self,
        run: &Run<'_>,
        [curve, system]: [&str; 2],
        costs: &Costs,
        seed: u64,
    ) -> Result<()> {
        let curve = run.curve(curve)?;
        let jobs = Job::random(&curve, 1, run.settings.timed_cases(), seed)?;
        let multiplier = Multiplier::new(&curve).coordinates(system.parse()?);
        let recoders = recoders(&METHODS.map(String::from), costs)?;
        let mut contenders: Vec<_> = (METHODS.iter().zip(recoders))
            .map(|(spec, own)| whole(spec, multiplier.clone().method(method_of(own)), &jobs))
            .collect();
        self.0.push(race(&mut contenders, run.settings.rounds()));
        Ok(())
    }

    /// The fastest method of a side, over all repeats but one.
    fn best(&self, side: Range<usize>, left_out: Option<usize>) -> usize {
        let total = |method: usize| {
            let kept = (0..self.0.len()).filter(|&repeat| Some(repeat) != left_out);
            kept.map(|repeat| self.0[repeat][method].ln()).sum()
        };
        side.start + fastest(&side.map(total).collect::<Vec<f64>>())
    }

    /// What the best multi-base method saves over the best in base 2, in percent. Each repeat times
    /// the pair that the other repeats choose: else noise would favour the side with more methods.
    pub fn saving(&self) -> Interval {
        Interval::of(self.0.iter().enumerate().map(|(repeat, times)| {
            let [base_two, other] = SIDES.map(|side| times[self.best(side, Some(repeat))]);
            saving(other, base_two)
        }))
    }

    /// For each side, its fastest method with how many tie with it, and its time.
    pub fn leaders(&self) -> [(String, Interval); 2] {
        SIDES.map(|side| {
            let best = self.best(side.clone(), None);
            let lead = |other: usize| {
                Interval::of(self.0.iter().map(|times| saving(times[best], times[other])))
            };
            let ties =
                side.filter(|&other| other != best && lead(other).verdict() != Ordering::Greater);
            let name = match ties.count() {
                0 => METHODS[best].into(),
                count => format!("{}, tied with {count} more", METHODS[best]),
            };
            (name, Interval::of(self.0.iter().map(|times| times[best])))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every method takes 100, but for one in each repeat.
    fn with_one_at(time: f64, methods: [usize; 4]) -> Timed {
        let repeat = |method| {
            (0..METHODS.len())
                .map(|i| if i == method { time } else { 100.0 })
                .collect()
        };
        Timed(methods.map(repeat).into())
    }

    #[test]
    fn a_lucky_method_in_each_repeat_is_no_saving() {
        let timed = with_one_at(80.0, [3, 5, 7, 9]);
        assert_eq!(timed.saving().mean, 0.0);
        assert!(timed.leaders()[1].0.ends_with("tied with 6 more"));
    }

    #[test]
    fn a_method_that_always_leads_wins() {
        let timed = with_one_at(75.0, [4; 4]);
        assert_eq!(timed.saving().to_string(), "25.0 ± 0.0");
        assert_eq!(
            timed.leaders().map(|(name, _)| name),
            ["wnaf:w=4, tied with 2 more", "hbtf:w=36"]
        );
    }
}
