//! `compare` and `tune`. Expected costs are summed by hand from the papers' examples and tables.

use escalar::{Coordinates, Curve, Multiplier};
use escalar_chain::internal::{Operation, store};
use escalar_chain::{Integer, Order};
use escalar_lab::accounting::Accounting::{self, *};
use escalar_lab::compare::{Comparison, Entrant, Format, Row, Setup, compare};
use escalar_lab::sample::{Draw, Sample};
use escalar_lab::tune::{auto, tune};

/// Each operation has its own decimal place, so a total shows every count.
const PLACES: &str = "dbl=100000:tpl=1000:add=100:readd=10:madd=1";

fn method(spec: &str) -> Entrant {
    Entrant::Method(spec.parse().unwrap())
}

fn setup(costs: &str, accounting: Accounting) -> Setup {
    Setup {
        accounting,
        ..Setup::new(costs.parse().unwrap())
    }
}

fn run(setup: &Setup, sample: &Sample, entrants: &[Entrant]) -> Comparison {
    compare(setup, sample, entrants, &|_, _| ()).unwrap()
}

fn only(scalars: &[i64]) -> Sample {
    let scalars: Vec<Integer> = scalars.iter().map(|&k| k.into()).collect();
    Sample::of_chains(&[store(&"interleave".parse().unwrap(), &scalars).unwrap()]).unwrap()
}

fn cost(setup: &Setup, spec: &str, scalars: &[i64]) -> f64 {
    run(setup, &only(scalars), &[method(spec)]).rows[0]
        .cost
        .mean
}

/// BBLP07, Section 4: 314159 = 2¹²3³·3 − 2⁷3³·5 − 2⁴3·7 − 1 takes 3 triplings, 13 doublings and 6
/// additions, of which the table has a doubling and 3 additions.
#[test]
fn each_accounting_charges_what_its_rules_say() {
    let spec = "greedy-chain:a0=12:b0=3:digits=1,3,5,7";
    let charged = |accounting| cost(&setup(PLACES, accounting), spec, &[314_159]);
    // The table: a mixed addition and two readditions. Then 5P again, the new 7P, and P.
    assert_eq!(charged(Bblp07), 1_303_132.0);
    assert_eq!(charged(Di06), 1_203_003.0);
    assert_eq!(charged(Ct13), 1_203_003.0);
    assert!((charged(Adi11) - (1_303_024.0 + 30.0 + 3.0 * 6.8)).abs() < 1e-6);
    assert_eq!(charged(Rmd15), 1_303_006.0);
    // 21 = 2(2(2(2·1) + 1)) + 1: two plain doublings of 26M, and two merged steps of 33M.
    assert_eq!(cost(&setup("rmd15", Rmd15), "binary", &[21]), 118.0);
    assert_eq!(cost(&setup("rmd15", Bblp07), "binary", &[21]), 154.0);
    assert_eq!(cost(&setup(PLACES, Bblp07), "wnaf", &[0]), 0.0);
    // 5 = 4 + 1 and 2, each apart, and then their sum.
    assert_eq!(cost(&setup(PLACES, Bblp07), "binary", &[5, 2]), 300_101.0);
}

/// CT13's example, 87 = 3(1 + 2²·7).
#[test]
fn right_to_left_additions_are_full() {
    let (costs, spec) = (format!("{PLACES}:spl=0.5"), "mbns:select=unsigned");
    assert_eq!(cost(&setup(&costs, Ct13), spec, &[87]), 201_100.5);
    let ordered = |order, accounting| Setup {
        order: Some(order),
        ..setup(&costs, accounting)
    };
    assert_eq!(
        cost(&ordered(Order::LeftToRight, Ct13), spec, &[87]),
        201_001.5
    );
    assert_eq!(
        cost(&ordered(Order::RightToLeft, Di06), spec, &[87]),
        201_100.5
    );
}

#[test]
fn a_binary_chain_has_the_mean_and_the_error_of_a_binomial() {
    let sample = Draw {
        top_bit: true,
        ..Draw::new(101, 2500, 3)
    }
    .sample()
    .unwrap();
    let rows = run(
        &setup(PLACES, Di06),
        &sample,
        &[method("binary"), method("binary")],
    )
    .rows;
    // 100 fair bits have a deviation of 5.
    assert!(
        (rows[0].additions.mean - 50.0).abs() < 0.4
            && (rows[0].additions.error - 0.1).abs() < 0.006
    );
    assert_eq!(
        (
            rows[0].count(Operation::Dbl).mean,
            rows[0].count(Operation::Dbl).error
        ),
        (100.0, 0.0)
    );
    assert_eq!(
        (rows[1].over_first.mean, rows[1].over_first.error),
        (0.0, 0.0)
    );
}

#[test]
fn counted_costs_predict_the_field_operations_of_a_real_multiplication() {
    let curve = Curve::named("jacobian-3").unwrap();
    let setup = Setup {
        curve: None,
        ..Setup::on_curve(&curve, Some(Coordinates::Jacobian)).unwrap()
    };
    let (k, g) = (
        Integer::from(0x1234_5678_9abc_def1_i64),
        curve.generator().unwrap(),
    );
    let multiplier = Multiplier::new(&curve)
        .coordinates(Coordinates::Jacobian)
        .order(Order::RightToLeft);
    let (_, real) = multiplier
        .method("wnaf:w=4".parse().unwrap())
        .count_vartime(&[(&k, &g)])
        .unwrap();
    let real = real.multiplications as f64 + 0.8 * real.squarings as f64;
    let counted = cost(
        &Setup {
            order: Some(Order::RightToLeft),
            ..setup
        },
        "wnaf:w=4",
        &[0x1234_5678_9abc_def1],
    );
    // The real one also makes its result affine, for 3M + S, and may find an operand still affine.
    assert!(
        (-10.0..=3.81).contains(&(real - counted)),
        "{real} {counted}"
    );
}

#[test]
fn a_callers_recoder_counts_as_the_method_that_it_copies() {
    let sample = Draw::new(120, 20, 0).sample().unwrap();
    for spec in [
        "hbtf:w=6",
        "greedy-dbns",
        "optimal:table-size=0:costs=bblp07-jacobian",
    ] {
        let copy = |k: &[Integer]| Ok(store(&spec.parse()?, k)?.to_json().parse()?);
        let entrants = [
            method(spec),
            Entrant::from_recoder("mine", &sample, copy).unwrap(),
        ];
        for accounting in [Bblp07, Di06] {
            let rows = run(&setup("bblp07-jacobian", accounting), &sample, &entrants).rows;
            assert_eq!(
                Row {
                    name: "mine".into(),
                    ..rows[0].clone()
                },
                rows[1],
                "{spec} {accounting}"
            );
        }
    }
    let wrong = Entrant::from_recoder("mine", &sample, |_| {
        Ok(store(&"naf".parse()?, &[7.into()])?)
    });
    let error = compare(&setup("di06", Di06), &sample, &[wrong.unwrap()], &|_, _| ()).unwrap_err();
    assert!(format!("{error:#}").contains("chain 1 is for other scalars"));
}

#[test]
fn names_stay_text() {
    let (name, sample) = ("=a,\"<b>&\n\u{1b}\\x{}%$#_^~", only(&[7]));
    let entrant = Entrant::from_recoder(name, &sample, |k| Ok(store(&"naf".parse()?, k)?)).unwrap();
    let comparison = run(&setup("di06", Di06), &sample, &[entrant]);
    let shown = r#"=a,"<b>&\n\u{1b}\x{}%$#_^~"#;
    let render = |format| comparison.render(format).unwrap();
    assert!(render(Format::Table).contains(shown));
    let csv = render(Format::Csv);
    let record = csv::Reader::from_reader(csv.as_bytes())
        .records()
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(record[0], format!("'{shown}"));
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&render(Format::Json)).unwrap()["method"],
        name
    );
    assert!(render(Format::Latex).contains(
        r#"=a,"$<$b$>$\&\textbackslash{}n\textbackslash{}u\{1b\}\textbackslash{}x\{\}\%\$\#\_\textasciicircum{}\textasciitilde{} & "#
    ));
    let svg = comparison.plot().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        document
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.trim() == shown))
    );
}

/// BBLP07's Table 1 has a0 = 156 and 1322.9M for Edwards curves, and a0 = 100 and 1504.3M for Jacobian-3.
#[test]
fn tune_finds_the_optimum_of_bblp07() {
    for (costs, a0, published) in [
        ("bblp07-edwards", 150..=160, 1322.9),
        ("bblp07-jacobian-3", 90..=120, 1504.3),
    ] {
        let rows = tune(&setup(costs, Bblp07), Draw::new(160, 256, 0), 9, &|_, _| ())
            .unwrap()
            .rows;
        let best = |role: &str| {
            rows.iter()
                .find(|row| row.role.as_deref() == Some(role))
                .unwrap()
        };
        let greedy = best("of BBLP07");
        assert!(
            a0.into_iter()
                .any(|a0| greedy.name.contains(&format!("a0={a0}:"))),
            "{greedy:?}"
        );
        assert!(
            (greedy.cost.mean - published).abs() < 4.0 * greedy.cost.error,
            "{greedy:?}"
        );
        assert!(best("overall").cost.mean < greedy.cost.mean.min(best("in base 2").cost.mean));
        assert_eq!(rows.len(), 3 + 10);
        for size in 0..=9 {
            assert!(best(&format!("table of {size}")).table_points.mean <= f64::from(size));
        }
    }
}

#[test]
fn the_table_behind_auto_is_rewritten_in_place() {
    let table = include_str!("../../escalar-engine/src/auto.csv");
    assert_eq!(auto::merged(table, &[]).unwrap(), table);
    let row = |text: &str| {
        text.lines()
            .find(|line| line.starts_with("P-256,"))
            .unwrap()
            .to_owned()
    };
    let new = "P-256,std-jacobian,naf,jsf,jsf,4";
    assert_eq!(
        auto::merged(table, &[new.into()]).unwrap(),
        table.replace(&row(table), new)
    );
    assert!(auto::merged("my notes\n", &[]).is_err());
    assert!(
        auto::SINGLE
            .iter()
            .chain(&auto::JOINT)
            .all(|spec| !spec.contains(','))
    );
}
