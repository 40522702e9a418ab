//! The names that a user may give to generated code.

use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use escalar_chain::internal::{Operation, quoted};

use super::Language;

/// A name that all four languages can read as one word.
#[derive(Clone, Debug)]
pub struct Identifier(pub(super) String);

impl FromStr for Identifier {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        ensure!(
            text.starts_with(|c: char| c.is_ascii_alphabetic())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
            "{} is not a letter followed by letters, digits and underscores",
            quoted(text)
        );
        Ok(Self(text.into()))
    }
}

/// What `name` already is in the language. The function shares its scope with the user's point
/// operations, so a name that it would only hide from them counts too.
fn meaning(language: Language, name: &str) -> Option<&'static str> {
    // Each paragraph is a line that says what its names are, and then the names.
    let reserved = match language {
        Language::Rust => include_str!("reserved/rust.txt"),
        Language::C => include_str!("reserved/c.txt"),
        Language::Go => include_str!("reserved/go.txt"),
        Language::Python => include_str!("reserved/python.txt"),
    };
    let mut lines = reserved.lines();
    while let Some(meaning) = lines.next() {
        let paragraph = lines.by_ref().take_while(|line| !line.is_empty());
        if (paragraph.flat_map(str::split_whitespace)).any(|word| word == name) {
            return Some(meaning);
        }
    }
    let mut operations = (Operation::ALL.map(Operation::name).into_iter()).chain(["sub", "neg"]);
    (operations.any(|operation| language.function(operation) == name))
        .then_some("a point operation")
}

/// Refuses names with which the code would not compile, or would break the code around it.
pub(super) fn check(language: Language, name: &str, package: &str) -> Result<()> {
    let is_go = language == Language::Go;
    let is_entry = is_go && name == "main" && package == "main";
    if let Some(meaning) =
        meaning(language, name).or(is_entry.then_some("the program's entry point"))
    {
        bail!("the name {name} is taken in {language:?}: it is {meaning}");
    }
    // A package's name is in no scope of its own, so it may be a predeclared one.
    let fault = match package {
        _ if !is_go => return Ok(()),
        "init" => "nothing can be imported under it",
        "documentation" => "`go build` ignores such a package",
        _ if meaning(language, package) == Some("a keyword") => "it is a keyword",
        _ => return Ok(()),
    };
    bail!("the package name {package} is taken in Go: {fault}")
}
