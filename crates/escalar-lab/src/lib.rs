//! What escalar makes of chains besides points: experiments, figures and code.
//!
//! **Internal to escalar.** The command line is stable; this Rust interface is not.

pub mod accounting;
pub mod compare;
pub mod emit;
mod interval;
mod plot;
pub mod reproduce;
pub mod sample;
pub mod sheet;
pub mod staircase;
pub mod threads;
pub mod timing;
pub mod tune;

use escalar_chain::Integer;

/// The scalar in full if it has up to `most` characters, and otherwise its ends and its length.
pub fn abridged(k: &Integer, most: usize) -> String {
    let text = k.to_string();
    match text.len() <= most {
        true => text,
        false => format!(
            "{}...{} ({} bits)",
            &text[..8],
            &text[text.len() - 8..],
            k.bits()
        ),
    }
}
