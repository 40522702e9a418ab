//! A measured time, or a ratio of times, with its error.

use std::cmp::Ordering;
use std::fmt;

use crate::sample::Estimate;

/// Student's t for 95%, two-sided, from 2 values up. Past its end the last one errs on the safe side.
const STUDENT: [f64; 7] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365];

/// Two times within this many percent are a tie, however well they repeat: the repeats share one
/// process, so their spread leaves out what its layout in memory does.
pub(crate) const TIE_PERCENT: f64 = 1.0;

/// A mean, and half the width of its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub mean: f64,
    pub margin: f64,
}

impl Interval {
    /// From the value in each of two or more separate repeats.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let Estimate { mean, error } = Estimate::of(values.iter().copied());
        let margin = error * STUDENT[values.len().min(STUDENT.len() + 1) - 2];
        Self { mean, margin }
    }

    /// For a saving in percent: `Greater` if it is a gain beyond doubt, `Less` for such a loss.
    pub fn verdict(self) -> Ordering {
        match self.mean.abs() - self.margin > TIE_PERCENT {
            true => self.mean.total_cmp(&0.0),
            false => Ordering::Equal,
        }
    }

    /// Rounded up, so that it never claims more than was measured.
    pub fn margin_text(self, decimals: usize) -> String {
        let scale = 10f64.powi(decimals as i32);
        format!("{:.decimals$}", (self.margin * scale).ceil() / scale)
    }
}

/// As `4.2 ± 0.3`, with the formatter's precision.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(1);
        write!(
            f,
            "{:.decimals$} ± {}",
            self.mean,
            self.margin_text(decimals)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_students() {
        // The standard error is √(5/3)/2, and t is 3.182 at three degrees of freedom.
        let interval = Interval::of([1.0, 2.0, 3.0, 4.0]);
        assert_eq!(format!("{interval:.3}"), "2.500 ± 2.054");
        assert_eq!(format!("{interval:.1}"), "2.5 ± 2.1");
        assert_eq!(format!("{interval:.0}"), "2 ± 3");
    }

    #[test]
    fn there_is_no_winner_inside_the_noise() {
        let verdict = |savings: [f64; 4]| Interval::of(savings).verdict();
        assert_eq!(verdict([5.0, 5.5, 4.5, 5.0]), Ordering::Greater);
        assert_eq!(verdict([-5.0, -5.5, -4.5, -5.0]), Ordering::Less);
        assert_eq!(verdict([15.0, -3.0, 1.0, 7.0]), Ordering::Equal);
        assert_eq!(verdict([0.9; 4]), Ordering::Equal);
    }
}
