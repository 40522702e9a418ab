use openssl::ec::{Asn1Flag, EcGroup, EcKey, PointConversionForm};
use openssl::nid::Nid;
use openssl::pkey::PKey;
use openssl::rsa::Rsa;
use openssl::symm::Cipher;

use crate::certificates::certificate;
use crate::support::*;

fn jwk(x: &[u8], y: &[u8], extra: &str) -> String {
    format!(
        r#"{{"kty":"EC","crv":"P-256","x":"{}","y":"{}"{extra}}}"#,
        base64url(x),
        base64url(y)
    )
}

/// {1: 2, 3: −7, −1: 1, −2: x, −3: y}, where y is already CBOR.
fn cose(x: &[u8], y: &[u8]) -> Vec<u8> {
    [
        &[0xa5, 1, 2, 3, 0x26, 0x20, 1, 0x21, 0x58, 32],
        x,
        &[0x22],
        y,
    ]
    .concat()
}

#[test]
fn every_form_of_a_key() {
    let signer = Signer::new(P256);
    let (signature, sec1) = (signer.sign(MESSAGE), signer.sec1());
    let (x, y) = sec1[1..].split_at(32);
    let certificate = certificate("a", &signer, "a", &signer);
    let binary = [
        signer.spki(),
        certificate.clone(),
        cose(x, &[&[0x58, 32], y].concat()),
        cose(x, &[0xf4 + y[31] % 2]),
    ];
    for key in binary {
        verify(&key, &signature).is_valid();
        verify(hex(&key), &signature).is_valid();
        verify(base64(&key), &signature).is_valid();
    }
    for key in [
        signer.pem(),
        pem("CERTIFICATE", &certificate),
        jwk(x, y, ""),
        format!(r#"{{"keys":[{}]}}"#, jwk(x, y, "")),
    ] {
        verify(&key, &signature).is_valid();
        verify_with(&key, &signature, &["--curve", "secp256r1", "-"]).is_valid();
        verify_with(&key, &signature, &["--curve", "P-384", "-"])
            .fails("the key is on P-256, not on P-384");
    }
}

#[test]
fn bare_points_need_a_curve() {
    // Bare x‖y may begin as DER, COSE or SEC 1 does.
    for (nid, name, first) in [
        (P256, "P-256", 0x30),
        (Nid::SECP224R1, "P-224", 0xa5),
        (P256, "P-256", 4),
        (P256, "P-256", b'{'),
    ] {
        let signer = Signer::such_that(nid, |signer| signer.sec1()[1] == first);
        let signature = signer.sign(MESSAGE);
        let forms = [PointConversionForm::COMPRESSED, PointConversionForm::HYBRID]
            .map(|form| signer.point(form));
        for key in forms
            .iter()
            .chain(&[signer.sec1(), signer.sec1()[1..].to_vec()])
        {
            verify_with(key, &signature, &["--curve", name, "-"]).is_valid();
            verify_with(hex(key), &signature, &["--curve", name, "-"]).is_valid();
            verify(key, &signature).fails("give its curve");
        }
    }
}

#[test]
fn a_jwk_coordinate_that_lost_its_leading_zero() {
    let signer = Signer::such_that(P256, |signer| signer.sec1()[1] == 0);
    let sec1 = signer.sec1();
    verify(jwk(&sec1[2..33], &sec1[33..], ""), signer.sign(MESSAGE)).is_valid();
    verify(jwk(&sec1[2..32], &sec1[33..], ""), signer.sign(MESSAGE)).fails("not on P-256");
}

#[test]
fn pem_as_people_save_it() {
    let signer = Signer::new(P256);
    let clean = signer.pem();
    let files = [
        format!("\u{feff}{clean}").into_bytes(),
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('\n', "\n \t  ").into_bytes(),
        clean.replace('\n', " ").into_bytes(),
        pem("PUBLIC KEY", &signer.spki()).into_bytes(),
        [b"0 Schl\xfcssel: -----\n", clean.as_bytes(), b"regards"].concat(),
        format!("{{see below}}\n{clean}").into_bytes(),
    ];
    for file in files {
        verify(file, signer.sign(MESSAGE)).is_valid();
    }
    verify(&clean[..clean.len() - 30], signer.sign(MESSAGE)).fails("no END line");
    verify(clean.repeat(2), signer.sign(MESSAGE)).fails("holds 2 public keys");
}

#[test]
fn explicit_parameters_count_only_if_all_agree() {
    let mut group = EcGroup::from_curve_name(P256).unwrap();
    group.set_asn1_flag(Asn1Flag::EXPLICIT_CURVE);
    let signer = Signer::on(&group);
    verify_with(
        signer.pem(),
        signer.sign(MESSAGE),
        &["--curve", "P-256", "-"],
    )
    .is_valid();

    // P-256's equation with another generator, as in a forged certificate.
    let generator = signer.0.public_key().to_owned(&group).unwrap();
    let context = &mut openssl::bn::BigNumContext::new().unwrap();
    let [mut p, mut a, mut b] = [(); 3].map(|()| openssl::bn::BigNum::new().unwrap());
    group
        .components_gfp(&mut p, &mut a, &mut b, context)
        .unwrap();
    let spec = format!(
        "weierstrass:p={p}:a=-3:b={b}:g={}:n={}",
        hex(signer.sec1()),
        signer.order()
    );
    let mut other = EcGroup::from_components(p, a, b, context).unwrap();
    let generator = openssl::ec::EcPoint::from_bytes(
        &other,
        &generator
            .to_bytes(&group, PointConversionForm::COMPRESSED, context)
            .unwrap(),
        context,
    );
    other
        .set_generator(
            generator.unwrap(),
            signer.order(),
            openssl::bn::BigNum::from_u32(1).unwrap(),
        )
        .unwrap();
    let forger = Signer::on(&other);
    let with = |rest: &[&str]| verify_with(forger.pem(), forger.sign(MESSAGE), rest);
    with(&["-"]).fails("match no named curve");
    with(&["--curve", "P-256", "-"]).fails("not those of P-256");
    with(&["--curve", &spec, "-"]).is_valid();
}

#[test]
fn private_keys_are_named_and_never_printed() {
    let signer = Signer::new(P256);
    let key = PKey::from_ec_key(EcKey::clone(&signer.0)).unwrap();
    let (sec1, secret) = (
        signer.sec1(),
        signer.0.private_key().to_vec_padded(32).unwrap(),
    );
    let mut private_cose = [&cose(&sec1[1..33], &[0xf4])[..], &[0x23, 0x58, 32], &secret].concat();
    private_cose[0] += 1;
    let files = [
        signer.0.private_key_to_pem().unwrap(),
        signer.0.private_key_to_der().unwrap(),
        key.private_key_to_pem_pkcs8().unwrap(),
        key.private_key_to_pkcs8().unwrap(),
        key.private_key_to_pkcs8_passphrase(Cipher::aes_128_cbc(), b"secret")
            .unwrap(),
        [
            signer.pem().into_bytes(),
            signer.0.private_key_to_pem().unwrap(),
        ]
        .concat(),
        Rsa::generate(1024).unwrap().private_key_to_der().unwrap(),
        jwk(
            &sec1[1..33],
            &sec1[33..],
            &format!(r#","d":"{}""#, base64url(&secret)),
        )
        .into_bytes(),
        private_cose,
    ];
    for file in files {
        let run = verify(file, signer.sign(MESSAGE));
        run.fails("this is a private key");
        assert!(
            run.stderr.split([' ', '/']).all(|word| word.len() < 16),
            "{run:?}"
        );
    }
    let bare = verify_with(
        hex(&secret),
        signer.sign(MESSAGE),
        &["--curve", "P-256", "-"],
    );
    assert!(bare.status == 2 && !bare.stderr.contains(&hex(&secret)[..8]));
}

#[test]
fn other_kinds_of_key_are_named() {
    let signature = Signer::new(P256).sign(MESSAGE);
    let rsa = Rsa::generate(1024).unwrap();
    verify(rsa.public_key_to_pem().unwrap(), &signature).fails("an RSA key");
    verify(rsa.public_key_to_pem_pkcs1().unwrap(), &signature).fails("an RSA key");
    verify(
        PKey::generate_ed25519()
            .unwrap()
            .public_key_to_pem()
            .unwrap(),
        &signature,
    )
    .fails("EdDSA");
    verify(r#"{"kty":"OKP","crv":"Ed25519","x":"AA"}"#, &signature).fails("EdDSA");
}

#[test]
fn points_that_are_not_keys() {
    let signer = Signer::new(P256);
    let with =
        |key: String, curve| verify_with(key, signer.sign(MESSAGE), &["--curve", curve, "-"]);
    let mut off = signer.sec1();
    off[64] ^= 1;
    with(hex(off), "P-256").fails("not on P-256");
    with("00".into(), "P-256").fails("point at infinity");
    with(format!("02{}", "ff".repeat(32)), "P-256").fails("below p");
    with(format!("02{}", "00".repeat(48)), "BLS12-381").fails("outside the subgroup");
    with("04030a".into(), "weierstrass:p=23:a=1:b=1").fails("needs a curve with a generator");
    with("04030a".into(), "weierstrass:p=23:a=1:b=1:g=3,10:n=28").fails("odd prime");
}

#[test]
fn limits_on_size_and_nesting() {
    verify(vec![b' '; (16 << 20) + 1], "00").fails("16 MiB");
    for depth in [64, 100_000] {
        verify(
            format!(r#"{{"a":{}{}}}"#, "[".repeat(depth), "]".repeat(depth)),
            "00",
        )
        .fails("64 levels");
    }
}

#[test]
fn slips_are_named_for_what_they_are() {
    let signer = Signer::new(P256);
    let (secret, signature) = (
        String::from_utf8(signer.0.private_key_to_pem().unwrap()).unwrap(),
        signer.sign(MESSAGE),
    );
    let pasted = run(&["verify", "--key", &secret, "--signature", "x", "y"]);
    pasted.fails("give the name of a file");
    assert!(!pasted.stderr.contains(&secret[40..60]));
    verify(signer.pem(), &secret).fails("private key");
    verify(hex(signer.spki()).replacen('d', "o", 1), &signature).fails("not a hex digit");
    verify(signer.pem(), hex(&signature).replacen('2', "z", 1)).fails("not a hex digit");

    let point = run(&[
        "mul",
        "--curve",
        "P-256",
        &signer.0.private_key().to_string(),
    ])
    .stdout;
    verify_with(&point, &signature, &["--curve", "P-256", "-"]).is_valid();
    verify(&point, &signature).fails("needs its curve");
}

#[test]
fn openssls_x962_and_wtls_curves() {
    for (nid, name) in [
        (Nid::X9_62_PRIME192V2, "prime192v2"),
        (Nid::X9_62_PRIME192V3, "prime192v3"),
        (Nid::X9_62_PRIME239V1, "prime239v1"),
        (Nid::X9_62_PRIME239V2, "prime239v2"),
        (Nid::X9_62_PRIME239V3, "prime239v3"),
        (Nid::WAP_WSG_IDM_ECID_WTLS6, "secp112r1"),
        (Nid::WAP_WSG_IDM_ECID_WTLS7, "secp160r2"),
        (Nid::WAP_WSG_IDM_ECID_WTLS12, "P-224"),
    ] {
        let signer = Signer::new(nid);
        verify_with(signer.pem(), signer.sign(MESSAGE), &["--curve", name, "-"]).is_valid();
    }
}
