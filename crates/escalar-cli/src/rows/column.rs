//! The columns of a batch file, by name.

/// The columns that any command reads. Others are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Id,
    Curve,
    Hash,
    Key,
    Signature,
    R,
    Digest,
    Message,
    MessageText,
    Scalar,
    Point,
    X,
    Y,
    S,
    C,
    D,
}

const COLUMNS: [(Column, &str); Column::COUNT] = [
    (Column::Id, "id"),
    (Column::Curve, "curve"),
    (Column::Hash, "hash"),
    (Column::Key, "key"),
    (Column::Signature, "signature"),
    (Column::R, "r"),
    (Column::Digest, "digest"),
    (Column::Message, "message"),
    (Column::MessageText, "message_text"),
    (Column::Scalar, "scalar"),
    (Column::Point, "point"),
    (Column::X, "x"),
    (Column::Y, "y"),
    (Column::S, "s"),
    (Column::C, "c"),
    (Column::D, "d"),
];

impl Column {
    pub(super) const COUNT: usize = 16;

    pub fn name(self) -> &'static str {
        COLUMNS[self as usize].1
    }

    /// Case and padding are ignored, and a space or `-` equals `_`.
    pub(super) fn named(heading: &[u8]) -> Option<Self> {
        let heading = std::str::from_utf8(heading).ok()?.trim();
        let fold = |c: u8| {
            if matches!(c, b' ' | b'-') {
                b'_'
            } else {
                c.to_ascii_lowercase()
            }
        };
        let found = COLUMNS
            .iter()
            .find(|(_, name)| heading.bytes().map(fold).eq(name.bytes()));
        found.map(|(column, _)| *column)
    }
}
