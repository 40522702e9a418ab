//! One signature or product at a time, beside the peers.

use escalar::Backend;

use crate::peers::{self, Job};
use crate::timing::{Contender, fastest, race};
use crate::{Options, inputs, ours};

const CURVES: [&str; 10] = [
    "P-192",
    "P-224",
    "P-256",
    "P-384",
    "P-521",
    "secp256k1",
    "brainpoolP256r1",
    "brainpoolP384r1",
    "brainpoolP512r1",
    "custom",
];

pub fn run(options: &Options) {
    let curves = options.curves_or(&CURVES).map(|name| {
        let curve = inputs::curve(name);
        (name, inputs::cases(&curve, 1024), curve)
    });
    let curves: Vec<_> = curves.collect();
    for (job, title) in [(Job::Verify, "Verify"), (Job::Mul, "[k]P")] {
        println!("\n| {title} | escalar | Fastest peer | Ratio | Portable | Other peers |");
        println!("|---|--:|---|--:|--:|---|");
        for (name, cases, curve) in &curves {
            let ours = [Backend::Auto, Backend::Portable].map(|backend| {
                let curve = curve.with_backend(backend).unwrap();
                match job {
                    Job::Verify => ours::verify("escalar", &curve, cases),
                    Job::Mul => ours::mul("escalar", &curve, "auto", cases),
                }
            });
            let mut contenders: Vec<_> = ours
                .into_iter()
                .chain(peers::all(curve, job, cases))
                .collect();
            let times = race(&mut contenders, options.rounds);
            let best = 2 + fastest(&times[2..]);
            let describe = |i: usize| format!("{} {:.1}", contenders[i].name, times[i]);
            let others: Vec<_> = (2..times.len())
                .filter(|&i| i != best)
                .map(describe)
                .collect();
            println!(
                "| {name} | {:.1} | {} | **{:.2}** | {:.1} | {} |",
                times[0],
                describe(best),
                times[best] / times[0],
                times[1],
                others.join(", ")
            );
        }
    }

    println!(
        "\n| Stored tables | Verify | Prepare a key | Verify with it | [k]G |\n|---|--:|--:|--:|--:|"
    );
    for (name, cases, curve) in &curves {
        let (key, ..) = cases[0].for_verify(curve);
        let prepared = cases[..16].iter().map(|case| case.for_verify(curve));
        let generator = curve.generator().unwrap();
        let scalars = cases.iter().map(|case| case.for_mul(curve).0);
        let mut contenders = [
            ours::verify("verify", curve, cases),
            Contender::new("prepare", [key], |key| key.prepare() == *key),
            Contender::new(
                "prepared",
                prepared.map(|(key, digest, signature)| (key.prepare(), digest, signature)),
                |(key, digest, signature)| key.verify_digest(digest, signature).is_ok(),
            ),
            Contender::new("[k]G", scalars, |k| !generator.mul_vartime(k).is_identity()),
        ];
        crate::print_row(
            name,
            race(&mut contenders, options.rounds)
                .iter()
                .map(|t| format!("{t:.1}")),
        );
    }
}
