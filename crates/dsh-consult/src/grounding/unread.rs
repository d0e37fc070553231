//! What of a changed file a reviewer cannot read in its patch.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use dsh_evidence::redact::Redactor;

const MEDIA: [&str; 16] = [
    "avif", "bmp", "eot", "gif", "ico", "jpeg", "jpg", "mp3", "mp4", "ogg", "otf", "png", "ttf",
    "webp", "woff", "woff2",
];
/// The marks of those formats, each with its offset. Any will do, since pictures are often misnamed.
const SIGNATURES: [(usize, &[u8]); 16] = [
    (0, b"\x89PNG"),
    (0, b"\xff\xd8"),
    (0, b"GIF8"),
    (0, b"RIFF"),
    (0, b"BM"),
    (0, b"\0\0\x01\0"),
    (0, b"\0\x01\0\0"),
    (0, b"true\0"),
    (0, b"OTTO"),
    (0, b"wOF"),
    (0, b"OggS"),
    (0, b"ID3"),
    (0, b"\xff\xfb"),
    (0, b"\xff\xf3"),
    (4, b"ftyp"),
    (34, b"LP"),
];
const START_BYTES: u64 = 64;

/// Whether a file is a picture, font, sound or film, by both its name and its first bytes.
pub(super) fn is_media(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default();
    let mut start = Vec::new();
    let is_named_so = MEDIA.iter().any(|it| ending.eq_ignore_ascii_case(it));
    is_named_so
        && File::open(file)
            .and_then(|it| it.take(START_BYTES).read_to_end(&mut start))
            .is_ok()
        && SIGNATURES
            .iter()
            .any(|(at, mark)| start.get(*at..).is_some_and(|it| it.starts_with(mark)))
}

/// Whether masking a patch takes new code away with a secret, and not only a value.
pub(super) fn masks_code(patch: &str, redactor: &Redactor) -> bool {
    redactor.find(patch).any(|place| {
        let line = patch[..place.start].rsplit('\n').next().unwrap_or_default();
        let hidden = &patch[place];
        (line.starts_with('+') || hidden.contains("\n+")) && is_code(hidden)
    })
}

fn is_code(hidden: &str) -> bool {
    let is_statement = |line: &str| {
        let words = line.split_whitespace();
        let words = words.filter(|word| word.contains(char::is_alphabetic));
        line.contains('(') || words.count() > 1
    };
    // A key's fences are words too, and a password may be a phrase.
    let mut pieces = hidden.split("-----").flat_map(str::lines);
    let is_block = hidden.contains('\n') || hidden.starts_with("-----");
    hidden.contains("$(")
        || hidden.matches('`').count() > 1
        || is_block && pieces.any(|it| !is_fence(it) && is_statement(it))
}

fn is_fence(text: &str) -> bool {
    text.contains("PRIVATE KEY") && text.bytes().all(|b| b.is_ascii_uppercase() || b == b' ')
}
