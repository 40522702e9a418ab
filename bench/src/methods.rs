//! The methods against each other.

use escalar::Curve;
use escalar_chain::Chain;
use escalar_chain::internal::magnitude;
use escalar_lab::tune::auto::{JOINT, SINGLE, parse};

use crate::inputs::{self, Case};
use crate::table::Table;
use crate::timing::{Contender, race};
use crate::{Options, ours};

pub fn recoding(spec: &str, count: usize, curve: &Curve, cases: &[Case]) -> Contender<'static> {
    let (recoder, mut chain) = (parse(spec), Chain::default());
    let pairs = cases
        .windows(2)
        .map(|pair| [0, 1].map(|i| pair[i].for_mul(curve).0));
    Contender::new(spec, pairs, move |pair| {
        recoder.recode_into(&pair.each_ref().map(magnitude)[..count], &mut chain);
        chain.terms().len() > 0
    })
}

/// Prints each method's time over the first's, and the time of its recoding alone.
pub fn compare(options: &Options) {
    let names: Vec<&str> = options
        .curves_or(&["P-256", "P-384", "secp256k1", "BLS12-381", "custom"])
        .collect();
    let curves = names.iter().map(|name| inputs::curve(name));
    let curves: Vec<_> = curves
        .map(|curve| (inputs::cases(&curve, 512), curve))
        .collect();
    for (block, specs, count) in [
        ("methods", &SINGLE[..], 1),
        ("joint methods", &JOINT[..], 2),
    ] {
        let contender = if count == 1 { ours::mul } else { ours::sum };
        let time = |(cases, curve): &(Vec<Case>, Curve)| {
            let mut all: Vec<_> = specs
                .iter()
                .map(|spec| contender(spec, curve, spec, cases))
                .collect();
            race(&mut all, options.rounds)
        };
        let columns: Vec<Vec<f64>> = curves.iter().map(time).collect();
        let (cases, curve) = &curves[0];
        let mut recodings: Vec<_> = specs
            .iter()
            .map(|spec| recoding(spec, count, curve, cases))
            .collect();
        let recodings = race(&mut recodings, options.rounds);

        let heading = format!(
            "Method | {} | Recoding on {} (µs)",
            names.join(" | "),
            names[0]
        );
        let mut table = Table::new(options, block, &heading);
        for (i, spec) in specs.iter().enumerate() {
            let ratios = columns.iter().map(|times| times[i] / times[0]);
            table.row(
                &format!("`{spec}`"),
                ratios.chain([recodings[i]]).map(|x| format!("{x:.2}")),
            );
        }
        table.finish();
    }
}
