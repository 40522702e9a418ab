use openssl::nid::Nid;

use crate::support::*;

pub const ECDSA_SHA256: &[u8] = &[6, 8, 0x2a, 0x86, 0x48, 0xce, 0x3d, 4, 3, 2];
const RSA_SHA256: &[u8] = &[6, 9, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 1, 11];

const COMMON_NAME: u8 = 3;
const ORGANIZATION_IDENTIFIER: u8 = 97;
const UTF8: u8 = 0x0c;

fn attribute(kind: u8, tag: u8, text: impl AsRef<[u8]>) -> Vec<u8> {
    tlv(0x30, &[&[6, 3, 0x55, 4, kind], &tlv(tag, &[text.as_ref()])])
}

fn name(sets: &[&[&[u8]]]) -> Vec<u8> {
    let sets: Vec<u8> = sets.iter().flat_map(|set| tlv(0x31, set)).collect();
    tlv(0x30, &[&sets])
}

pub fn common_name(text: &str) -> Vec<u8> {
    name(&[&[&attribute(COMMON_NAME, UTF8, text)]])
}

pub fn sign(signed: &[u8], algorithm: &[u8], signer: &Signer) -> Vec<u8> {
    tlv(
        0x30,
        &[signed, algorithm, &tlv(3, &[&[0], &signer.sign(signed)])],
    )
}

/// From the serial, which is 0, to the key.
fn fields(algorithm: &[u8], subject: &[u8], key: &Signer, issuer: &[u8]) -> Vec<u8> {
    let time = tlv(0x17, &[b"200101000000Z"]);
    [
        &[2, 1, 0],
        algorithm,
        issuer,
        &tlv(0x30, &[&time, &time]),
        subject,
        &key.spki(),
    ]
    .concat()
}

/// Version 1, with serial 0 and NULL signature parameters, all of which strict parsers refuse.
fn signed_with(
    oid: &[u8],
    subject: &[u8],
    key: &Signer,
    issuer: &[u8],
    signer: &Signer,
) -> Vec<u8> {
    let algorithm = tlv(0x30, &[oid, &[5, 0]]);
    sign(
        &tlv(0x30, &[&fields(&algorithm, subject, key, issuer)]),
        &algorithm,
        signer,
    )
}

/// Version 3, from Root, with the identifiers of its own key and of the one said to have signed it.
fn identified(subject: &str, key: &Signer, said: &Signer, signer: &Signer) -> Vec<u8> {
    let extension = |id, value: &[u8]| tlv(0x30, &[&[6, 3, 0x55, 0x1d, id], &tlv(4, &[value])]);
    let own = extension(14, &tlv(4, &[&sha256(key.sec1())]));
    let authority = extension(35, &tlv(0x30, &[&tlv(0x80, &[&sha256(said.sec1())])]));
    let algorithm = tlv(0x30, &[ECDSA_SHA256]);
    let fields = fields(&algorithm, &common_name(subject), key, &common_name("Root"));
    let extensions = tlv(0xa3, &[&tlv(0x30, &[&own, &authority])]);
    sign(
        &tlv(0x30, &[&[0xa0, 3, 2, 1, 2], &fields, &extensions]),
        &algorithm,
        signer,
    )
}

pub fn certificate(subject: &str, key: &Signer, issuer: &str, signer: &Signer) -> Vec<u8> {
    signed_with(
        ECDSA_SHA256,
        &common_name(subject),
        key,
        &common_name(issuer),
        signer,
    )
}

fn check(files: &[Vec<u8>]) -> (i32, String) {
    let folder = Folder::new();
    let paths: Vec<String> = files.iter().map(|file| folder.file(file)).collect();
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let run = run(&[&["verify", "--json", "--certs"], &paths[..]].concat());
    (run.status, run.column("verdict").join(" "))
}

#[test]
fn each_issuer_of_a_name_is_tried_in_der_and_in_pem() {
    let [old, new, leaf] = [P256, Nid::SECP384R1, P256].map(Signer::new);
    let all = [
        certificate("Root", &old, "Root", &old),
        certificate("Root", &new, "Root", &new),
        certificate("a", &leaf, "ROOT", &new),
        certificate("b", &leaf, "Root", &old),
        certificate("c", &leaf, "Elsewhere", &old),
        signed_with(
            RSA_SHA256,
            &common_name("d"),
            &leaf,
            &common_name("Root"),
            &old,
        ),
    ];
    let expected = (0, "valid valid valid valid skipped skipped".to_owned());
    assert!(openssl::x509::X509::from_der(&all[0]).is_ok());
    assert_eq!(check(&all), expected);
    assert_eq!(check(&[all.concat()]), expected);
    let bundle: String = all
        .iter()
        .map(|der| format!("# next\n{}", pem("CERTIFICATE", der)))
        .collect();
    assert_eq!(check(&[bundle.into()]), expected);
}

#[test]
fn the_worst_verdict_sets_the_status_and_none_is_lost() {
    let [root, stranger] = [P256; 2].map(Signer::new);
    let good = certificate("Root", &root, "Root", &root);
    let forged = certificate("a", &stranger, "Root", &stranger);
    assert_eq!(
        check(&[good.clone(), forged.clone()]),
        (1, "valid invalid".into())
    );
    assert_eq!(check(std::slice::from_ref(&forged)), (2, "skipped".into()));
    assert_eq!(
        check(&[[&good[..], &forged[..99]].concat()]),
        (2, "valid error".into())
    );
    let damaged = [
        &pem("CERTIFICATE", &forged)[..90],
        &pem("CERTIFICATE", &good),
    ]
    .concat();
    assert_eq!(
        check(&[damaged.into(), vec![], b"hello".into()]),
        (2, "error valid error error".into())
    );
}

#[test]
fn a_name_cannot_forge_a_line() {
    let root = Signer::new(P256);
    let name = "x\u{1b}[2K\nother: valid";
    let run = run_with_input(
        &["verify", "--certs", "-"],
        certificate(name, &root, name, &root),
    );
    assert!(
        run.stdout.lines().count() == 1 && !run.stdout.contains('\u{1b}'),
        "{run:?}"
    );
}

#[test]
fn every_ecdsa_root_of_the_systems_bundle_is_valid() {
    let path = "/etc/ssl/certs/ca-certificates.crt";
    let Ok(bundle) = std::fs::read(path) else {
        // Unlike `eprintln!`, this is not captured.
        let note = format!("skipped: {path} is absent\n");
        return std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
    };
    let is_ecdsa_root = |root: &openssl::x509::X509| {
        let name = root.signature_algorithm().object().to_string();
        name.starts_with("ecdsa") && root.verify(&root.public_key().unwrap()).unwrap()
    };
    let roots = openssl::x509::X509::stack_from_pem(&bundle).unwrap();
    let verdicts = run(&["verify", "--json", "--certs", path]).column("verdict");
    assert_eq!(verdicts.len(), roots.len());
    for (root, verdict) in roots.iter().zip(&verdicts) {
        assert!(
            verdict == "valid" || verdict == "skipped" && !is_ecdsa_root(root),
            "{root:?}"
        );
    }
}

#[test]
fn names_match_as_rfc_5280_says() {
    let [root, stranger] = [P256; 2].map(Signer::new);
    let one = |kind, tag, text: &[u8]| name(&[&[&attribute(kind, tag, text)]]);
    let (a, b) = (
        &attribute(COMMON_NAME, UTF8, "a")[..],
        &attribute(10, UTF8, "b")[..],
    );
    let utf32: Vec<u8> = "É"
        .chars()
        .flat_map(|c| u32::from(c).to_be_bytes())
        .collect();
    let verdicts = |subject: &[u8], issuer: &[u8]| {
        let issued = |signer| {
            signed_with(
                ECDSA_SHA256,
                &common_name("leaf"),
                &stranger,
                issuer,
                signer,
            )
        };
        let own = signed_with(ECDSA_SHA256, subject, &root, subject, &root);
        check(&[own, issued(&root), issued(&stranger)]).1
    };
    for (subject, issuer) in [
        (common_name(" Our  Root "), common_name("our\u{a0}root")),
        (common_name("Straße"), common_name("STRAS\u{ad}SE")),
        (common_name("é ﬁ"), common_name("E\u{301} FI")),
        (common_name("é"), one(COMMON_NAME, 0x14, b"\xc9")),
        (
            common_name("é"),
            one(COMMON_NAME, 0x1e, &utf16("É", u16::to_be_bytes)),
        ),
        (common_name("é"), one(COMMON_NAME, 0x1c, &utf32)),
        (
            one(ORGANIZATION_IDENTIFIER, 0x13, b"X-1"),
            one(ORGANIZATION_IDENTIFIER, UTF8, b"x-1"),
        ),
        (name(&[&[a, b]]), name(&[&[b, a]])),
    ] {
        assert_eq!(
            verdicts(&subject, &issuer),
            "valid valid invalid",
            "{}",
            hex(issuer.clone())
        );
    }
    for (subject, issuer) in [
        (common_name("a b"), common_name("ab")),
        (common_name("a"), one(10, UTF8, b"a")),
        (name(&[&[a], &[b]]), name(&[&[b], &[a]])),
        (name(&[&[a], &[b]]), name(&[&[a, b]])),
    ] {
        assert_eq!(verdicts(&subject, &issuer), "valid skipped skipped");
    }
}

#[test]
fn the_unsigned_algorithm_must_equal_the_signed_one() {
    let root = Signer::new(P256);
    let (inner, name) = (tlv(0x30, &[ECDSA_SHA256]), common_name("Root"));
    let signed = tlv(0x30, &[&fields(&inner, &name, &root, &name)]);
    for (parameters, verdict) in [
        (&[][..], "valid"),
        (&[5, 0], "error"),
        (&[4, 1, 7], "error"),
    ] {
        let outer = tlv(0x30, &[ECDSA_SHA256, parameters]);
        assert_eq!(check(&[sign(&signed, &outer, &root)]).1, verdict);
    }
}

#[test]
fn a_rollover_without_its_signer_is_skipped_and_a_forgery_is_not() {
    let [old, new, other] = [P256; 3].map(Signer::new);
    let root = || identified("Root", &old, &old, &old);
    let rollover = || identified("Root", &new, &old, &old);
    let forged = || identified("Root", &new, &old, &other);
    for (files, status, verdicts) in [
        (
            [identified("a", &other, &new, &new), rollover()],
            0,
            "valid skipped",
        ),
        ([root(), rollover()], 0, "valid valid"),
        ([root(), forged()], 1, "valid invalid"),
        // A key without an identifier may be the one that is meant.
        (
            [certificate("Root", &old, "Root", &old), forged()],
            1,
            "valid invalid",
        ),
        (
            [root(), identified("Root", &new, &new, &other)],
            1,
            "valid invalid",
        ),
        (
            [root(), identified("a", &new, &other, &other)],
            1,
            "valid invalid",
        ),
    ] {
        assert_eq!(check(&files), (status, verdicts.into()));
    }
}
