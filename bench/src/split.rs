//! Curves with the endomorphism: `eisenstein` against `glv`, subgroup checks, and long sums.

use escalar::{Integer, Multiplier, Point};
use openssl::bn::BigNum;

use crate::batches::block;
use crate::inputs::{self, Product};
use crate::peers::{arkworks, blst};
use crate::table::Table;
use crate::timing::{Contender, race};
use crate::{Options, ours};

const POINTS: usize = 2048;

/// [k]P, [u]G + [k]P, one scalar on many points, and a scalar for each.
fn jobs(multiplier: Multiplier, products: &[Product]) -> [Contender<'static>; 4] {
    let g = products[0].1.curve().generator().unwrap();
    let with_g = |pair: &[Product]| {
        [
            (pair[0].0.clone(), g.clone(), g.mul_vartime(&pair[0].0)),
            pair[1].clone(),
        ]
    };
    let pairs: Vec<_> = products[..1024].chunks(2).flat_map(with_g).collect();
    let (scalars, points, each): (Vec<_>, Vec<_>, Vec<_>) = products.iter().cloned().collect();
    let by_one = |k: &Integer| {
        (
            k.clone(),
            points
                .iter()
                .map(|point| point.mul_vartime(k))
                .collect::<Vec<_>>(),
        )
    };
    let (shared, own, same_points) = (
        scalars[..4].iter().map(by_one).collect::<Vec<_>>(),
        multiplier.clone(),
        points.clone(),
    );
    [
        ours::products("one", multiplier.clone(), products.to_vec()),
        ours::sums("two", multiplier.clone(), &pairs),
        Contender::new("one scalar", shared, move |(k, products)| {
            own.mul_points_vartime(k, &same_points).unwrap() == *products
        }),
        Contender::new("a scalar each", [each], move |each| {
            multiplier
                .mul_each_vartime(&scalars.iter().zip(&points).collect::<Vec<_>>())
                .unwrap()
                == *each
        }),
    ]
}

pub fn run(options: &Options) {
    let heading = "`eisenstein` over `glv` | [k]P | [u]G + [k]P | One scalar, 2,048 points | A scalar per point";
    let mut table = Table::new(options, &block("split"), heading);
    for name in options.curves_or(&["secp256k1", "BN254", "BLS12-381"]) {
        let curve = inputs::curve(name);
        let products = inputs::products(&curve, POINTS);
        let [glv, eisenstein] = ["glv", "eisenstein"].map(|method| {
            jobs(
                Multiplier::new(&curve).method(method.parse().unwrap()),
                &products,
            )
        });
        let ratio = |(glv, eisenstein)| {
            let times = race(&mut [glv, eisenstein], options.rounds);
            format!("**{:.2}**", times[0] / times[1])
        };
        table.row(name, glv.into_iter().zip(eisenstein).map(ratio));
    }
    table.finish();

    let curve = inputs::curve("BLS12-381");
    let points: Vec<_> = inputs::products(&curve, 256)
        .into_iter()
        .map(|(_, point, _)| point)
        .collect();
    let mut table = Table::new(
        options,
        &block("subgroup"),
        "BLS12-381 G1, per point | escalar | Fastest peer | Ratio",
    );
    for (name, size) in [("Check one point", 1), ("Check 256 points", 256)] {
        let check = |points: &&[Point]| !curve.in_subgroup(points).unwrap().contains(&false);
        let ours = Contender::new("escalar", points.chunks(size), check).per(size);
        table.race(
            options.rounds,
            name,
            1,
            vec![ours, blst::in_subgroup(&points)],
        );
    }
    table.finish();
}

/// The longest takes seconds, so it gets few rounds.
pub fn sums(options: &Options) {
    let curve = inputs::curve("BLS12-381");
    let (multiplier, base) = (
        Multiplier::new(&curve),
        inputs::products(&curve, 1).remove(0).1,
    );
    let logs: Vec<_> = (1..=1u32 << 20).map(Integer::from).collect();
    let points = multiplier
        .mul_each_vartime(&logs.iter().map(|log| (log, &base)).collect::<Vec<_>>())
        .unwrap();
    let scalars = inputs::scalars_below_order(&curve, points.len());
    let heading = "BLS12-381 G1, per term | escalar | Fastest peer | Ratio | Other peers";
    let mut table = Table::new(options, &block("sums"), heading);
    for (exponent, rounds) in [
        (10, options.rounds),
        (16, options.rounds / 4),
        (20, options.rounds / 16),
    ] {
        let (scalars, points) = (&scalars[..1 << exponent], &points[..1 << exponent]);
        let big = |value: &Integer| BigNum::from_slice(&value.to_be_bytes(1)).unwrap();
        let log = scalars
            .iter()
            .zip(&logs)
            .fold(big(&0.into()), |sum, (k, log)| {
                &sum + &(&big(k) * &big(log))
            });
        let (sum, terms) = (
            base.mul_vartime(&Integer::from_be_bytes(&log.to_vec())),
            scalars.iter().zip(points).collect::<Vec<_>>(),
        );
        let ours = Contender::new("escalar", [&terms], |terms| {
            multiplier.sum_vartime(terms).unwrap() == sum
        });
        let contenders = vec![
            ours.per(terms.len()),
            blst::sum(scalars, points, &sum),
            arkworks::sum(scalars, points, &sum),
        ];
        table.race(
            rounds.max(1),
            &format!("A sum of 2^{exponent}"),
            1,
            contenders,
        );
    }
    table.finish();
}
