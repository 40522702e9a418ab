//! `escalar analyze`.

use std::fmt::{Display, Write};

use anyhow::Result;
use clap::Args;
use escalar::Method;
use escalar_chain::internal::Analysis;
use serde_json::{Value, json};

use crate::output::{Output, Status};

#[derive(Args)]
pub struct Analyze {
    /// Also print the transition matrix and the stationary distribution
    #[arg(long)]
    pub matrix: bool,
    /// binary, naf, wnaf, binary-ternary, hbtns, hbtf, jsf, hbtjf or rhbtjf, with any parameters
    pub method: Method,
}

pub fn run(args: &Analyze, out: &mut Output) -> Result<Status> {
    let (json, text) = analysis(&args.method, args.matrix)?;
    out.result(json, text)?;
    Ok(Status::Success)
}

/// A method's densities, as JSON and as text.
pub fn analysis(method: &Method, with_matrix: bool) -> Result<(Value, String)> {
    let analysis = Analysis::of(method)?;
    let (modulus, states) = (analysis.modulus, analysis.states.len());
    let (columns, average_base) = (analysis.columns_per_bit(), analysis.average_base());
    let mut json = json!({
        "method": method.to_string(),
        "modulus": modulus,
        "states": states,
        "average_base": average_base,
        "columns_per_bit": columns,
    });

    let line =
        |kind: &str, share: &str, per_bit: &str| format!("\n{kind:<8} {share:>13} {per_bit:>8}");
    let mut text =
        format!("{method}: {states} states mod {modulus}, average base {average_base:.5}");
    text += &line("columns", "probability", "per bit");
    text += &line("all", "1", &format!("{columns:.5}"));
    for (kind, key, key_per_bit, probability) in [
        ("base 2", "p2", "base2_columns_per_bit", analysis.p_base(2)),
        ("base 3", "p3", "base3_columns_per_bit", analysis.p_base(3)),
        (
            "nonzero",
            "p_nonzero",
            "nonzero_per_bit",
            analysis.p_nonzero(),
        ),
        ("zero", "p_zero", "zero_per_bit", analysis.p_zero()),
    ] {
        let (fraction, per_bit) = (probability.to_string(), analysis.per_bit(&probability));
        text += &line(kind, &fraction, &format!("{per_bit:.5}"));
        json[key] = fraction.into();
        json[key_per_bit] = per_bit.into();
    }
    if with_matrix {
        json["matrix"] = matrix(&analysis, &mut text)?.into();
    }
    Ok((json, text))
}

/// A row per state, with only its nonzero entries: a wide window has thousands of states.
fn matrix(analysis: &Analysis, text: &mut String) -> Result<Vec<Value>> {
    let mut line = |[state, digits, base, stationary, each, next]: [&str; 6]| {
        write!(
            text,
            "\n{state:<7} {digits:>6} {base:>4} {stationary:>15} {each:>4}  {next}"
        )
    };
    line([
        "\nstate  ",
        "digits",
        "base",
        "stationary",
        "each",
        "next states",
    ])?;
    let name = |state: usize| joined(&analysis.states[state].residues, ",");
    let mut rows = Vec::new();
    for (i, (state, stationary)) in analysis
        .states
        .iter()
        .zip(analysis.distribution())
        .enumerate()
    {
        let (stationary, each) = (stationary.to_string(), format!("1/{}", state.next.len()));
        let next = joined(state.next.iter().map(|&next| name(next)), " ");
        let (digits, base) = (joined(&state.digits, ","), state.base.to_string());
        line([&name(i), &digits, &base, &stationary, &each, &next])?;
        rows.push(json!({
            "residues": state.residues,
            "digits": state.digits,
            "base": state.base,
            "stationary": stationary,
            "next": state.next,
            "probability": each,
        }));
    }
    Ok(rows)
}

fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}
