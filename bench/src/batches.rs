//! Batches on one thread, per item, beside the peers.

use escalar::ecdsa::{Item, Signature, verify_batch};
use escalar::{Curve, Integer, Multiplier, Point};

use crate::Options;
use crate::inputs::{self, Case};
use crate::peers::{self, Job, blst, crypto_mb};
use crate::table::Table;
use crate::timing::{Contender, race};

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

/// A table of batches is named after the back end that `auto` picks, so that each keeps its own.
pub fn block(job: &str) -> String {
    format!("{job} on {}", inputs::curve("P-256").backend())
}

pub fn run(options: &Options) {
    let mut table = Table::new(
        options,
        &block("batches"),
        "Per item | escalar | Fastest peer | Ratio | Other peers",
    );
    for name in options.curves_or(&["P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1"]) {
        let curve = inputs::curve(name);
        let cases = inputs::cases(&curve, 2 * BATCH);
        let mut contenders = vec![verify(&curve, &cases, BATCH, false)];
        contenders.extend(
            peers::all(&curve, Job::Verify, &cases)
                .into_iter()
                .chain(crypto_mb::verify(&curve, &cases)),
        );
        table.race(options.rounds, &format!("Verify {name}"), 1, contenders);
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
    let ours = [one_scalar(&curve, k, &points, &products)].into_iter();
    table.race(
        options.rounds,
        "One scalar, 2,048 P-256 points",
        1,
        ours.chain(mul_peers()).collect(),
    );

    let multiplier = Multiplier::new(&curve);
    let ours = Contender::new("escalar", terms.chunks(BATCH), move |terms| {
        let pairs: Vec<_> = terms.iter().map(|(k, point, _)| (k, point)).collect();
        let products = multiplier.mul_each_vartime(&pairs).unwrap();
        products.iter().eq(terms.iter().map(|term| &term.2))
    });
    let contenders = [ours.per(BATCH)].into_iter().chain(mul_peers());
    table.race(
        options.rounds,
        "A scalar per P-256 point",
        1,
        contenders.collect(),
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
    let ours = [one_scalar(&bls, &k, &points, &products)].into_iter();
    let contenders = ours.chain(blst::contenders(&points, &products));
    table.race(
        options.rounds,
        "Clear BLS12-381 G1's cofactor, 2,048 points",
        1,
        contenders.collect(),
    );
    crate::shapes::edwards_batches(options, &mut table);
    table.finish();

    by_size(&curve, &cases, options);
}

/// Our own speed on P-256 over a loop's, as the batch changes.
fn by_size(curve: &Curve, cases: &[Case], options: &Options) {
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
    let sizes = sizes.map(|size| size.to_string()).join(" | ");
    let heading = format!("Batch | {sizes} | Compressed keys | One key");
    let (mut table, times) = (
        Table::new(options, &block("sizes"), &heading),
        race(&mut contenders, options.rounds),
    );
    table.row(
        "Speed over a loop",
        times[1..]
            .iter()
            .map(|time| format!("{:.2}", times[0] / time)),
    );
    table.finish();
}
