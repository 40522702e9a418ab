//! Batches on one thread, per item, beside the peers.

use escalar::ecdsa::{Item, Signature, verify_batch};
use escalar::{Backend, Curve, Integer, Multiplier, Point};

use crate::inputs::{self, Case};
use crate::peers::{self, Job, blst, crypto_mb};
use crate::timing::{Contender, fastest, race};
use crate::{Options, print_row};

const BATCH: usize = 512;
const POINTS: usize = 2048;

/// From bytes: reading the signatures and validating the keys are part of the job.
pub fn verify_all(curve: &Curve, cases: &[Case], keys: &[Vec<u8>], signatures: &[Vec<u8>]) -> bool {
    let signatures: Vec<_> = signatures
        .iter()
        .map(|raw| Signature::from_raw(curve, raw).unwrap())
        .collect();
    let item = |i: usize| Item::from_sec1(curve, &keys[i], &cases[i].digest, &signatures[i]);
    verify_batch(&(0..cases.len()).map(item).collect::<Vec<_>>())
        .iter()
        .all(Result::is_ok)
}

pub fn encodings(curve: &Curve, cases: &[Case], compressed: bool) -> (Vec<Vec<u8>>, Vec<Vec<u8>>) {
    let key = |case: &Case| {
        Point::from_sec1(curve, &case.key)
            .unwrap()
            .to_sec1(compressed)
    };
    cases
        .iter()
        .map(|case| (key(case), case.raw_signature()))
        .unzip()
}

fn verify<'a>(curve: &Curve, cases: &'a [Case], size: usize, compressed: bool) -> Contender<'a> {
    let inputs: Vec<_> = cases
        .chunks_exact(size)
        .map(|cases| (cases, encodings(curve, cases, compressed)))
        .collect();
    let curve = curve.clone();
    Contender::new("escalar", inputs, move |(cases, (keys, signatures))| {
        verify_all(&curve, cases, keys, signatures)
    })
    .per(size)
}

fn one_scalar<'a>(
    curve: &Curve,
    k: &'a Integer,
    points: &'a [Point],
    products: &'a [Point],
) -> Contender<'a> {
    let multiplier = Multiplier::new(curve);
    let job = move |(): &()| multiplier.mul_points_vartime(k, points).unwrap() == products;
    Contender::new("escalar", [()], job).per(points.len())
}

/// The same curve without lanes.
fn scalar(curve: &Curve) -> Curve {
    curve
        .with_backend(Backend::Adx)
        .or_else(|_| curve.with_backend(Backend::Portable))
        .unwrap()
}

/// `contenders` are ours, ours without lanes, and the peers.
fn report(job: &str, mut contenders: Vec<Contender<'_>>, options: &Options) {
    let times = race(&mut contenders, options.rounds);
    let best = 2 + fastest(&times[2..]);
    let peer = format!("{} {:.1}", contenders[best].name, times[best]);
    let cells = [
        format!("{:.2}", times[0]),
        peer,
        format!("**{:.2}**", times[best] / times[0]),
        format!("{:.1}", times[1]),
    ];
    print_row(job, cells.into_iter());
}

pub fn run(options: &Options) {
    println!(
        "\n| Per item | escalar | Fastest peer | Ratio | Without lanes |\n|---|--:|---|--:|--:|"
    );
    for name in options.curves_or(&["P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1"]) {
        let curve = inputs::curve(name);
        let cases = inputs::cases(&curve, 2 * BATCH);
        let mut contenders = vec![
            verify(&curve, &cases, BATCH, false),
            verify(&scalar(&curve), &cases, BATCH, false),
        ];
        contenders.extend(
            peers::all(&curve, Job::Verify, &cases)
                .into_iter()
                .chain(crypto_mb::verify(&curve, &cases)),
        );
        report(&format!("Verify {name}"), contenders, options);
    }

    let curve = inputs::curve("P-256");
    let cases = inputs::cases(&curve, POINTS);
    let terms: Vec<_> = cases.iter().map(|case| case.for_mul(&curve)).collect();
    let (k, points): (_, Vec<_>) = (
        &terms[0].0,
        terms.iter().map(|term| term.1.clone()).collect(),
    );
    let products: Vec<_> = points.iter().map(|point| point.mul_vartime(k)).collect();
    let mul_peers = || {
        peers::all(&curve, Job::Mul, &cases)
            .into_iter()
            .chain(crypto_mb::mul(&cases))
    };
    let ours =
        [curve.clone(), scalar(&curve)].map(|curve| one_scalar(&curve, k, &points, &products));
    report(
        "One scalar, 2,048 P-256 points",
        ours.into_iter().chain(mul_peers()).collect(),
        options,
    );

    let ours = [curve.clone(), scalar(&curve)].map(|curve| {
        let multiplier = Multiplier::new(&curve);
        let contender = Contender::new("escalar", terms.chunks(BATCH), move |terms| {
            let pairs: Vec<_> = terms.iter().map(|(k, point, _)| (k, point)).collect();
            multiplier
                .mul_each_vartime(&pairs)
                .unwrap()
                .iter()
                .eq(terms.iter().map(|term| &term.2))
        });
        contender.per(BATCH)
    });
    report(
        "A scalar per P-256 point",
        ours.into_iter().chain(mul_peers()).collect(),
        options,
    );

    let bls = inputs::curve("BLS12-381");
    let lift = |case: &Case| Point::from_sec1(&bls, &[&[2], &case.key[..48]].concat()).ok();
    let points: Vec<_> = inputs::cases(&curve, 3 * POINTS)
        .iter()
        .filter_map(lift)
        .take(POINTS)
        .collect();
    let k = Integer::from(blst::COFACTOR);
    let products: Vec<_> = points.iter().map(|point| point.mul_vartime(&k)).collect();
    let ours = [bls.clone(), scalar(&bls)].map(|curve| one_scalar(&curve, &k, &points, &products));
    let contenders = ours.into_iter().chain(blst::contenders(&points, &products));
    report(
        "Clear BLS12-381 G1's cofactor, 2,048 points",
        contenders.collect(),
        options,
    );

    shapes(&curve, &cases, options);
}

/// Our own time per P-256 signature, as the batch changes.
fn shapes(curve: &Curve, cases: &[Case], options: &Options) {
    let sizes = [1, 2, 3, 4, 8, 9, 64, BATCH];
    let (curve, repeated) = (curve.clone(), vec![cases[0].clone(); BATCH]);
    let bytes = encodings(&curve, cases, false);
    let looped = Contender::new("loop", 0..cases.len(), |&i| {
        let key = escalar::ecdsa::VerifyingKey::from_sec1(&curve, &bytes.0[i]).unwrap();
        key.verify_digest(
            &cases[i].digest,
            &Signature::from_raw(&curve, &bytes.1[i]).unwrap(),
        )
        .is_ok()
    });
    let mut contenders = vec![looped];
    contenders.extend(sizes.map(|size| verify(&curve, cases, size, false)));
    contenders.extend([
        verify(&curve, cases, BATCH, true),
        verify(&curve, &repeated, BATCH, false),
    ]);
    println!(
        "\n| Batch | A loop | {} | Compressed keys | One key |",
        sizes.map(|size| size.to_string()).join(" | ")
    );
    println!("|---|{}", "--:|".repeat(contenders.len()));
    print_row(
        "Verify P-256",
        race(&mut contenders, options.rounds)
            .iter()
            .map(|time| format!("{time:.1}")),
    );
}
