//! Whether chains that are cheaper on paper are faster: `lookahead` on fresh scalars, a searched
//! chain on a fixed one, and the time that the slower recoders take.

use escalar::chain::Search;
use escalar::internal::costs;
use escalar::{Method, Multiplier};

use crate::inputs::{self, Product};
use crate::methods::recoding;
use crate::table::Table;
use crate::timing::{fastest, race};
use crate::{Options, ours};

const CURVES: [&str; 5] = ["P-256", "P-384", "secp256k1", "BLS12-381", "edwards25519"];
const WINDOWS: [&str; 3] = ["wnaf:w=4", "wnaf:w=5", "wnaf:w=6"];
const LOOKAHEADS: [&str; 3] = [
    "lookahead:table-size=3",
    "lookahead:table-size=5",
    "lookahead:table-size=7",
];
const SLOWER: [&str; 9] = [
    "greedy-chain",
    "greedy-chain:digits=1,2,3,5,7,9,11,13",
    "greedy-chain:bases=2,3,5",
    "window-chain",
    "greedy-dbns",
    "mbns",
    "wmbnaf",
    "wnaf3",
    "tree",
];

/// Fixed scalars to average over.
const SCALARS: usize = 4;

/// The time of each method on these products.
fn times(
    options: &Options,
    methods: impl IntoIterator<Item = Method>,
    products: &[Product],
) -> Vec<f64> {
    let contender = |method: Method| {
        let multiplier = Multiplier::new(products[0].1.curve()).method(method);
        ours::products("a method", multiplier, products.to_vec())
    };
    race(
        &mut methods.into_iter().map(contender).collect::<Vec<_>>(),
        options.rounds,
    )
}

fn parse(specs: &[&str]) -> impl Iterator<Item = Method> {
    specs.iter().map(|spec| spec.parse().unwrap())
}

fn least(times: &[f64]) -> f64 {
    times[fastest(times)]
}

pub fn run(options: &Options) {
    let heading = "Speed-up | `lookahead` over `naf` | With a table, over the best wNAF | A stored chain, over the best wNAF";
    let mut table = Table::new(options, "chains", heading);
    for name in options.curves_or(&CURVES) {
        let curve = inputs::curve(name);
        let products = inputs::products(&curve, 512);
        let specs = [&["naf", "lookahead"][..], &WINDOWS, &LOOKAHEADS].concat();
        let fresh = times(options, parse(&specs), &products);

        let search = Search::new(&costs(&curve, None).unwrap().to_string()).unwrap();
        let stored = |(k, ..): &Product| {
            let with_k = |(_, point, _): &Product| (k.clone(), point.clone(), point.mul_vartime(k));
            let chain = search.run(std::slice::from_ref(k)).unwrap().method();
            let fixed: Vec<_> = products[..128].iter().map(with_k).collect();
            let times = times(options, [chain].into_iter().chain(parse(&WINDOWS)), &fixed);
            least(&times[1..]) / times[0]
        };
        let stored = products[..SCALARS].iter().map(stored).sum::<f64>() / SCALARS as f64;
        let ratios = [
            fresh[0] / fresh[1],
            least(&fresh[2..5]) / least(&fresh[5..]),
            stored,
        ];
        table.row(name, ratios.map(|ratio| format!("{ratio:.2}")));
    }
    table.finish();

    let curve = inputs::curve("P-256");
    let cases = inputs::cases(&curve, 512);
    let mut contenders = SLOWER.map(|spec| recoding(spec, 1, &curve, &cases));
    let mut table = Table::new(
        options,
        "slower recoders",
        "Method | Recoding at 256 bits (µs)",
    );
    for (spec, time) in SLOWER.iter().zip(race(&mut contenders, options.rounds)) {
        table.row(&format!("`{spec}`"), [format!("{time:.1}")]);
    }
    table.finish();
}
