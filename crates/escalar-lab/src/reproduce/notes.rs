//! What a reader should know about a cell.

use super::Status;

#[derive(Debug)]
pub(super) struct Note {
    pub key: &'static str,
    /// The cell's status, if ours passes its check. `None` leaves it to the numbers.
    pub status: Option<Status>,
    pub text: &'static str,
    /// Whether ours only redoes the paper's arithmetic on the paper's own numbers.
    pub is_arithmetic: bool,
}

const fn note(key: &'static str, status: Option<Status>, text: &'static str) -> Note {
    Note {
        key,
        status,
        text,
        is_arithmetic: false,
    }
}

const fn arithmetic(key: &'static str, status: Option<Status>, text: &'static str) -> Note {
    Note {
        is_arithmetic: true,
        ..note(key, status, text)
    }
}

pub(super) const NOTES: &[Note] = &[
    note(
        "section-3.2",
        Some(Status::Misprint),
        "The section's own average base gives our values, and Table 1 has them right.",
    ),
    note(
        "swapped",
        Some(Status::Misprint),
        "The cells for w = 18 and w = 24 have changed places: neither adds up to its length.",
    ),
    note(
        "fractions",
        Some(Status::Misprint),
        "Algorithm 4, solved exactly, does not give the fractions of Equation (9), from which \
         this follows.",
    ),
    note(
        "formula",
        None,
        "The paper gives a formula in the length t and the width w. Ours is for w = 5, per \
         bit of a long scalar.",
    ),
    note(
        "adi11-time",
        Some(Status::Machine),
        "The method's time over that of the one named by “against”, with recoding and table. \
         The paper timed GMP on an AMD Sempron.",
    ),
    note(
        "layout",
        None,
        "The paper does not give its storage layout. Ours is the bare expansions, with no \
         index.",
    ),
    note(
        "closed-form",
        None,
        "The paper prints a closed form for the NAFs, and measures the other rows. Ours is \
         measured, and checked against a separate sample.",
    ),
    arithmetic(
        "printed-costs",
        None,
        "Ours redoes the paper's sum from its printed costs: the gain over the NAF with as many \
         points.",
    ),
    arithmetic(
        "gain",
        Some(Status::Misprint),
        "The paper's own printed costs give our value.",
    ),
    note(
        "adders",
        None,
        "Ours is the fewest additions and subtractions of shifted values, by exhaustive search.",
    ),
    note(
        "quoted",
        Some(Status::Quoted),
        "From other authors. For a formula, ours is counted on the running code: the same count \
         if escalar has that formula, and otherwise its cheapest.",
    ),
    note(
        "quoted-formula",
        Some(Status::Quoted),
        "From other authors. Ours is counted for n = m = 2.",
    ),
    arithmetic(
        "to-affine",
        None,
        "Ours adds up the paper's costs for its list of operations, with 31.8M to make each \
         point affine.",
    ),
    note(
        "top-bit",
        None,
        "Every scalar has its top bit, and the table is not charged.",
    ),
    note(
        "full-additions",
        None,
        "Right to left, so additions are full. The paper leaves some conventions open, so the \
         tolerance is wider.",
    ),
    note(
        "merged",
        Some(Status::Quoted),
        "From Longa and Miri. It reproduces with additions of 9.6M, as in a merged doubling and \
         addition, and no charge for the table.",
    ),
    note(
        "no-a0",
        None,
        "The paper does not give a0. Ours is DI06's 0.6 of the length, and is checked against a \
         separate sample.",
    ),
    note(
        "table-included",
        Some(Status::Quoted),
        "From BBLP07. It already includes the table, which the paper lists again beside it.",
    ),
    note(
        "about",
        Some(Status::Differs),
        "The paper's estimate is 4.8M for each of about 28 additions, a count that it does not \
         print. Our chains have half an addition more.",
    ),
    note(
        "break-even",
        Some(Status::Misprint),
        "The table's own formula, (3.6d + 1.8)/(d − 1), gives 9.",
    ),
    note(
        "runs",
        Some(Status::Quoted),
        "From Sakai and Sakurai, and not reproduced. Ours splits each run of doublings in a \
         4-NAF into fours and a rest, and is checked against a separate sample.",
    ),
    arithmetic(
        "printed-rows",
        None,
        "Ours redoes the paper's sum from its printed rows.",
    ),
    note(
        "one-doubling",
        Some(Status::Misprint),
        "The formula takes 5M + 5S for d = 1, which also gives the printed total of 32.",
    ),
    note(
        "totals",
        Some(Status::Misprint),
        "The table's own formulas give 8d + 24 = 88 and 26d = 208.",
    ),
    note(
        "rmd15-time",
        Some(Status::Machine),
        "The time saved over plain doublings, as a mean over the primes. The paper timed \
         MIRACL.",
    ),
    arithmetic(
        "dahmen",
        None,
        "From the count that the paper quotes, I + (10d − 11)M + 4dS, for every odd multiple up \
         to k = 2d − 1. Figure 3 also has our own count.",
    ),
    arithmetic(
        "printed-a0",
        None,
        "The printed a0 over the size. Our own best parameters are listed above.",
    ),
];
