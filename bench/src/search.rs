//! The mean cost of searched chains, and the time that the search and `lookahead` take.

use std::collections::HashSet;
use std::hint::black_box;

use cpu_time::ThreadTime;
use escalar_chain::internal::{
    Instruction, Operation, Routine, Workload, contents, magnitude, recoder,
};
use escalar_chain::{Chain, Integer, Method, Search, StoredChain};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::Options;
use crate::table::Table;
use crate::timing::{Contender, race};

/// Each shape's costs, whether they include a quintupling, and the best of BBLP07's Table 1. That
/// paper has no Jacobian quintupling, so those are CT13's.
const SHAPES: [(&str, &str, bool, u32); 5] = [
    ("Jacobian-3", "bblp07-jacobian-3:qpl=19.8", true, 2379),
    ("Jacobian", "bblp07-jacobian:qpl=19.8", true, 2466),
    ("3DIK", "bblp07-3dik", false, 2393),
    ("Hessian", "bblp07-hessian", false, 2471),
    ("Edwards", "bblp07-edwards", true, 2090),
];

/// Uniform below 2^256, and the same in every run.
fn scalars() -> impl Iterator<Item = Integer> {
    let mut rng = SmallRng::seed_from_u64(2007);
    std::iter::repeat_with(move || Integer::from_be_bytes(&rng.random::<[u8; 32]>()))
}

/// The chains for `samples` jobs of `arity` scalars, and the milliseconds of the slowest.
fn sample(search: &Search, arity: usize, samples: usize) -> (Vec<StoredChain>, f64) {
    let (mut scalars, mut slowest) = (scalars(), 0f64);
    let one = |_| {
        let job: Vec<Integer> = scalars.by_ref().take(arity).collect();
        let start = ThreadTime::now();
        let found = search.run(&job).unwrap();
        slowest = slowest.max(start.elapsed().as_secs_f64() * 1e3);
        // Reading it back checks that it makes the scalars.
        let loaded: StoredChain = found.to_json().parse().unwrap();
        assert_eq!(loaded.scalars(), job);
        found
    };
    ((0..samples).map(one).collect(), slowest)
}

/// The mean and its standard error.
fn mean(values: impl Iterator<Item = f64>, decimals: usize) -> String {
    let values: Vec<f64> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let error = (squares / (count * (count - 1.0))).sqrt();
    format!("{mean:.decimals$} ± {error:.decimals$}")
}

fn mean_costs(samples: usize) {
    let mut table = Table::printed("Shape | BBLP07 | No table | Bases 2, 3 | Bases 2, 3, 5");
    for (shape, costs, has_quintupling, published) in SHAPES {
        let search = Search::new(costs).unwrap();
        let cell = |search: Search| {
            let (chains, _) = sample(&search, 1, samples);
            mean(chains.iter().filter_map(StoredChain::cost), 0)
        };
        let cells = [
            published.to_string(),
            cell(search.clone().table_size(0)),
            cell(search.clone()),
            match has_quintupling {
                true => cell(search.bases(&[2, 3, 5])),
                false => String::new(),
            },
        ];
        table.row(shape, cells);
    }
    table.finish();
}

/// The cost on a twisted Edwards curve with a = −1, formula by formula. Each result is projective
/// unless an addition reads it: then T takes 1M more, or 2M after a tripling.
fn twisted_edwards(routine: &Routine) -> f64 {
    let is_addition =
        |step: &&Instruction| matches!(step, Instruction::Add(..) | Instruction::Sub(..));
    let additions = routine.instructions.iter().filter(is_addition);
    let added: HashSet<usize> = additions.flat_map(|step| step.operands()).collect();
    let cost = |(value, operation)| {
        let (own, t) = match operation {
            Some(Operation::Dbl) => (6.2, 1.0),
            Some(Operation::Tpl) => (11.4, 2.0),
            Some(Operation::Madd) => (6.0, 1.0),
            Some(_) => (7.0, 1.0),
            None => (0.0, 0.0),
        };
        if added.contains(&value) { own + t } else { own }
    };
    // Each input pays for its T too.
    routine.inputs as f64
        + (routine.inputs..)
            .zip(routine.operations())
            .map(cost)
            .sum::<f64>()
}

fn record(samples: usize) {
    let mut table = Table::printed("Scalars | ePrint 2017/037 | Standard tables | Searched tables");
    for (arity, published) in [(1, "7.47"), (2, "8.80")] {
        let cell = |effort| {
            let search = Search::new("bcl17").unwrap().effort(effort);
            let (chains, _) = sample(&search, arity, samples);
            let routines = chains.iter().map(|chain| contents(chain).whole_routine());
            mean(routines.map(|routine| twisted_edwards(&routine) / 256.0), 3)
        };
        let cells = [published.into(), cell(0), cell(1)];
        table.row(&arity.to_string(), cells);
    }
    table.finish();
}

fn search_times() {
    let mut table = Table::printed("Search | Slowest of 5, ms");
    let all = Search::new("ct13-jacobian-3").unwrap();
    for (name, search, arity) in [
        ("No table", all.clone().table_size(0), 1),
        ("No table, two scalars", all.clone().table_size(0), 2),
        (
            "No table, bases 2, 3, 5",
            all.clone().table_size(0).bases(&[2, 3, 5]),
            1,
        ),
        ("Default", all.clone(), 1),
        ("Two scalars", all.clone(), 2),
        ("Bases 2, 3, 5, 7", all.bases(&[2, 3, 5, 7]), 1),
    ] {
        table.row(name, [format!("{:.1}", sample(&search, arity, 5).1)]);
    }
    table.finish();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("\nPeak memory of this process: {}", peak.trim());
    }
}

/// The main loop's mean cost with every addition mixed, and the time of recoding alone.
fn lookahead(rounds: usize) {
    let specs = [
        "naf",
        "hbtf:w=6",
        "lookahead",
        "wnaf:w=5",
        "lookahead:table-size=3",
        "lookahead:table-size=7",
    ];
    let methods = specs.map(|spec| spec.parse::<Method>().unwrap());
    let mut contenders = methods.each_ref().map(|method| {
        let (recoder, mut chain) = (recoder(method).unwrap(), Chain::default());
        Contender::new(method.to_string(), scalars().take(4096), move |k| {
            recoder.recode_into(&[magnitude(k)], &mut chain);
            black_box(&chain).terms().len() > 0
        })
    });
    let times = race(&mut contenders, rounds);
    let mut table = Table::printed("Method | Main loop, M | Recoding, µs");
    for ((spec, method), time) in specs.iter().zip(&methods).zip(times) {
        let cost = |k: Integer| {
            let chain = method.recode(&[k]).unwrap();
            let additions = chain.terms().len() - 1;
            7.0 * chain.scalings(2) as f64
                + 12.6 * chain.scalings(3) as f64
                + 10.2 * additions as f64
        };
        let cells = [
            mean(scalars().take(1000).map(cost), 0),
            format!("{time:.2}"),
        ];
        table.row(&format!("`{spec}`"), cells);
    }
    table.finish();
}

/// Each mean is over as many scalars as there are rounds.
pub fn run(options: &Options) {
    search_times();
    lookahead(options.rounds);
    mean_costs(options.rounds.max(2));
    record(options.rounds.max(2));
}
