//! Reading a chain file takes a small multiple of its size, whatever it holds.

use escalar_chain::StoredChain;
use escalar_chain::internal::store;

/// Lists double as they grow, and the count includes their spare room.
const MOST_BYTES_PER_BYTE: u64 = 8;

/// Returns the error, if there is one.
fn read_in_little_room(file: &str) -> Option<String> {
    let mut error = None;
    let used = allocation_counter::measure(|| error = file.parse::<StoredChain>().err());
    let (used, size) = (used.bytes_max, file.len() as u64);
    assert!(
        used <= MOST_BYTES_PER_BYTE * size,
        "{used} bytes for the {size} of {}",
        &file[..80]
    );
    error.map(|error| error.to_string())
}

#[test]
fn a_long_chain() {
    let written = store(&"naf".parse().unwrap(), &["3^100000".parse().unwrap()]).unwrap();
    assert_eq!(read_in_little_room(&written.to_json()), None);
}

#[test]
fn a_program_with_long_values() {
    let doublings: Vec<_> = (0..16_000).map(|u| format!(r#"["mul",2,{u}]"#)).collect();
    let file = format!(
        r#"{{"format":1,"scalars":["2^16000"],"bases":[2],"terms":[[[1],[16000]]],"program":[{}]}}"#,
        doublings.join(",")
    );
    assert_eq!(read_in_little_room(&file), None);
}

#[test]
fn a_file_of_the_shortest_items() {
    let with = |member: &str, item: &str| {
        let items = vec![item; 100_000].join(",");
        let zero = r#""format":1,"scalars":["0"],"bases":[2],"terms":[]"#;
        read_in_little_room(&format!(r#"{{{zero},"{member}":[{items}]}}"#))
    };
    assert_eq!(with("terms", "[[1],[0]],[[-1],[0]]"), None);
    assert_eq!(with("unknown", "[0]"), None);
    assert_eq!(with("method", "{\"a\":0}"), None);
    for (member, item, cause) in [
        ("bases", "2", "increasing order"),
        ("program", "[\"neg\",0]", "32768 instructions"),
        ("terms", "0", "term 1: expected"),
    ] {
        let error = with(member, item).unwrap();
        assert!(error.contains(cause), "{error}");
    }
}
