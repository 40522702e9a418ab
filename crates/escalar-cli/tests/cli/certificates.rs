use openssl::nid::Nid;

use crate::support::*;

const ECDSA_SHA256: &[u8] = &[6, 8, 0x2a, 0x86, 0x48, 0xce, 0x3d, 4, 3, 2];
const RSA_SHA256: &[u8] = &[6, 9, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 1, 11];

/// Version 1, with serial 0 and NULL signature parameters, all of which strict parsers refuse.
fn signed_with(oid: &[u8], subject: &str, key: &Signer, issuer: &str, signer: &Signer) -> Vec<u8> {
    let name = |text: &str| {
        tlv(
            0x30,
            &[&tlv(
                0x31,
                &[&tlv(
                    0x30,
                    &[&[6, 3, 0x55, 4, 3], &tlv(0x0c, &[text.as_bytes()])],
                )],
            )],
        )
    };
    let algorithm = tlv(0x30, &[oid, &[5, 0]]);
    let time = tlv(0x17, &[b"200101000000Z"]);
    let fields: [&[u8]; _] = [
        &[2, 1, 0],
        &algorithm,
        &name(issuer),
        &tlv(0x30, &[&time, &time]),
        &name(subject),
        &key.spki(),
    ];
    let signed = tlv(0x30, &fields);
    tlv(
        0x30,
        &[&signed, &algorithm, &tlv(3, &[&[0], &signer.sign(&signed)])],
    )
}

pub fn certificate(subject: &str, key: &Signer, issuer: &str, signer: &Signer) -> Vec<u8> {
    signed_with(ECDSA_SHA256, subject, key, issuer, signer)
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
        signed_with(RSA_SHA256, "d", &leaf, "Root", &old),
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
        return eprintln!("skipped: {path} is absent");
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
