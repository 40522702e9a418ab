//! The curve shapes: edwards25519 beside its peers, ADI11's headline, and each coordinate system.

use escalar::internal::systems;
use escalar::{Backend, Curve, Integer, Multiplier, Point};

use crate::inputs::{self, Product};
use crate::peers::edwards;
use crate::table::Table;
use crate::timing::{Contender, fastest, race};
use crate::{Options, ours};

pub fn run(options: &Options) {
    edwards25519(options);
    adi11(options);
    coordinate_systems(options);
}

fn convert(curve: &Curve, products: &[edwards::Product]) -> Vec<Product> {
    let point = |bytes: &[u8]| Point::from_sec1(curve, bytes).unwrap();
    let convert = |(k, input, product): &edwards::Product| {
        let k: Vec<u8> = k.as_bytes().iter().rev().copied().collect();
        (
            Integer::from_be_bytes(&k),
            point(&input.compress().0),
            point(product),
        )
    };
    products.iter().map(convert).collect()
}

fn edwards25519(options: &Options) {
    let curve = Curve::named("edwards25519").unwrap();
    let mut table = Table::new(
        options,
        "edwards25519",
        "[k]P | escalar | Fastest peer | Ratio | Portable | Other peers",
    );
    let theirs = edwards::products(512, false);
    let single = |name, backend| {
        let curve = curve.with_backend(backend).unwrap();
        ours::products(name, Multiplier::new(&curve), convert(&curve, &theirs))
    };
    let mut contenders = vec![
        single("escalar", Backend::Auto),
        single("escalar (portable)", Backend::Portable),
    ];
    contenders.extend(
        edwards::crrl(&theirs)
            .into_iter()
            .chain(edwards::dalek(&theirs)),
    );
    table.race(options.rounds, "edwards25519", 2, contenders);
    table.finish();
}

pub fn edwards_batches(options: &Options, table: &mut Table) {
    let curve = Curve::named("edwards25519").unwrap();
    for (job, same_scalar) in [
        ("A scalar per edwards25519 point", false),
        ("One scalar, 256 edwards25519 points", true),
    ] {
        let theirs = edwards::products(1024, same_scalar);
        let batches = convert(&curve, &theirs);
        let batches = batches
            .chunks(256)
            .map(|batch| batch.iter().cloned().collect::<(Vec<_>, Vec<_>, Vec<_>)>());
        let multiplier = Multiplier::new(&curve);
        let ours = Contender::new("escalar", batches, move |(scalars, points, products)| {
            let ours = match same_scalar {
                true => multiplier.mul_points_vartime(&scalars[0], points),
                false => {
                    multiplier.mul_each_vartime(&scalars.iter().zip(points).collect::<Vec<_>>())
                }
            };
            ours.unwrap() == *products
        });
        let contenders = [ours.per(256)]
            .into_iter()
            .chain(edwards::dalek_batch(&theirs));
        table.race(options.rounds, job, 1, contenders.collect());
    }
}

/// The pairs of Tables 5, 7, 9 and 11, with how much longer the paper's wNAF took at each size.
const ADI11: [(&str, &str, [u32; 5]); 4] = [
    ("hbtf:w=6", "naf", [27, 25, 24, 24, 22]),
    ("hbtf:w=18", "wnaf:w=3", [26, 26, 26, 25, 23]),
    ("hbtf:w=18", "wnaf:w=4", [24, 20, 22, 20, 18]),
    ("hbtf:w=36", "wnaf:w=5", [20, 19, 19, 17, 15]),
];

/// Prints the wNAF's extra time, on the 3DIK formulas and on the curve's twin, which has a = 0.
fn adi11(options: &Options) {
    let headings = ADI11.map(|(hybrid, window, _)| format!("`{window}` over `{hybrid}`"));
    let heading = format!(
        "3DIK; twin (paper) | {} | `auto` (µs)",
        headings.join(" | ")
    );
    let mut table = Table::new(options, "adi11", &heading);
    for (size, name) in ["p192", "p224", "p256", "p384", "p521"]
        .into_iter()
        .enumerate()
    {
        let curve = Curve::named(&format!("adi11-{name}")).unwrap();
        let products = inputs::products(&curve, 256);
        let on_twin = |(k, point, product): &Product| {
            (
                k.clone(),
                escalar::internal::on_twin(point),
                escalar::internal::on_twin(product),
            )
        };
        let twins: Vec<_> = products.iter().map(on_twin).collect();
        let contender = |spec: &str, products: &Vec<Product>| {
            let multiplier = Multiplier::new(products[0].1.curve()).method(spec.parse().unwrap());
            ours::products(spec, multiplier, products.clone())
        };
        let four = |&(hybrid, window, _): &(&str, &str, _)| {
            [&products, &twins].map(|own| [contender(hybrid, own), contender(window, own)])
        };
        let mut contenders: Vec<_> = ADI11.iter().flat_map(four).flatten().collect();
        contenders.push(contender("auto", &products));
        let times = race(&mut contenders, options.rounds);
        let cell = |(times, (.., paper)): (&[f64], (_, _, [u32; 5]))| {
            let [own, twin] = [0, 2].map(|i| 100.0 * (times[i + 1] / times[i] - 1.0));
            format!("**{own:+.0}%**; {twin:+.0}% (+{}%)", paper[size])
        };
        let auto = format!("{:.1}", times[times.len() - 1]);
        table.row(
            &curve.to_string(),
            times.chunks_exact(4).zip(ADI11).map(cell).chain([auto]),
        );
    }
    table.finish();
}

const SHAPES: [&str; 11] = [
    "jacobian",
    "jacobian-3",
    "jacobian-0",
    "3dik",
    "edwards",
    "twisted-edwards",
    "edwards448",
    "jacobi-quartic",
    "jacobi-intersection",
    "hessian",
    "twisted-hessian",
];
const WINDOWS: [&str; 3] = ["wnaf:w=4", "wnaf:w=5", "wnaf:w=6"];
const HYBRIDS: [&str; 4] = ["hbtf:w=18", "hbtf:w=24", "hbtf:w=36", "hbtf:w=48"];

fn coordinate_systems(options: &Options) {
    let heading =
        "Curve | `auto` (µs) | Coordinates | Best wNAF (µs) | Best HBTF | Its time over the wNAF's";
    let mut table = Table::new(options, "coordinates", heading);
    for name in options.curves_or(&SHAPES) {
        let curve = inputs::curve(name);
        let products = inputs::products(&curve, 256);
        let mut contenders = vec![ours::products(
            "auto",
            Multiplier::new(&curve),
            products.clone(),
        )];
        for system in systems(&curve) {
            let multiplier = Multiplier::new(&curve).coordinates(system.parse().unwrap());
            let by = |spec: &str| {
                ours::products(
                    spec,
                    multiplier.clone().method(spec.parse().unwrap()),
                    products.clone(),
                )
            };
            contenders.extend(WINDOWS.into_iter().chain(HYBRIDS).map(by));
        }
        let times = race(&mut contenders, options.rounds);
        let mut first = [name.into(), format!("{:.1}", times[0])];
        for (system, times) in systems(&curve).zip(times[1..].chunks(WINDOWS.len() + HYBRIDS.len()))
        {
            let (windows, hybrids) = times.split_at(WINDOWS.len());
            let (window, best) = (windows[fastest(windows)], fastest(hybrids));
            let [name, auto] = std::mem::take(&mut first);
            let (hybrid, ratio) = (format!("`{}`", HYBRIDS[best]), hybrids[best] / window);
            table.row(
                &name,
                [
                    auto,
                    system.into(),
                    format!("{window:.1}"),
                    hybrid,
                    format!("{ratio:.2}"),
                ],
            );
        }
    }
    table.finish();
}
