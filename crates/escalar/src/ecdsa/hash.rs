//! The hash functions, by name.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use escalar_chain::internal::{same_name, unknown_name};
use sha2::Digest;

use crate::error::{Error, Result, bail};

macro_rules! hashes {
    ($($variant:ident $name:literal $state:ty,)*) => {
        /// A hash function. Any goes with any curve: the leftmost bits of the digest count.
        ///
        /// It parses from names such as `sha256`, `SHA-512/256` and `sha3-384`. Keccak-256 is
        /// Ethereum's hash, which differs from SHA3-256 in its padding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Hash {
            $(#[doc = concat!($name, ".")] $variant,)*
        }

        const NAMES: &[(Hash, &str)] = &[$((Hash::$variant, $name)),*];

        #[derive(Clone)]
        enum State {
            $($variant($state),)*
        }

        impl Hash {
            /// The bytes in a digest.
            pub fn output_len(self) -> usize {
                match self {
                    $(Self::$variant => <$state>::output_size(),)*
                }
            }

            /// Starts on a message that comes in parts.
            pub fn hasher(self) -> Hasher {
                Hasher(match self {
                    $(Self::$variant => State::$variant(<$state>::new()),)*
                })
            }
        }

        impl Hasher {
            /// Takes the next part of the message.
            pub fn update(&mut self, part: &[u8]) {
                match &mut self.0 {
                    $(State::$variant(state) => state.update(part),)*
                }
            }

            /// The digest.
            pub fn finish(self) -> Vec<u8> {
                match self.0 {
                    $(State::$variant(state) => state.finalize().to_vec(),)*
                }
            }
        }
    };
}

hashes! {
    Sha1 "SHA-1" sha1::Sha1,
    Sha224 "SHA-224" sha2::Sha224,
    Sha256 "SHA-256" sha2::Sha256,
    Sha384 "SHA-384" sha2::Sha384,
    Sha512 "SHA-512" sha2::Sha512,
    Sha512_224 "SHA-512/224" sha2::Sha512_224,
    Sha512_256 "SHA-512/256" sha2::Sha512_256,
    Sha3_224 "SHA3-224" sha3::Sha3_224,
    Sha3_256 "SHA3-256" sha3::Sha3_256,
    Sha3_384 "SHA3-384" sha3::Sha3_384,
    Sha3_512 "SHA3-512" sha3::Sha3_512,
    Keccak256 "Keccak-256" sha3::Keccak256,
}

/// A hash in progress, for messages that do not fit in memory. With `std` it is an `io::Write`.
#[derive(Clone)]
pub struct Hasher(State);

impl Hash {
    /// The digest of `message`.
    pub fn digest(self, message: &[u8]) -> Vec<u8> {
        let mut hasher = self.hasher();
        hasher.update(message);
        hasher.finish()
    }
}

impl FromStr for Hash {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            // OpenSSL 3 says SHA2-256.
            let has_family = name.get(..5).is_some_and(|start| same_name(start, "sha2-"));
            let skip =
                move |(i, byte): &(usize, u8)| b"-_/ ".contains(byte) || has_family && *i == 3;
            name.bytes()
                .enumerate()
                .filter(move |pair| !skip(pair))
                .map(|(_, byte)| byte.to_ascii_lowercase())
        }
        match NAMES
            .iter()
            .find(|(_, known)| letters(known).eq(letters(name)))
        {
            Some((hash, _)) => Ok(*hash),
            // The nearest names would be SHA-3's, which are other functions.
            None if letters(name).take(6).eq(*b"keccak") => {
                bail!("the only Keccak hash is keccak256; for another, give the digest")
            }
            None => Err(unknown_name("hash", name, NAMES.iter().map(|(_, name)| *name)).into()),
        }
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl fmt::Debug for Hasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hasher").finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
impl std::io::Write for Hasher {
    fn write(&mut self, part: &[u8]) -> std::io::Result<usize> {
        self.update(part);
        Ok(part.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
