//! A chain as straight-line code, against point operations that the user supplies.

mod names;

use std::collections::BTreeSet;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use escalar_chain::StoredChain;
use escalar_chain::internal::{Instruction, Operation, Routine, contents, same_name, unknown_name};

use crate::abridged;
pub use names::Identifier;

const INPUTS: [&str; 2] = ["p", "q"];

/// A language to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Language {
    Rust,
    C,
    Go,
    Python,
}

impl Language {
    /// Every one, by name.
    pub const ALL: [(&str, Self); 4] = [
        ("rust", Self::Rust),
        ("c", Self::C),
        ("go", Self::Go),
        ("python", Self::Python),
    ];

    /// What the user calls an operation such as `dbl`.
    fn function(self, operation: &str) -> String {
        match self {
            Self::Go => format!("point{}{}", operation[..1].to_uppercase(), &operation[1..]),
            _ => format!("point_{operation}"),
        }
    }

    /// How the user declares it.
    fn signature(self, operation: &str, operands: usize) -> String {
        let function = self.function(operation);
        let names = &["a", "b"][..operands];
        let list = |each: fn(&&str) -> String| joined(names.iter().map(each));
        match self {
            Self::Rust => format!(
                "fn {function}({}) -> Point",
                list(|a| format!("{a}: &Point"))
            ),
            Self::C => format!(
                "void {function}(point *r, {})",
                list(|a| format!("const point *{a}"))
            ),
            Self::Go => format!("func {function}(r, {} *Point)", names.join(", ")),
            Self::Python => format!("def {function}({})", names.join(", ")),
        }
    }
}

impl FromStr for Language {
    type Err = escalar_chain::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|(name, _)| same_name(name, text));
        let unknown = || unknown_name("language", text, Self::ALL.map(|(name, _)| name));
        found.map(|&(_, language)| language).ok_or_else(unknown)
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// Where a value lives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Input(usize),
    Temporary(usize),
}

/// `target = operation(operands)`.
struct Call {
    operation: &'static str,
    target: usize,
    operands: Vec<Place>,
}

/// A routine on as few temporaries as its order allows.
struct Body {
    inputs: usize,
    calls: Vec<Call>,
    temporaries: usize,
    result: Place,
}

impl Body {
    fn new(routine: &Routine) -> Result<Self> {
        let last_use = routine.last_uses();
        let mut places: Vec<Place> = (0..routine.inputs).map(Place::Input).collect();
        let (mut free, mut temporaries, mut calls) = (BTreeSet::new(), 0, Vec::new());
        for (value, instruction) in routine.numbered() {
            let mut operands: Vec<usize> = instruction.operands().collect();
            let operation = match instruction {
                Instruction::Mul(base, _) => (Operation::for_base(base).map(Operation::name))
                    .with_context(|| {
                        format!(
                            "no point operation multiplies by {base}; there are 2, 3, 5, 7 and 11"
                        )
                    })?,
                Instruction::Add(u, v) => {
                    // The affine point of a mixed addition comes second.
                    operands = vec![u.max(v), u.min(v)];
                    "add"
                }
                Instruction::Sub(..) => "sub",
                Instruction::Neg(_) => "neg",
            };
            for &u in operands.iter().filter(|&&u| last_use[u] == value) {
                if let Place::Temporary(spent) = places[u] {
                    free.insert(spent);
                }
            }
            let target = free.pop_first().unwrap_or(temporaries);
            temporaries = temporaries.max(target + 1);
            calls.push(Call {
                operation,
                target,
                operands: operands.iter().map(|&u| places[u]).collect(),
            });
            places.push(Place::Temporary(target));
        }
        Ok(Self {
            inputs: routine.inputs,
            calls,
            temporaries,
            result: places[routine.values() - 1],
        })
    }

    /// The function, a line at a time.
    fn lines(&self, language: Language, name: &str) -> Vec<String> {
        let inputs = &INPUTS[..self.inputs];
        let list = |each: fn(&&str) -> String| joined(inputs.iter().map(each));
        let temporaries = joined((0..self.temporaries).map(|i| format!("t{i}")));
        let (head, declaration, indent) = match language {
            Language::Rust => {
                let head = format!(
                    "pub fn {name}({}) -> Point {{",
                    list(|p| format!("{p}: &Point"))
                );
                (head, None, "    ")
            }
            Language::C => {
                let head = format!(
                    "void {name}(point *r, {}) {{",
                    list(|p| format!("const point *{p}"))
                );
                (head, Some(format!("point {temporaries};")), "    ")
            }
            Language::Go => {
                let head = format!("func {name}(r, {} *Point) {{", inputs.join(", "));
                (head, Some(format!("var {temporaries} Point")), "\t")
            }
            Language::Python => (format!("def {name}({}):", inputs.join(", ")), None, "    "),
        };

        let is_unused = |&i: &usize| {
            let mut read = self.calls.iter().flat_map(|call| &call.operands);
            self.result != Place::Input(i) && !read.any(|&place| place == Place::Input(i))
        };
        let unused = (0..self.inputs)
            .filter(is_unused)
            .filter_map(|i| match language {
                Language::Rust => Some(format!("let _ = {};", INPUTS[i])),
                Language::C => Some(format!("(void){};", INPUTS[i])),
                _ => None,
            });
        let result = match (language, self.result) {
            (Language::Rust, Place::Input(i)) => format!("Point::clone({})", INPUTS[i]),
            (Language::Rust, Place::Temporary(i)) => format!("t{i}"),
            (Language::C, Place::Input(i)) => format!("*r = *{};", INPUTS[i]),
            (Language::C, Place::Temporary(i)) => format!("*r = t{i};"),
            (Language::Go, Place::Input(i)) => format!("*r = *{}", INPUTS[i]),
            (Language::Go, Place::Temporary(i)) => format!("*r = t{i}"),
            (Language::Python, place) => format!("return {}", operand(language, place)),
        };
        let body = (declaration.filter(|_| self.temporaries > 0).into_iter())
            .chain(unused)
            .chain(self.statements(language))
            .chain([result]);
        let end = (language != Language::Python).then(|| "}".into());
        let body = body.map(|line| format!("{indent}{line}"));
        [head].into_iter().chain(body).chain(end).collect()
    }

    fn statements(&self, language: Language) -> impl Iterator<Item = String> {
        let mut writes = vec![0; self.temporaries];
        self.calls.iter().for_each(|call| writes[call.target] += 1);
        self.calls.iter().map(move |call| {
            let (function, t) = (language.function(call.operation), call.target);
            let operands = joined(call.operands.iter().map(|&place| operand(language, place)));
            let binding = match std::mem::take(&mut writes[t]) {
                0 => "",
                1 => "let ",
                _ => "let mut ",
            };
            match language {
                Language::Rust => format!("{binding}t{t} = {function}({operands});"),
                Language::C => format!("{function}(&t{t}, {operands});"),
                Language::Go => format!("{function}(&t{t}, {operands})"),
                Language::Python => format!("t{t} = {function}({operands})"),
            }
        })
    }
}

fn operand(language: Language, place: Place) -> String {
    match (language, place) {
        (_, Place::Input(i)) => INPUTS[i].into(),
        (Language::Python, Place::Temporary(i)) => format!("t{i}"),
        (_, Place::Temporary(i)) => format!("&t{i}"),
    }
}

/// What the function does, and what it needs. Nothing in it is a user's text.
fn preface(stored: &StoredChain, body: &Body, language: Language, name: &str) -> Vec<String> {
    let multiples = stored.scalars().iter().zip(INPUTS);
    let multiples: Vec<_> = multiples
        .map(|(k, p)| format!("[{}]{p}", abridged(k, 160)))
        .collect();
    let mut lines = vec![format!("{name} computes {}.", multiples.join(" + "))];
    if let Some((verdict, cost)) = contents(stored).verdict.as_ref().zip(stored.cost()) {
        lines.push(format!("It costs {cost}M with {}.", verdict.costs));
    }
    if body.calls.is_empty() {
        return lines;
    }
    lines.extend([
        String::new(),
        "It needs these operations:".into(),
        String::new(),
    ]);
    let meanings = [
        ("dbl", "2a"),
        ("tpl", "3a"),
        ("qpl", "5a"),
        ("spl", "7a"),
        ("epl", "11a"),
        ("add", "a + b"),
        ("sub", "a - b"),
        ("neg", "-a"),
    ];
    for (operation, meaning) in meanings {
        if let Some(call) = body.calls.iter().find(|call| call.operation == operation) {
            let signature = language.signature(operation, call.operands.len());
            lines.push(format!("- {meaning}: `{signature}`"));
        }
    }
    lines.push(String::new());
    if matches!(language, Language::C | Language::Go) {
        lines.push("Each writes r, which may be one of its operands.".into());
    }
    lines.push("They must be right for equal points, opposite points and the identity,".into());
    lines.push("unless the input is known to have a large order.".into());
    lines
}

/// The source of a function `name` that runs the program of `stored`. Only Go has a `package`.
pub fn emit(
    stored: &StoredChain,
    language: Language,
    Identifier(name): &Identifier,
    Identifier(package): &Identifier,
) -> Result<String> {
    if stored.scalars().len() > INPUTS.len() {
        bail!("generated code takes one scalar or two");
    }
    names::check(language, name, package)?;
    let body = Body::new(&contents(stored).whole_routine())?;
    let marker = if language == Language::Python {
        "#"
    } else {
        "//"
    };
    let comment = |line: &String| format!("{marker} {line}").trim_end().into();

    let mut lines = vec![
        format!("{marker} Code generated by escalar. DO NOT EDIT."),
        String::new(),
    ];
    if language == Language::Go {
        lines.extend([format!("package {package}"), String::new()]);
    }
    lines.extend(preface(stored, &body, language, name).iter().map(comment));
    lines.extend(body.lines(language, name));
    Ok(lines.join("\n") + "\n")
}
