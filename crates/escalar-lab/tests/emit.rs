//! Compiles and runs generated code, with the integers mod 2^61 − 1 for points.
//!
//! It needs `rustc`, `cc`, `go` and `python3`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use escalar_chain::internal::{store, to_bigint};
use escalar_chain::{Integer, Search, StoredChain};
use escalar_lab::emit::{Identifier, Language, emit};
use num_bigint::BigInt;

const MODULUS: u64 = (1 << 61) - 1;
const INPUTS: [u64; 2] = [123_456_789_123, 987_654_321_987];

fn integers(texts: &str) -> Vec<Integer> {
    texts.split(' ').map(|k| k.parse().unwrap()).collect()
}

/// Each with the scalars that it should make.
fn chains() -> Vec<(&'static str, StoredChain)> {
    let search = Search::new("bblp07-jacobian-3:qpl=16:spl=19")
        .unwrap()
        .effort(0);
    let plain = [
        "2^255-19",
        "-841232",
        "0",
        "1",
        "-1",
        "2",
        "3^80+5 -2^120+77",
        "1 0",
        "0 1",
        "0 -9",
    ];
    let mut chains = plain
        .map(|k| (k, search.run(&integers(k)).unwrap()))
        .to_vec();
    let (every_base, factors) = ("2^9*3^7*5^5*7^6+1", "1009 -7919 65537");
    let found = search
        .clone()
        .bases(&[2, 3, 5, 7])
        .run(&integers(every_base));
    chains.push((every_base, found.unwrap()));
    chains.push((
        "-1009*7919*65537",
        search.run_factors(&integers(factors)).unwrap(),
    ));
    for (method, k) in [
        ("wnaf", "3^99"),
        ("hbtjf", "5^50 7^41"),
        ("greedy-dbns", "5^60"),
    ] {
        chains.push((k, store(&method.parse().unwrap(), &integers(k)).unwrap()));
    }
    chains
}

fn name(text: &str) -> Identifier {
    text.parse().unwrap()
}

fn run(folder: &Path, line: &str) -> String {
    let mut words = line.split(' ');
    let program = words.next().unwrap();
    let built = program.strip_prefix("./").map(|file| folder.join(file));
    let mut command = Command::new(built.unwrap_or(program.into()));
    let output = command.args(words).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("these tests need {program}: {error}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|out| String::from_utf8(out).unwrap());
    assert!(output.status.success(), "{line}: {stdout}{stderr}");
    // Go's own println writes to standard error, and spares compiling its library.
    stdout + &stderr
}

/// Writes a file `chain<i>` per chain, and a file `main` from `template`, in which `call` prints each
/// result. Then runs `commands`, of which the last must print the right multiples.
fn check(
    language: Language,
    extension: &str,
    template: &str,
    [include, call]: [&str; 2],
    commands: &[&str],
) {
    let folder = tempfile::tempdir().unwrap();
    let write = |stem: &str, text: &str| {
        std::fs::write(folder.path().join(format!("{stem}.{extension}")), text).unwrap()
    };
    let (mut includes, mut calls, mut expected) = (String::new(), String::new(), String::new());
    for (i, (scalars, chain)) in chains().iter().enumerate() {
        let (scalars, stem) = (integers(scalars), format!("chain{i}"));
        write(
            &stem,
            &emit(chain, language, &name(&stem), &name("main")).unwrap(),
        );
        let arguments = ["p", "q"][..scalars.len()].join(", ");
        includes += &include.replace("NAME", &stem);
        calls += &call.replace("NAME", &stem).replace("ARGUMENTS", &arguments);
        let sum: BigInt = scalars
            .iter()
            .zip(INPUTS)
            .map(|(k, p)| to_bigint(k) * p)
            .sum();
        expected += &format!("{}\n", (sum % MODULUS + MODULUS) % MODULUS);
    }
    let main = template
        .replace("INCLUDES", &includes)
        .replace("CALLS", &calls);
    let numbers = [
        ("MODULUS", MODULUS),
        ("FIRST", INPUTS[0]),
        ("SECOND", INPUTS[1]),
    ];
    let fill = |text: String, (key, number): (&str, u64)| text.replace(key, &number.to_string());
    write("main", &numbers.into_iter().fold(main, fill));
    let outputs: Vec<_> = commands
        .iter()
        .map(|line| run(folder.path(), line))
        .collect();
    assert_eq!(outputs.last().unwrap().replace('\r', ""), expected);
}

#[test]
fn rust() {
    let template = "
        #[derive(Clone)] pub struct Point(u64);
        fn point_dbl(a: &Point) -> Point { Point(2 * a.0 % MODULUS) }
        fn point_tpl(a: &Point) -> Point { Point(3 * a.0 % MODULUS) }
        fn point_qpl(a: &Point) -> Point { Point(5 * a.0 % MODULUS) }
        fn point_spl(a: &Point) -> Point { Point(7 * a.0 % MODULUS) }
        fn point_neg(a: &Point) -> Point { Point((MODULUS - a.0) % MODULUS) }
        fn point_add(a: &Point, b: &Point) -> Point { Point((a.0 + b.0) % MODULUS) }
        fn point_sub(a: &Point, b: &Point) -> Point { point_add(a, &point_neg(b)) }
        INCLUDES
        fn main() { let (p, q) = (&Point(FIRST), &Point(SECOND)); CALLS }";
    let uses = [
        "include!(\"NAME.rs\");",
        "println!(\"{}\", NAME(ARGUMENTS).0);",
    ];
    let commands = ["rustc --edition 2021 -D warnings main.rs", "./main"];
    check(Language::Rust, "rs", template, uses, &commands);
}

#[test]
fn c() {
    let template = "
        #include <stdio.h>
        typedef struct { unsigned long long x; } point;
        static void point_dbl(point *r, const point *a) { r->x = 2 * a->x % MODULUS; }
        static void point_tpl(point *r, const point *a) { r->x = 3 * a->x % MODULUS; }
        static void point_qpl(point *r, const point *a) { r->x = 5 * a->x % MODULUS; }
        static void point_spl(point *r, const point *a) { r->x = 7 * a->x % MODULUS; }
        static void point_neg(point *r, const point *a) { r->x = (MODULUS - a->x) % MODULUS; }
        static void point_add(point *r, const point *a, const point *b) { r->x = (a->x + b->x) % MODULUS; }
        static void point_sub(point *r, const point *a, const point *b) { r->x = (a->x + MODULUS - b->x) % MODULUS; }
        INCLUDES
        int main(void) { point r, p[] = {{FIRST}}, q[] = {{SECOND}}; CALLS return 0; }";
    let uses = [
        "#include \"NAME.c\"\n",
        "NAME(&r, ARGUMENTS); printf(\"%llu\\n\", r.x);",
    ];
    let commands = ["cc -std=c99 -Wall -Wextra -Werror -o main main.c", "./main"];
    check(Language::C, "c", template, uses, &commands);
}

#[test]
fn go() {
    let template = "package main
        type Point struct{ x uint64 }
        func pointDbl(r, a *Point) { r.x = 2 * a.x % MODULUS }
        func pointTpl(r, a *Point) { r.x = 3 * a.x % MODULUS }
        func pointQpl(r, a *Point) { r.x = 5 * a.x % MODULUS }
        func pointSpl(r, a *Point) { r.x = 7 * a.x % MODULUS }
        func pointNeg(r, a *Point) { r.x = (MODULUS - a.x) % MODULUS }
        func pointAdd(r, a, b *Point) { r.x = (a.x + b.x) % MODULUS }
        func pointSub(r, a, b *Point) { r.x = (a.x + MODULUS - b.x) % MODULUS }
        func main() { r, p, q := new(Point), &Point{FIRST}, &Point{SECOND}; CALLS }";
    let uses = ["", "NAME(r, ARGUMENTS); println(r.x);"];
    check(
        Language::Go,
        "go",
        template,
        uses,
        &["go mod init chains", "go run ."],
    );
}

#[test]
fn python() {
    let template = "
def point_dbl(a): return 2 * a % MODULUS
def point_tpl(a): return 3 * a % MODULUS
def point_qpl(a): return 5 * a % MODULUS
def point_spl(a): return 7 * a % MODULUS
def point_neg(a): return -a % MODULUS
def point_add(a, b): return (a + b) % MODULUS
def point_sub(a, b): return (a - b) % MODULUS
p, q = FIRST, SECOND
INCLUDES
CALLS";
    let uses = ["exec(open('NAME.py').read())\n", "print(NAME(ARGUMENTS))\n"];
    check(Language::Python, "py", template, uses, &["python3 main.py"]);
}

#[test]
fn temporaries_are_reused() {
    let search = Search::new("bblp07-jacobian-3").unwrap().effort(0);
    for size in [0, 3] {
        let chain = search
            .clone()
            .table_size(size)
            .run(&integers("7^90"))
            .unwrap();
        let code = emit(&chain, Language::Python, &name("f"), &name("main")).unwrap();
        let targets = code
            .lines()
            .filter_map(|line| line.trim().strip_prefix('t')?.split_once(" ="));
        let most = targets
            .map(|(number, _)| number.parse::<u32>().unwrap())
            .max();
        assert!(most.unwrap() <= 2 * size, "{code}");
    }
}

#[test]
fn users_text_stays_out_of_code() {
    for text in ["", "9lives", "f(){}", "a\nb", "é"] {
        assert!(text.parse::<Identifier>().is_err(), "{text}");
    }
    let file =
        r#"{"format":1,"method":"\nboom()","scalars":["2"],"bases":[2],"terms":[[[1],[1]]]}"#;
    for (_, language) in Language::ALL {
        let code = emit(&file.parse().unwrap(), language, &name("f"), &name("main")).unwrap();
        assert!(!code.contains("boom"));
    }
}

/// The distinct words of `text` that could be names.
fn words(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words
        .filter(|word| word.parse::<Identifier>().is_ok())
        .collect()
}

fn doubling(language: Language, function: &str, package: &str) -> Option<String> {
    let chain = store(&"binary".parse().unwrap(), &integers("2")).unwrap();
    emit(&chain, language, &name(function), &name(package)).ok()
}

/// The code for each word of `text` that is not refused, among them the generated code's own words.
fn accepted(language: Language, text: &str) -> Vec<String> {
    let text = format!("{text} {}", doubling(language, "multiply", "main").unwrap());
    let codes = words(&text)
        .into_iter()
        .filter_map(|word| doubling(language, word, "main"));
    let codes: Vec<_> = codes.collect();
    assert!(codes.len() > 20, "ordinary words are names");
    codes
}

#[test]
fn any_word_of_the_c_headers_is_refused_or_compiles() {
    let folder = tempfile::tempdir().unwrap();
    let write = |file: &str, text: &str| std::fs::write(folder.path().join(file), text).unwrap();
    let headers = [
        "assert", "ctype", "limits", "math", "stddef", "stdint", "stdio", "stdlib", "string",
    ];
    let headers = headers
        .map(|header| format!("#include <{header}.h>\n"))
        .concat();
    write("headers.c", &headers);
    write("empty.c", "");
    let text = run(folder.path(), "cc -std=c11 -E -P -dD headers.c")
        + &run(folder.path(), "cc -E -dM empty.c")
        + " asm typeof alloca index main nullptr";
    let code = "typedef struct { int x; } point; void point_dbl(point *r, const point *a);\n"
        .to_owned()
        + &accepted(Language::C, &text).concat();
    write("alone.c", &code);
    write("with_headers.c", &(headers + &code));
    run(folder.path(), "cc -Wall -Werror -fsyntax-only alone.c");
    run(
        folder.path(),
        "cc -std=c11 -Wall -Werror -fsyntax-only with_headers.c",
    );
}

#[test]
fn any_word_of_gos_universe_is_refused_or_compiles() {
    let folder = tempfile::tempdir().unwrap();
    let write = |file: &str, text: &str| std::fs::write(folder.path().join(file), text).unwrap();
    let root = run(folder.path(), "go env GOROOT");
    let source = |file| std::fs::read_to_string(Path::new(root.trim()).join(file)).unwrap();
    let builtin = source("src/builtin/builtin.go");
    let text = format!("{builtin} {} init main", source("src/go/token/token.go"));
    let codes = accepted(Language::Go, &text)
        .concat()
        .replace("package main", "");
    let rest = "type Point struct{ x int }\nfunc pointDbl(r, a *Point) {}\nfunc main() {}\n";
    write("main.go", &format!("package main\n{rest}{codes}"));
    run(folder.path(), "go build main.go");

    // These would compile, but hide the predeclared name from the rest of the package.
    let declared = builtin
        .lines()
        .filter_map(|line| line.strip_prefix("func ").or(line.strip_prefix("type ")));
    let declared: Vec<_> = declared
        .filter_map(|line| line.split([' ', '(', '[']).next())
        .collect();
    assert!(declared.contains(&"len") && declared.contains(&"uint64"));
    for word in declared
        .into_iter()
        .filter(|word| word.starts_with(char::is_lowercase))
    {
        assert_eq!(doubling(Language::Go, word, "curve"), None);
        assert!(doubling(Language::Go, "f", word).is_some());
    }
    for package in ["func", "init", "documentation"] {
        assert_eq!(doubling(Language::Go, "f", package), None);
        assert!(doubling(Language::Rust, "f", package).is_some());
    }
    assert!(doubling(Language::Go, "main", "curve").is_some());
}

#[test]
fn pythons_keywords_and_built_in_functions_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "import builtins, keyword\nprint(*keyword.kwlist, *filter(str.islower, dir(builtins)))";
    std::fs::write(folder.path().join("list.py"), script).unwrap();
    let listed = run(folder.path(), "python3 list.py");
    assert!(words(&listed).is_superset(&["lambda", "pow"].into()));
    for word in words(&listed) {
        assert_eq!(doubling(Language::Python, word, "main"), None);
    }
}

#[test]
fn any_word_that_rust_knows_is_refused_or_compiles() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "main drop Some None Ok Err union gen try self Self crate raw safe macro_rules u8 std";
    let rest = "pub struct Point(u8); fn point_dbl(a: &Point) -> Point { Point(a.0) }
        fn main() { let _: Option<Result<u8, u8>> = Some(Ok(1)); drop(None::<Point>); }";
    let code = rest.to_owned() + &accepted(Language::Rust, text).concat();
    std::fs::write(folder.path().join("main.rs"), code).unwrap();
    run(
        folder.path(),
        "rustc --edition 2024 --emit metadata main.rs",
    );
}
