//! One signature or product at a time, beside the peers.

use escalar::Backend;

use crate::peers::{self, Job};
use crate::table::Table;
use crate::timing::{Contender, race};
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
    for (job, block, title) in [
        (Job::Verify, "verify", "Verify"),
        (Job::Mul, "multiply", "[k]P"),
    ] {
        let heading = format!("{title} | escalar | Fastest peer | Ratio | Portable | Other peers");
        let mut table = Table::new(options, block, &heading);
        for (name, cases, curve) in &curves {
            let ours = [Backend::Auto, Backend::Portable].map(|backend| {
                let curve = curve.with_backend(backend).unwrap();
                match job {
                    Job::Verify => ours::verify("escalar", &curve, cases),
                    Job::Mul => ours::mul("escalar", &curve, "auto", cases),
                }
            });
            let contenders = ours.into_iter().chain(peers::all(curve, job, cases));
            table.race(options.rounds, name, 2, contenders.collect());
        }
        table.finish();
    }

    let heading = "Over one verification | Prepare a key | Verify with it | [k]G";
    let mut table = Table::new(options, "stored", heading);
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
        let times = race(&mut contenders, options.rounds);
        table.row(
            name,
            times[1..]
                .iter()
                .map(|time| format!("{:.2}", time / times[0])),
        );
    }
    table.finish();
}
