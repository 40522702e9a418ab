//! Inputs that are something else than they should be. Each is read, or named for what it is.

use openssl::ec::PointConversionForm;
use openssl::hash::MessageDigest;
use openssl::pkcs7::{Pkcs7, Pkcs7Flags};
use openssl::pkey::PKey;
use openssl::stack::Stack;
use openssl::x509::{X509, X509Req};

use crate::certificates::{ECDSA_SHA256, certificate, common_name, sign};
use crate::support::*;

#[test]
fn revocation_lists_requests_and_bundles_are_not_certificates() {
    let root = Signer::new(P256);
    let (key, own) = (
        PKey::from_ec_key(root.0.clone()).unwrap(),
        certificate("Root", &root, "Root", &root),
    );
    let (algorithm, name) = (tlv(0x30, &[ECDSA_SHA256]), common_name("Root"));
    let time = tlv(0x17, &[b"200101000000Z"]);
    let revoked = tlv(0x30, &[&tlv(0x30, &[&[2, 1, 7], &time])]);
    let number = tlv(0x30, &[&[6, 3, 0x55, 0x1d, 0x14], &tlv(4, &[&[2, 1, 1]])]);
    let extensions = tlv(0xa0, &[&tlv(0x30, &[&number])]);
    let crl = |fields: &[&[u8]]| {
        let der = sign(&tlv(0x30, fields), &algorithm, &root);
        assert!(
            openssl::x509::X509Crl::from_der(&der)
                .unwrap()
                .verify(&key)
                .unwrap()
        );
        der
    };
    let mut request = X509Req::builder().unwrap();
    request.set_pubkey(&key).unwrap();
    request.sign(&key, MessageDigest::sha256()).unwrap();
    let (signer, others) = (X509::from_der(&own).unwrap(), Stack::new().unwrap());
    let bundle = Pkcs7::sign(&signer, &key, &others, b"", Pkcs7Flags::empty())
        .unwrap()
        .to_der()
        .unwrap();

    let folder = Folder::new();
    let issuer = folder.file(&own);
    for (der, label, cause) in [
        (
            crl(&[
                &[2, 1, 1],
                &algorithm,
                &name,
                &time,
                &time,
                &revoked,
                &extensions,
            ]),
            "X509 CRL",
            "(CRL)",
        ),
        (crl(&[&algorithm, &name, &time]), "X509 CRL", "(CRL)"),
        (
            request.build().to_der().unwrap(),
            "CERTIFICATE REQUEST",
            "(CSR",
        ),
        // BER, with an indefinite length.
        (
            [&[0x30, 0x80], &bundle[4..], &[0, 0]].concat(),
            "CMS",
            "PKCS #7",
        ),
        (bundle, "PKCS7", "PKCS #7"),
    ] {
        let texts = [base64(&der), pem(label, &der), pem("CERTIFICATE", &der)];
        for file in texts.map(String::into_bytes).into_iter().chain([der]) {
            verify(&file, root.sign(MESSAGE)).fails(cause);
            let run = run_with_input(&["verify", "--json", "--certs", &issuer, "-"], file);
            assert_eq!(run.column("verdict"), ["valid", "error"]);
            assert!(
                run.status == 2 && run.column("reason")[1].contains(cause),
                "{run:?}"
            );
        }
    }
}

#[test]
fn keys_in_other_wrappings() {
    let signer = Signer::new(P256);
    let (signature, sec1) = (signer.sign(MESSAGE), signer.sec1());
    let pairs: Vec<_> = sec1.iter().map(|byte| hex([*byte])).collect();
    let dump = format!(
        "Public-Key: (256 bit)\npub:\n    {}\nASN1 OID: prime256v1\n",
        pairs.join(":")
    );
    let compressed = signer.point(PointConversionForm::COMPRESSED);
    // The algorithm's identifier takes 21 bytes.
    let unprefixed = tlv(0x30, &[&signer.spki()[2..23], &tlv(3, &[&[0], &sec1[1..]])]);
    for (key, cause) in [
        (dump.replace("pub:", "priv:"), "private key"),
        (dump, "openssl -text"),
        ("```json\n{\"kty\":\"EC\"}\n```".into(), "no text around it"),
        (hex(tlv(4, &[&sec1])), "CKA_EC_POINT"),
        (base64(&tlv(4, &[&compressed])), "CKA_EC_POINT"),
        (base64(signer.pem().as_bytes()), "PEM inside base64"),
        (base64(br#"{"kty":"EC"}"#), "JWK inside base64"),
        (
            format!("ecdsa-sha2-nistp256 {} me", base64(&sec1)),
            "OpenSSH",
        ),
        (pem("PUBLIC KEY", &unprefixed), "lacks the first byte"),
    ] {
        verify(&key, &signature).fails(cause);
        verify_with(&key, &signature, &["--curve", "P-256", "-"]).fails(cause);
    }
    let armoured = pem("PUBLIC KEY", &sec1);
    verify_with(&armoured, &signature, &["--curve", "P-256", "-"]).is_valid();
    verify(&armoured, &signature).fails("bare point");
}

#[test]
fn points_in_other_conventions() {
    let sec1 = Signer::new(P256).sec1();
    let (x, y) = sec1[1..].split_at(32);
    let reversed = |bytes: &[u8]| hex(bytes.iter().rev().copied().collect::<Vec<_>>());
    for (point, cause) in [
        ("0,0".into(), "identity"),
        ("00".repeat(64), "identity"),
        (reversed(x) + &reversed(y), "little-endian"),
        (reversed(&sec1[1..]), "little-endian"),
        (
            format!("0x{},0x{}", reversed(x), reversed(y)),
            "little-endian",
        ),
        (hex(y) + &hex(x), "swapped"),
        (format!("(0x{} : 0x{} : 1)", hex(x), hex(y)), "Sage"),
        ("(0:1:0)".into(), "Sage"),
    ] {
        run(&["mul", "--curve", "P-256", "2", &point]).fails(cause);
    }
}

#[test]
fn archives_workbooks_and_databases() {
    let signer = Signer::new(P256);
    let tar_header = [&b"rows.csv"[..], &[0; 249], b"ustar\x0000"].concat();
    // Each format's first bytes, from its specification.
    for (start, name) in [
        (&b"\x1f\x8b\x08\x00"[..], "gzip"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
        (b"\xfd7zXZ\x00", "xz"),
        (b"BZh91AY&SY", "bzip2"),
        (b"\x04\x22\x4d\x18", "LZ4"),
        (b"PK\x03\x04", "xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Excel"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"SQLite format 3\0", "SQLite"),
        (&tar_header, "tar"),
    ] {
        // Such a file may hold its rows as they are.
        let file = [start, b"\nscalar,point\n2,G\n"].concat();
        for line in [
            "verify --batch -",
            "mul --curve P-256 --batch -",
            "mul --curve P-256 --points - 2",
            "mul --curve - 2",
        ] {
            run_with_input(&line.split(' ').collect::<Vec<_>>(), &*file).fails(name);
        }
        verify(&file, signer.sign(MESSAGE)).fails(name);
        verify(signer.pem(), &file).fails(name);
        assert!(
            run_with_input(&["verify", "--certs", "-"], file)
                .stdout
                .contains(name)
        );
    }
}
