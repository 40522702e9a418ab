use openssl::bn::BigNum;
use openssl::ecdsa::EcdsaSig;
use openssl::hash::{MessageDigest, hash};
use openssl::nid::Nid;

use crate::support::*;

#[test]
fn der_and_raw_as_binary_hex_base64_and_base64url() {
    let signer = Signer::new(P256);
    // A raw signature may begin as DER does.
    let signature = signer.sign_until(|raw| raw[0] == 0x30);
    for bytes in [signature.to_der().unwrap(), signer.raw(&signature)] {
        verify(signer.pem(), &bytes).is_valid();
        for text in [hex(&bytes), base64(&bytes), base64url(&bytes)] {
            verify(signer.pem(), format!("{text}\n")).is_valid();
            verify(
                signer.pem(),
                utf16(&format!("\u{feff}{text}\r\n"), u16::to_le_bytes),
            )
            .is_valid();
        }
    }
}

#[test]
fn the_format_flag_overrides_the_guess() {
    let signer = Signer::new(P256);
    let raw = signer.raw(&signer.sign_until(|raw| raw[0] != 0x30));
    let with =
        |file: &[u8], format| verify_with(signer.pem(), file, &["--signature-format", format, "-"]);
    with(&raw, "raw").is_valid();
    with(base64(&raw).as_bytes(), "raw,base64").is_valid();
    with(&raw, "der").fails("DER");
    with(&raw, "hex").fails("not hex");
    with(hex(&raw).as_bytes(), "binary").fails("not 128");
    with(&raw, "der,raw").fails("exclude each other");
}

#[test]
fn short_integers_and_halves_as_long_as_the_order() {
    // secp160r1's order is a byte longer than its prime.
    for (curve, half) in [(P256, 32), (Nid::SECP521R1, 66), (Nid::SECP160R1, 21)] {
        let signer = Signer::new(curve);
        let signature = signer.sign_until(|raw| raw[0] == 0 && raw[1] < 0x80);
        let raw = signer.raw(&signature);
        assert_eq!(raw.len(), 2 * half);
        verify(signer.pem(), signature.to_der().unwrap()).is_valid();
        verify(signer.pem(), &raw).is_valid();
        verify(signer.pem(), &raw[..2 * half - 2]).fails(&format!("has {} bytes", 2 * half));
    }
}

#[test]
fn almost_der_is_an_error_that_names_the_defect() {
    let signer = Signer::new(P256);
    let raw = signer.raw(&signer.sign_until(|raw| raw[0] >= 0x80 && (1..0x80).contains(&raw[32])));
    let (r, s) = raw.split_at(32);
    let der =
        |r: &[&[u8]], s: &[&[u8]], inside: &[u8]| tlv(0x30, &[&tlv(2, r), &tlv(2, s), inside]);
    let good = der(&[&[0], r], &[s], &[]);
    verify(signer.pem(), &good).is_valid();
    for (signature, defect) in [
        (der(&[r], &[s], &[]), "r is negative"),
        (
            der(&[&[0], r], &[&[0], s], &[]),
            "s has a needless leading zero",
        ),
        (der(&[&[0], r], &[s], &[5, 0]), "2 trailing bytes"),
        ([&good[..], &[0]].concat(), "1 trailing bytes"),
        ([&[0x30, 0x81], &good[1..]].concat(), "bad DER"),
        (good[..50].to_vec(), "cut short"),
        (vec![], "empty"),
    ] {
        verify(signer.pem(), signature).fails(defect);
    }
}

#[test]
fn r_or_s_out_of_range_is_invalid_and_high_s_is_a_choice() {
    let signer = Signer::new(P256);
    let signature = signer.sign_until(|raw| raw[32] < 0x7f);
    let (r, s, n, zero) = (
        signature.r(),
        signature.s(),
        signer.order(),
        BigNum::new().unwrap(),
    );
    let der = |r: &openssl::bn::BigNumRef, s: &openssl::bn::BigNumRef| {
        EcdsaSig::from_private_components(r + &zero, s + &zero)
            .unwrap()
            .to_der()
            .unwrap()
    };
    verify(signer.pem(), der(&zero, s)).is_invalid("r is zero");
    verify(signer.pem(), der(&(r + &n), s)).is_invalid("not below the order");
    verify(signer.pem(), der(r, &zero)).is_invalid("s is zero");
    verify(signer.pem(), der(r, &n)).is_invalid("not below the order");

    let high = der(r, &(&n - s));
    verify(signer.pem(), &high).is_valid();
    verify_with(signer.pem(), &high, &["--low-s", "-"]).is_invalid("high s");
    verify_with(signer.pem(), der(r, s), &["--low-s", "-"]).is_valid();
}

#[test]
fn any_hash_goes_with_any_curve() {
    for curve in [Nid::SECP224R1, Nid::SECP521R1] {
        let signer = Signer::new(curve);
        for name in ["sha1", "sha512", "sha3-384"] {
            let digest = hash(MessageDigest::from_name(name).unwrap(), MESSAGE.as_bytes()).unwrap();
            let signature = signer.sign_digest(&digest).to_der().unwrap();
            verify_with(signer.pem(), &signature, &["--hash", name, "-"]).is_valid();
            verify_with(signer.pem(), &signature, &["--digest", &hex(digest)]).is_valid();
            verify(signer.pem(), &signature).is_invalid("SHA-256");
        }
        let signature = signer.sign_digest(&[7]).to_der().unwrap();
        verify_with(signer.pem(), signature, &["--digest", "07"]).is_valid();
    }
}

#[test]
fn digests_that_cannot_be_right() {
    let signer = Signer::new(P256);
    let digest = hex(sha256(MESSAGE));
    let with = |rest: &[&str]| verify_with(signer.pem(), signer.sign(MESSAGE), rest);
    with(&["--digest", ""]).fails("the digest is empty");
    with(&["--digest", &digest, "--hash", "sha384"]).fails("has 32 bytes, but SHA-384 makes 48");
    with(&["--digest", &digest, "-"]).fails("not both");
    with(&[]).fails("give a message");
    let json = with(&["--digest", "", "--json"]);
    assert_eq!(
        (json.status, json.column("verdict")),
        (2, vec!["error".into()])
    );
}

#[test]
fn untidy_hex() {
    let signer = Signer::new(P256);
    let signature = signer.sign(MESSAGE);
    let pairs: Vec<String> = signature.iter().map(|byte| format!("{byte:02X}")).collect();
    let lines: Vec<String> = pairs
        .chunks(15)
        .map(|line| format!("    {}", line.join(":")))
        .collect();
    for text in [
        pairs.join(" "),
        lines.join(":\r\n"),
        format!("0x{}", hex(&signature)),
        format!("0X{}", pairs.join(" 0x")),
    ] {
        verify(signer.pem(), text).is_valid();
    }
    verify(signer.pem(), &hex(&signature)[1..]).fails("odd number of digits");
    verify_with(signer.pem(), &signature, &["--digest", "a:b"]).fails("odd number of digits");
}

#[test]
fn spellings_of_hashes_and_keccak_apart_from_sha3() {
    let signer = Signer::new(Nid::SECP256K1);
    let with = |digest: &[u8], name| {
        let (signature, folder) = (signer.sign_digest(digest).to_der().unwrap(), Folder::new());
        verify_with(signer.pem(), signature, &["--hash", name, &folder.file("")])
    };
    for name in ["SHA2_384", "sha2-384", "SHA_384"] {
        with(&openssl::sha::sha384(b""), name).is_valid();
    }
    // Ethereum's hash of an account without code (EIP-1052).
    let keccak =
        const_hex::decode("c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470")
            .unwrap();
    with(&keccak, "keccak256").is_valid();
    with(&keccak, "sha3-256").is_invalid("SHA3-256");
    with(&keccak, "keccak384").fails("the only Keccak hash");
}

#[test]
fn a_failure_on_sm2_names_the_other_scheme() {
    let signer = Signer::new(Nid::SM2);
    verify(signer.pem(), [1; 64]).is_invalid("the SM2 scheme");
}

#[test]
fn rustcryptos_encoding_is_openssls_der() {
    use escalar::ecdsa::Signature;
    use escalar::signature::SignatureEncoding;

    // P-521's takes two bytes for its length.
    for (curve, first) in [(P256, 0), (P256, 0x80), (Nid::SECP521R1, 1)] {
        let der = Signer::new(curve)
            .sign_until(|raw| raw[0] == first)
            .to_der()
            .unwrap();
        assert_eq!(Signature::try_from(&der[..]).unwrap().to_bytes(), der);
        assert!(Signature::try_from(&der[1..]).is_err());
    }
    let negative = Signature::new((-1).into(), 0.into());
    assert_eq!(negative.to_bytes(), [0x30, 6, 2, 1, 0xff, 2, 1, 0]);
}
