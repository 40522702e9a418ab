//! Reads a chain file: first the limits, then that it makes its scalars. Unknown fields are ignored.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::RangeInclusive;
use core::str::FromStr;

use num_bigint::BigInt;
use serde_json::Value;

use super::json::Json;
use super::{Contents, FORMAT, MAX_PRODUCT_BITS, Plan, Stage, StoredChain, Terms};
use crate::error::{Error, error};
use crate::integer::{magnitude, to_bigint};
use crate::internal::{MAX_BASE, MAX_TABLE_POINTS};
use crate::method::Recoder;
use crate::recode::{digits, unchained};
use crate::routine::{Instruction, Routine};
use crate::spec::same_name;
use crate::table::{Layout, Table};
use crate::{Chain, Integer};

const LARGEST_DIGIT: i64 = 1 << 14;

/// The most that the largest digits of all scalars add up to. A table has a slot per digit.
const MAX_SLOTS: u64 = 1 << 18;

/// How much longer than its scalar a term, or a value of a program, may be.
const OVERSHOOT_BITS: u64 = 64;

/// Checking a program may keep all its values, and then takes the product of these two in bits.
const MAX_INSTRUCTIONS: usize = 1 << 15;
const MAX_PROGRAM_BITS: u64 = 1 << 14;

/// The most instructions of several chains together.
const MAX_PRODUCT_OPERATIONS: u64 = 4 * MAX_PRODUCT_BITS;

/// Unchained terms need a table of powers, in which each term looks for its own.
const MAX_UNCHAINED_POWERS: u64 = 1 << 17;
const MAX_UNCHAINED_WORK: u64 = 1 << 26;

impl FromStr for StoredChain {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        read_file(Json::parse(text.trim_start_matches('\u{feff}'))?)
    }
}

/// Reads chain files that follow one another, or that stand in lists.
pub fn chains_from_json(text: &str) -> Result<Vec<StoredChain>, Error> {
    let mut chains = Vec::new();
    let mut read = |file| {
        let place = chains.len() + 1;
        chains.push(read_file(file).map_err(|cause| error!("chain {place}: {cause}"))?);
        Ok(())
    };
    for value in Json::stream(text) {
        match value? {
            list if list.is_list() => list.try_for_each(&mut read)?,
            file => read(file)?,
        }
    }
    Ok(chains)
}

/// The members of a file, or of one of its chains. A missing one is null.
struct Object<'a> {
    format: Json<'a>,
    method: Json<'a>,
    scalars: Json<'a>,
    chains: Json<'a>,
    bases: Json<'a>,
    terms: Json<'a>,
    program: Json<'a>,
}

impl<'a> Object<'a> {
    fn of(json: Json<'a>) -> Self {
        let [format, method, scalars, chains, bases, terms, program] = json.members([
            "format", "method", "scalars", "chains", "bases", "terms", "program",
        ]);
        Self {
            format,
            method,
            scalars,
            chains,
            bases,
            terms,
            program,
        }
    }
}

fn read_file(json: Json<'_>) -> Result<StoredChain, Error> {
    let file = &Object::of(json);
    match number(file.format) {
        Some(FORMAT) => (),
        Some(other) => {
            return Err(error!(
                "it has format {other}; this version reads format {FORMAT}"
            ));
        }
        None => return Err(error!("not a chain file: it needs \"format\": {FORMAT}")),
    }
    let (scalars, stages, routine, plan) = if file.chains.is_null() {
        let (stage, plan) = read_stage(file, read_scalars(file)?)?;
        (stage.scalars.clone(), alloc::vec![stage], None, plan)
    } else {
        let scalars = read_scalars(file)?;
        let (stages, whole) = read_product(file, &scalars)?;
        let is_spelled_out = stages.iter().all(|stage| stage.routine.is_some());
        let plan = Plan::of(&whole);
        (
            scalars,
            stages,
            Some(whole).filter(|_| is_spelled_out),
            plan,
        )
    };
    Ok(StoredChain(Arc::new(Contents {
        method: file.method.leaf().as_str().unwrap_or_default().into(),
        scalars,
        routine: match &stages[..] {
            [only] => only.routine.clone(),
            _ => routine,
        },
        stages,
        verdict: None,
        plan,
    })))
}

/// Reads each item of the member that lists them. An error gets its place, counted from 1.
fn each<'a, T>(
    [member, item]: [&str; 2],
    list: Json<'a>,
    mut read: impl FnMut(Json<'a>) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    if !list.is_list() {
        return Err(error!("it needs \"{member}\", as a list"));
    }
    let mut all = Vec::new();
    list.try_for_each(|json| {
        let place = all.len() + 1;
        all.push(read(json).map_err(|cause| error!("{item} {place}: {cause}"))?);
        Ok(())
    })?;
    all.shrink_to_fit();
    Ok(all)
}

/// A whole number, which other programs may have rewritten as 5.0 or "5".
fn number(value: Json<'_>) -> Option<i64> {
    let number: f64 = match value.leaf() {
        Value::String(text) => text.trim().parse().ok()?,
        other => other.as_f64()?,
    };
    Some(number as i64).filter(|&whole| whole as f64 == number)
}

fn whole_number(
    what: impl Display,
    value: Json<'_>,
    range: RangeInclusive<i64>,
) -> Result<i64, Error> {
    let (least, most) = (range.start(), range.end());
    (number(value).filter(|number| range.contains(number)))
        .ok_or_else(|| error!("{what} must be a whole number from {least} to {most}"))
}

fn read_scalars(object: &Object<'_>) -> Result<Vec<Integer>, Error> {
    if object.scalars.len() as u64 > MAX_SLOTS {
        return Err(error!("it has more than {MAX_SLOTS} scalars"));
    }
    let mut bits = 0;
    let scalars = each(["scalars", "scalar"], object.scalars, |scalar| {
        let scalar = scalar.leaf();
        let k = match (scalar.as_str(), scalar.as_i64(), scalar.as_u64()) {
            (Some(text), ..) => text.parse()?,
            (_, Some(small), _) => Integer::from(small),
            (.., Some(small)) => Integer::from(small),
            _ => return Err(error!("it must be an integer in quotes")),
        };
        magnitude(&k).check_length()?;
        // A short expression can stand for a long scalar.
        bits += k.bits();
        (bits <= 1 << 24)
            .then_some(k)
            .ok_or_else(|| error!("the scalars exceed 2^24 bits in all"))
    })?;
    match scalars.len() {
        0 => Err(error!("\"scalars\" is empty")),
        _ => Ok(scalars),
    }
}

/// Several chains in turn, and the routine of them all.
fn read_product(file: &Object<'_>, scalars: &[Integer]) -> Result<(Vec<Stage>, Routine), Error> {
    let count = file.chains.len() as u64;
    if file.chains.is_list() && !(file.terms.is_null() && (1..=MAX_PRODUCT_BITS).contains(&count)) {
        return Err(error!(
            "it needs either \"terms\" or from 1 to {MAX_PRODUCT_BITS} \"chains\""
        ));
    }
    let mut product = BigInt::from(1);
    let mut whole = Routine::new(1);
    let stages = each(["chains", "chain"], file.chains, |chain| {
        let chain = &Object::of(chain);
        let scalars = read_scalars(chain)?;
        let [factor] = &scalars[..] else {
            return Err(error!("one of several chains takes one scalar"));
        };
        product *= to_bigint(factor);
        if product.bits().max(factor.bits()) > MAX_PRODUCT_BITS {
            return Err(error!(
                "the product exceeds the limit of {MAX_PRODUCT_BITS} bits"
            ));
        }
        let (stage, plan) = read_stage(chain, scalars)?;
        // Terms are counted before they are spelled out, which takes more room.
        check_operations(stage.additions)?;
        match &stage.routine {
            Some(routine) => whole.then(routine),
            None => whole.then(&Routine::of_prepared(&plan.terms.chain(), &plan.tables)),
        }
        check_operations(whole.instructions.len() as u64).map(|()| stage)
    })?;
    if !scalars.iter().map(to_bigint).eq([product]) {
        return Err(error!("the product of its chains is not its scalar"));
    }
    if !file.program.is_null() && read_program(file, 1)? != whole {
        return Err(error!(
            "its program is not the programs of its chains, in turn"
        ));
    }
    Ok((stages, whole))
}

fn check_operations(count: u64) -> Result<(), Error> {
    match count <= MAX_PRODUCT_OPERATIONS {
        true => Ok(()),
        false => Err(error!(
            "the chains exceed {MAX_PRODUCT_OPERATIONS} operations in all"
        )),
    }
}

fn read_stage(object: &Object<'_>, scalars: Vec<Integer>) -> Result<(Stage, Plan), Error> {
    let bits = scalars.iter().map(Integer::bits).max().unwrap_or(0);
    let terms = read_terms(object, scalars.len(), bits + OVERSHOOT_BITS)?;
    let chain = terms.chain();
    let digits = digit_sets(&terms)?;
    if !chain.is_chained() {
        check_unchained(&terms)?;
    }
    let routine = (!object.program.is_null())
        .then(|| read_program(object, scalars.len()))
        .transpose()?;
    if let Some(routine) = &routine {
        check_program(routine, &scalars, bits)?;
    }
    if let Some(i) = chain
        .scalars()
        .iter()
        .zip(&scalars)
        .position(|(a, b)| a != b)
    {
        return Err(error!("its terms do not make {}", name(i, &scalars)));
    }

    let plan = match &routine {
        Some(routine) => Plan::of(routine),
        None => plan_terms(chain, &digits),
    };
    check_points(plan.tables.iter().map(Table::points).max().unwrap_or(0))?;
    Ok((Stage::planned(scalars, terms, routine, &plan), plan))
}

fn name(i: usize, scalars: &[Integer]) -> impl Display {
    core::fmt::from_fn(move |f| match scalars.len() {
        1 => f.write_str("its scalar"),
        _ => write!(f, "scalar {}", i + 1),
    })
}

fn read_terms(object: &Object<'_>, scalars: usize, most_bits: u64) -> Result<Terms, Error> {
    let base = |base| whole_number("it", base, 2..=MAX_BASE.into()).map(|base| base as u32);
    let bases = each(["bases", "base"], object.bases, base)?;
    if bases.is_empty() || !bases.is_sorted_by(|a, b| a < b) {
        return Err(error!(
            "\"bases\" must list one base or more, in increasing order"
        ));
    }
    let (mut digits, mut exponents) = (Vec::new(), Vec::new());
    each(["terms", "term"], object.terms, |term| {
        // Null counts as absent, here as in an object.
        let parts = term.items(3).unwrap_or_default();
        let is_pair = parts.get(2).is_none_or(|third| third.is_null());
        let part = |i: usize, len| parts.get(i)?.items(len).filter(|part| part.len() == len);
        let (Some(own_digits), Some(own_exponents), true) =
            (part(0, scalars), part(1, bases.len()), is_pair)
        else {
            return Err(error!(
                "expected [[a digit per scalar], [an exponent per base]]"
            ));
        };
        for digit in own_digits {
            digits.push(whole_number("a digit", digit, -LARGEST_DIGIT..=LARGEST_DIGIT)? as i32);
        }
        let mut bits = 0;
        for (base, exponent) in bases.iter().zip(own_exponents) {
            let what = format_args!("the exponent of {base}");
            let exponent = whole_number(what, exponent, 0..=most_bits as i64)? as u32;
            bits += u64::from(exponent) * u64::from(base.ilog2());
            exponents.push(exponent);
        }
        if bits > most_bits {
            return Err(error!("it is far larger than the scalar"));
        }
        if digits[digits.len() - scalars..]
            .iter()
            .all(|&digit| digit == 0)
        {
            digits.truncate(digits.len() - scalars);
            exponents.truncate(exponents.len() - bases.len());
        }
        Ok(())
    })?;
    Ok(Terms {
        bases,
        scalars,
        digits,
        exponents,
    })
}

fn check_points(points: usize) -> Result<(), Error> {
    match points <= MAX_TABLE_POINTS as usize {
        true => Ok(()),
        false => Err(error!(
            "it needs {points} table points; the limit is {MAX_TABLE_POINTS}"
        )),
    }
}

/// The sizes of each scalar's digits, from 1 up.
fn digit_sets(terms: &Terms) -> Result<Vec<Vec<u32>>, Error> {
    let mut slots = 0;
    let set = |scalar: usize| {
        let sizes = terms
            .iter()
            .map(|(digits, _)| digits[scalar].unsigned_abs().max(1));
        let sizes: BTreeSet<u32> = sizes.chain([1]).collect();
        check_points(sizes.len() - 1)?;
        slots += sizes.last().map_or(0, |&largest| u64::from(largest));
        (slots <= MAX_SLOTS)
            .then(|| sizes.into_iter().collect())
            .ok_or_else(|| error!("its scalars' largest digits add up to more than {MAX_SLOTS}"))
    };
    (0..terms.scalars).map(set).collect()
}

fn check_unchained(terms: &Terms) -> Result<(), Error> {
    if terms.scalars > 1 {
        return Err(error!(
            "with several scalars, no exponent may rise from a term to the next"
        ));
    }
    let of_base = |i: usize| {
        terms
            .iter()
            .map(move |(_, exponents)| u64::from(exponents[i]))
    };
    let later = 1..terms.bases.len();
    let all =
        (later.clone().map(|i| 1 + of_base(i).max().unwrap_or(0))).fold(1, u64::saturating_mul);
    let powers = all.min(1 + later.flat_map(of_base).sum::<u64>());
    let count = terms.digits.len() as u64;
    check_points(count as usize)?;
    match powers <= MAX_UNCHAINED_POWERS && powers * count <= MAX_UNCHAINED_WORK {
        true => Ok(()),
        false => Err(error!(
            "its exponents rise, and {count} terms over {powers} powers are too many"
        )),
    }
}

/// How to run terms that come without a program.
fn plan_terms(mut chain: Chain, digits: &[Vec<u32>]) -> Plan {
    let tables = if !chain.is_chained() {
        alloc::vec![unchained::lower(&mut chain)]
    } else {
        let joint = [Recoder::Jsf, Recoder::Hbtjf].map(|method| method.tables(2));
        let pays = |tables: &Vec<Table>| digits.len() == 2 && joint_table_pays(&tables[0], &chain);
        (joint.into_iter().find(pays))
            .unwrap_or_else(|| digits.iter().map(|own| digits::table_for(own)).collect())
    };
    let terms = Terms::of(&chain, digits.len());
    Plan { terms, tables }
}

/// Whether `table` has every pair of digits, and saves more additions than it takes.
fn joint_table_pays(table: &Table, chain: &Chain) -> bool {
    let (Layout::Joint(radius), Table::Program(program)) = (table.layout(), table) else {
        return false;
    };
    let has = |digits: &[i32]| {
        let is_kept = |(slot, _)| program.entries.iter().any(|entry| entry.0 == slot);
        digits[1].abs() <= radius.into() && table.layout().locate(digits).is_some_and(is_kept)
    };
    let pairs = chain.terms().filter(|term| !term.digits().contains(&0));
    pairs.count() > table.points() && chain.terms().all(|term| has(term.digits()))
}

fn read_program(object: &Object<'_>, inputs: usize) -> Result<Routine, Error> {
    let mut routine = Routine::new(inputs);
    each(["program", "instruction"], object.program, |instruction| {
        let last = routine.values() as i64 - 1;
        let value = |&value| whole_number("an operand", value, 0..=last).map(|u| u as usize);
        let parts = instruction.items(3).unwrap_or_default();
        let known = |name: &str| {
            ["mul", "add", "sub", "neg"]
                .into_iter()
                .find(|k| same_name(k, name.trim()))
        };
        let parts = parts.split_first();
        let next =
            match parts.map(|(name, operands)| (name.leaf().as_str().and_then(known), operands)) {
                Some((Some("mul"), [base, u])) => {
                    let base = whole_number("the base", *base, 2..=MAX_BASE.into())?;
                    Instruction::Mul(base as u32, value(u)?)
                }
                Some((Some("add"), [u, v])) => Instruction::Add(value(u)?, value(v)?),
                Some((Some("sub"), [u, v])) => Instruction::Sub(value(u)?, value(v)?),
                Some((Some("neg"), [u])) => Instruction::Neg(value(u)?),
                _ => {
                    let forms = r#"["mul", base, v], ["add", u, v], ["sub", u, v] or ["neg", v]"#;
                    return Err(error!("expected {forms}"));
                }
            };
        routine.push(next);
        Ok(())
    })?;
    Ok(routine)
}

fn check_program(routine: &Routine, scalars: &[Integer], bits: u64) -> Result<(), Error> {
    if scalars.len() > 2 || bits > MAX_PROGRAM_BITS || routine.instructions.len() > MAX_INSTRUCTIONS
    {
        return Err(error!(
            "a program may have {MAX_INSTRUCTIONS} instructions, for one or two scalars of up to \
             {MAX_PROGRAM_BITS} bits"
        ));
    }
    for (i, k) in scalars.iter().enumerate() {
        let made = (routine.multiple(i, bits + OVERSHOOT_BITS))
            .map_err(|i| error!("instruction {}: it is far larger than the scalar", i + 1))?;
        if made != to_bigint(k) {
            return Err(error!("its program does not make {}", name(i, scalars)));
        }
    }
    Ok(())
}
