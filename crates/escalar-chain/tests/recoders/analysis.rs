//! The Markov chains, against ADI11 and against the recoders' own output.

use escalar_chain::internal::{Analysis, Workload};
use num_traits::ToPrimitive;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::support::*;

fn analysis(spec: &str) -> Analysis {
    Analysis::of(&method(spec)).unwrap()
}

/// p2, p3 and p_nonzero. ADI11's Equation (9) has other values for the RHBTJF, which its
/// Algorithm 4 does not give.
#[test]
fn the_fractions_are_exact() {
    for (spec, expected) in [
        ("binary", "1 0 1/2"),
        ("naf", "1 0 1/3"),
        ("wnaf:w=5", "1 0 1/6"),
        ("wnaf:w=14", "1 0 1/15"),
        ("jsf", "1 0 1/2"),
        ("hbtns", "10/13 3/13 5/13"),
        ("binary-ternary", "4/7 3/7 2/7"),
        ("hbtf:w=6", "4/7 3/7 2/7"),
        ("hbtf:w=12", "2/3 1/3 2/9"),
        ("hbtf:w=18", "4/9 5/9 2/9"),
        ("hbtf:w=24", "8/11 3/11 2/11"),
        ("hbtf:w=36", "6/11 5/11 2/11"),
        // A term brings b + 1 halvings and t + 1/2 divisions by 3, for w = 2^b·3^t.
        ("hbtf:w=2^13*3", "28/31 3/31 2/31"),
        ("hbtf:w=2*3^8", "4/21 17/21 2/21"),
        ("hbtjf", "32/59 27/59 24/59"),
        ("rhbtjf", "632/1073 441/1073 568/1073"),
    ] {
        let found = analysis(spec);
        let (p2, p3, nonzero) = (found.p_base(2), found.p_base(3), found.p_nonzero());
        assert_eq!(format!("{p2} {p3} {nonzero}"), expected, "{spec}");
    }
}

/// ADI11's Sections 3.2 and 4.1.2.
#[test]
fn the_matrix_and_distributions_are_those_in_print() {
    let single = analysis("hbtf:w=6");
    let rows: Vec<&[usize]> = single.states.iter().map(|state| &state.next[..]).collect();
    assert_eq!(
        rows,
        [&[0, 3][..], &[0, 3], &[1, 4], &[1, 3, 5], &[2, 5], &[0, 3]]
    );
    let distribution: Vec<String> = single.distribution().map(|p| p.to_string()).collect();
    assert_eq!(distribution, ["2/7", "1/7", "0", "3/7", "0", "1/7"]);

    let joint = analysis("hbtjf");
    for (state, probability) in joint.distribution().enumerate() {
        let expected = match state {
            0 => "8/59",
            3 | 18 | 21 => "9/59",
            2 | 4 | 12 | 14 | 16 | 24 | 26 | 28 => "0",
            _ => "1/59",
        };
        assert_eq!(probability.to_string(), expected);
    }
    assert_eq!(joint.p_zero().to_string(), "35/59");
    assert!((joint.average_base() - 2.407765).abs() < 1e-6);
    assert!((joint.columns_per_bit() - 0.7888).abs() < 5e-5);
}

/// No paper has figures for these, so the distribution must be stationary and predict a long run.
#[test]
fn windows_that_are_pure_powers_match_their_recodings() {
    let bits = 100_000;
    let k = random(&mut SmallRng::seed_from_u64(10), bits);
    for w in [2, 3, 4, 27, 64, 6561, 16384] {
        let spec = format!("hbtf:w={w}");
        let (found, chain) = (analysis(&spec), recode(&spec, std::slice::from_ref(&k)));
        let before: Vec<f64> = found.distribution().map(|p| p.to_f64().unwrap()).collect();
        let mut after = vec![0.0; before.len()];
        for (state, p) in found.states.iter().zip(&before) {
            (state.next.iter()).for_each(|&next| after[next] += p / state.next.len() as f64);
        }
        assert!(before.iter().zip(after).all(|(p, q)| (p - q).abs() < 1e-12));
        let counts = [
            chain.scalings(2),
            chain.scalings(3),
            chain.terms().len() as u64,
        ];
        let probabilities = [found.p_base(2), found.p_base(3), found.p_nonzero()];
        for (count, p) in counts.into_iter().zip(probabilities) {
            let predicted = found.per_bit(&p);
            assert!(
                (count as f64 / bits as f64 - predicted).abs() < 0.01,
                "{spec}"
            );
        }
    }
}

#[test]
fn other_methods_are_refused() {
    for spec in ["auto", "greedy-chain", "mbns", "interleave", "jdbc"] {
        let error = Analysis::of(&method(spec)).unwrap_err().to_string();
        assert!(error.contains(&format!("no exact analysis of {spec}")));
    }
}
