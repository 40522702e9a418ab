//! The table of a window chain, which shares its work with the chain's leading run.

use alloc::vec;
use alloc::vec::Vec;

use crate::Chain;
use crate::routine::Instruction;
use crate::table::{Layout, Table};

/// Returns the table of the digits that a window chain uses, and starts the chain from the last of
/// those points that its leading run would pass (DI06, Example 4). They then cost nothing.
///
/// The run can pass the powers of 2 or those of 3. It takes those that save more.
pub(super) fn share(chain: &mut Chain) -> Table {
    let mut digits: Vec<u32> = (chain.terms().map(|term| term.digits()[0].unsigned_abs()))
        .chain([1])
        .collect();
    digits.sort_unstable();
    digits.dedup();

    let len = chain.terms().len();
    let (signed, exponents) = chain.zeroed(len);
    if let (Some(lead), [.., a2, b2, a1, b1]) = (signed.last_mut(), exponents) {
        let farthest = |base: u32, run: u32| {
            let passed = |steps: &u32| {
                let digit =
                    (base.checked_pow(*steps)).and_then(|p| p.checked_mul(lead.unsigned_abs()));
                digit.is_some_and(|digit| digits.contains(&digit))
            };
            (1..=run).rfind(passed).unwrap_or(0)
        };
        let (doublings, triplings) = (farthest(2, *a1 - *a2), farthest(3, *b1 - *b2));
        if 2i32.pow(doublings) > 3i32.pow(triplings) {
            (*lead, *a1) = (*lead * 2i32.pow(doublings), *a1 - doublings);
        } else {
            (*lead, *b1) = (*lead * 3i32.pow(triplings), *b1 - triplings);
        }
    }
    table_of_powers(&digits)
}

/// Makes each power of 2 by a doubling and each power of 3 by a tripling, as a chain would.
fn table_of_powers(digits: &[u32]) -> Table {
    let (mut steps, mut entries) = (Vec::new(), vec![(1, 0)]);
    for base in [2, 3] {
        let largest = digits.iter().copied().rfind(|digit| digit % base == 0);
        let (mut power, mut value) = (1, 0);
        while Some(power) < largest {
            steps.push(Instruction::Mul(base, value));
            (power, value) = (power * base, steps.len());
            if digits.contains(&power) {
                entries.push((power as usize, value));
            }
        }
    }
    Table::with_entries(Layout::Any, steps, entries)
}
