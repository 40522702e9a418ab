//! `alg`, `use` and `key_ops`, in the command and in the library.

use escalar::ecdsa::{Hash, Item, Signature, VerifyingKey, verify_batch};
use escalar::signature::Verifier;
use openssl::hash::{MessageDigest, hash};
use openssl::nid::Nid;

use crate::support::*;

const P384: Nid = Nid::SECP384R1;

fn jwk(signer: &Signer, crv: &str, members: &str) -> String {
    let sec1 = signer.sec1();
    let (x, y) = sec1[1..].split_at(sec1.len() / 2);
    let (x, y) = (base64url(x), base64url(y));
    format!(r#"{{"kty":"EC","crv":"{crv}","x":"{x}","y":"{y}",{members}}}"#)
}

fn cbor_integer(value: i16) -> Vec<u8> {
    let (major, argument) = if value < 0 {
        (0x39, !value)
    } else {
        (0x19, value)
    };
    [&[major], &argument.to_be_bytes()[..]].concat()
}

/// A key with one more `label`, whose `value` is already CBOR.
fn cose(signer: &Signer, crv: i16, label: u8, value: &[u8]) -> Vec<u8> {
    let sec1 = signer.sec1();
    let (x, y) = sec1[1..].split_at(sec1.len() / 2);
    let (crv, len) = (cbor_integer(crv), x.len() as u8);
    [
        &[0xa5, 1, 2, label],
        value,
        &[0x20],
        &crv,
        &[0x21, 0x58, len],
        x,
        &[0x22, 0x58, len],
        y,
    ]
    .concat()
}

fn digest(name: &str) -> Vec<u8> {
    hash(MessageDigest::from_name(name).unwrap(), MESSAGE.as_bytes())
        .unwrap()
        .to_vec()
}

fn sign(signer: &Signer, hash: &str) -> Vec<u8> {
    signer.sign_digest(&digest(hash)).to_der().unwrap()
}

#[test]
fn every_alg_picks_its_hash_and_refuses_others() {
    for (nid, crv, cose_crv, hash, names, numbers) in [
        (P256, "P-256", 1, "sha256", &["ES256"][..], &[-7, -9][..]),
        (P384, "P-384", 2, "sha384", &["ES384"], &[-35, -51]),
        (
            Nid::SECP521R1,
            "P-521",
            3,
            "sha512",
            &["ES512"],
            &[-36, -52],
        ),
        (
            Nid::SECP256K1,
            "secp256k1",
            8,
            "sha256",
            &["ES256K"],
            &[-47],
        ),
        (
            Nid::BRAINPOOL_P256R1,
            "BP-256",
            256,
            "sha256",
            &["BP256R1"],
            &[-265],
        ),
        (Nid::BRAINPOOL_P320R1, "", 257, "sha384", &[], &[-266]),
        (
            Nid::BRAINPOOL_P384R1,
            "BP-384",
            258,
            "sha384",
            &["BP384R1"],
            &[-267],
        ),
        (
            Nid::BRAINPOOL_P512R1,
            "BP-512",
            259,
            "sha512",
            &["BP512R1"],
            &[-268],
        ),
        // COSE's ES512 fixes no curve.
        (P256, "", 1, "sha512", &[], &[-36]),
    ] {
        let signer = Signer::new(nid);
        let jwks = names
            .iter()
            .map(|name| jwk(&signer, crv, &format!(r#""alg":"{name}""#)).into_bytes());
        let coses = numbers
            .iter()
            .map(|&number| cose(&signer, cose_crv, 3, &cbor_integer(number)));
        let (good, weak) = (sign(&signer, hash), sign(&signer, "sha1"));
        for key in jwks.chain(coses) {
            verify(&key, &good).is_valid();
            verify_with(
                &key,
                &good,
                &["--hash", hash, "--digest", &hex(digest(hash))],
            )
            .is_valid();
            verify(&key, &weak).is_invalid(&hash[3..]);
            verify_with(&key, &weak, &["--hash", "sha1", "-"]).fails("contradicts the hash SHA-1");
            verify_with(&key, &weak, &["--digest", &hex(digest("sha1"))])
                .fails("has 20 bytes, but the key's alg");
        }
    }
}

#[test]
fn a_key_for_something_else_vouches_for_nothing_but_is_still_a_point() {
    let signer = Signer::new(P256);
    let jwk = |members| jwk(&signer, "P-256", members).into_bytes();
    let cose = |label, value: &[u8]| cose(&signer, 1, label, value);
    let point = run(&["mul", "--curve", "P-256", "1", &hex(signer.sec1())]).stdout;
    for (key, cause) in [
        (jwk(r#""use":"enc""#), r#""use" is "enc""#),
        (jwk(r#""use":["sig"]"#), r#"no string "use""#),
        (jwk(r#""use":"sig","key_ops":["sign"]"#), "key_ops"),
        (jwk(r#""key_ops":[]"#), "key_ops"),
        (jwk(r#""key_ops":"verify""#), "key_ops"),
        (jwk(r#""alg":"ECDH-ES+A128KW""#), "its alg is"),
        (jwk(r#""alg":"none""#), "its alg is"),
        (jwk(r#""alg":"es256""#), "its alg is"),
        (jwk(r#""alg":-7"#), r#"no string "alg""#),
        (jwk(r#""alg":"ES256K""#), "is for secp256k1"),
        (jwk(r#""alg":"ES384""#), "is for P-384"),
        (cose(3, &cbor_integer(-25)), "its alg is -25"),
        (cose(3, &cbor_integer(-51)), "is for P-384"),
        (cose(3, &[0x40]), "neither a number nor a name"),
        (cose(4, &[0x82, 1, 7]), "key_ops"),
        (cose(4, &[0x9f, 1, 0xff]), "key_ops"),
        (cose(4, &[2]), "key_ops"),
    ] {
        verify(&key, signer.sign(MESSAGE)).fails(cause);
        run_with_input(&["mul", "--curve", "P-256", "1", "-"], key).prints(point.trim());
    }
    for key in [
        jwk(r#""use":"sig","key_ops":["sign","verify"]"#),
        jwk(r#""d":null,"use":null,"alg":null,"key_ops":null"#),
        jwk(r#""d":"","use":"","alg":"""#),
        String::from_utf8(jwk(r#""kid":"a""#))
            .unwrap()
            .replace(r#""EC""#, r#""EC-HSM""#)
            .into(),
        cose(4, &[0x82, 1, 2]),
        cose(4, b"\x9f\x66verify\xff"),
        cose(3, b"\x65ES256"),
        cose(0x23, &[0xf6]),
    ] {
        verify(key, signer.sign(MESSAGE)).is_valid();
    }
}

#[test]
fn a_batch_obeys_the_limits_of_a_rows_key_and_of_the_flags() {
    let signer = Signer::new(P384);
    let (limited, plain) = (
        jwk(&signer, "P-384", r#""alg":"ES384""#),
        format!("{:?}", hex(signer.spki())),
    );
    let row = |key: &str, hash: &str, rest: &str| {
        format!(
            "{{\"key\":{key},\"signature\":\"{}\",{rest}}}\n",
            hex(sign(&signer, hash))
        )
    };
    let message = format!(r#""message_text":"{MESSAGE}""#);
    let rows = |key: &str| {
        [
            row(key, "sha384", &message),
            row(key, "sha256", &message),
            row(key, "sha256", &format!(r#"{message},"hash":"sha256""#)),
            row(
                key,
                "sha256",
                &format!(r#""digest":"{}""#, hex(digest("sha256"))),
            ),
            row(&jwk(&signer, "P-384", r#""use":"enc""#), "sha256", &message),
        ]
        .concat()
    };
    let in_cose = format!("{:?}", hex(cose(&signer, 2, 3, &cbor_integer(-35))));
    let folder = Folder::new();
    let (limited_file, plain_file) = (folder.file(&limited), folder.file(signer.pem()));
    for (key, flags) in [
        (&*limited, &[][..]),
        (&in_cose, &["--backend", "portable"]),
        (&limited, &["--key", &plain_file]),
        (&plain, &["--key", &limited_file]),
        ("null", &["--key", &limited_file]),
    ] {
        let run = run_with_input(
            &[&["verify", "--json", "--batch", "-"], flags].concat(),
            rows(key),
        );
        assert_eq!(
            run.column("verdict").join(" "),
            "valid invalid error error error",
            "{run:?}"
        );
    }
}

#[test]
fn the_library_obeys_them_too() {
    let signer = Signer::new(P384);
    assert!(VerifyingKey::from_jwk(&jwk(&signer, "P-384", r#""use":"enc""#)).is_err());
    assert!(VerifyingKey::from_cose(&cose(&signer, 2, 4, &[0x81, 7])).is_err());

    let key = VerifyingKey::from_jwk(&jwk(&signer, "P-384", r#""alg":"ES384""#))
        .unwrap()
        .prepare();
    assert_eq!(key.required_hash(), Some(Hash::Sha384));
    let [good, sha3, short] = ["sha384", "sha3-384", "sha256"]
        .map(|hash| Signature::from_der(&sign(&signer, hash)).unwrap());
    let message = MESSAGE.as_bytes();
    key.verify(Hash::Sha384, message, &good).unwrap();
    Verifier::verify(&key, message, &good).unwrap();
    assert!(Verifier::verify(&key.clone().with_hash(Hash::Sha3_384), message, &sha3).is_err());

    let digests = [digest("sha384"), digest("sha256")];
    let mut results = verify_batch(&[
        Item::new(&key, &digests[0], &good),
        Item::new(&key, &digests[1], &short),
    ]);
    assert_eq!(results.remove(0), Ok(()));
    results.extend([
        key.verify_digest(&digests[1], &short),
        key.verify(Hash::Sha3_384, message, &sha3),
    ]);
    for result in results {
        let error = result.unwrap_err();
        assert!(
            !error.is_invalid_signature() && error.to_string().contains("the key's alg"),
            "{error}"
        );
    }
}

#[test]
fn a_key_cannot_choose_a_benchmark_curve() {
    let g = escalar::Curve::named("jacobian-3")
        .unwrap()
        .generator()
        .unwrap()
        .to_sec1(false);
    let (x, y) = (base64url(&g[1..33]), base64url(&g[33..]));
    let key = format!(r#"{{"kty":"EC","crv":"jacobian-3","x":"{x}","y":"{y}"}}"#);
    verify(&key, [1; 64]).fails("for benchmarks only");
    verify_with(&key, [1; 64], &["--curve", "jacobian-3", "-"]).is_invalid("does not match");
}
