//! Recognising a secret that is not kept, such as the old value of a file that has changed.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::known::KnownValues;
use super::{Found, KNOWN_SECRET, nearby};
use crate::Home;
use crate::store::{self, StoreError};

const VERSION: u32 = 1;
/// No known value is shorter.
const START_LEN: usize = 6;
/// Each bit also halves the work of guessing a secret from its hash.
const TAG_BITS: u32 = 16;
/// A longer value is kept as pieces, which bounds the work at each place of a text.
const MAX_PIECE_LEN: usize = 256;

/// Hashes of secrets, under a random key that belongs to one DSH home.
#[derive(Serialize, Deserialize)]
pub(super) struct Fingerprints {
    version: u32,
    key: [u64; 4],
    prints: BTreeSet<Print>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Print {
    /// A few bits of the secret's start, so that few places need the slow hash.
    tag: u32,
    len: usize,
    hash: String,
    /// An ordinary word, which is a secret only where it is given as a password.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_word: bool,
}

/// Fingerprints, ready for searching.
pub(super) struct Finder {
    fingerprints: Fingerprints,
    /// One bit for each tag.
    tags: Vec<u8>,
}

fn file(home: &Home) -> PathBuf {
    home.state().join("fingerprints.json")
}

/// The first bytes of a value, as a number.
fn start_of(bytes: &[u8]) -> u64 {
    (bytes.iter().take(START_LEN)).fold(0, |sum, &b| sum << 8 | u64::from(b))
}

/// Adds the fingerprints of `known` to those of `home`.
pub(super) fn remember(home: &Home, known: &KnownValues) -> io::Result<()> {
    let path = file(home);
    store::create_private_dir(&home.state())?;
    // Rounds in several projects may start at once.
    let lock = File::create(path.with_extension("lock"))?;
    lock.lock()?;
    let mut all = match store::read_json(&path, VERSION) {
        Err(StoreError::Damaged { .. }) => Fingerprints::new(),
        Err(_) if !path.exists() => Fingerprints::new(),
        read => read.map_err(io::Error::other)?,
    };
    let before = all.prints.len();
    known.values().for_each(|it| all.add(it.as_bytes(), false));
    known.words().for_each(|it| all.add(it.as_bytes(), true));
    if all.prints.len() == before {
        return Ok(());
    }
    store::write_json(&path, &all).map_err(io::Error::other)
}

impl Fingerprints {
    fn new() -> Self {
        let (a, b) = uuid::Uuid::new_v4().as_u64_pair();
        let (c, d) = uuid::Uuid::new_v4().as_u64_pair();
        Self {
            version: VERSION,
            key: [a, b, c, d],
            prints: BTreeSet::new(),
        }
    }

    fn add(&mut self, value: &[u8], is_word: bool) {
        let len = value.len().min(MAX_PIECE_LEN);
        for start in (0..value.len()).step_by(MAX_PIECE_LEN) {
            // The last piece overlaps the one before, so that it is not short.
            let piece = &value[start.min(value.len() - len)..][..len];
            self.prints.insert(Print {
                tag: self.tag(start_of(piece)),
                len,
                hash: self.hash(piece),
                is_word,
            });
        }
    }

    fn tag(&self, start: u64) -> u32 {
        (start.wrapping_mul(self.key[0] | 1) >> (u64::BITS - TAG_BITS)) as u32
    }

    fn hash(&self, bytes: &[u8]) -> String {
        let key = self.key.map(u64::to_le_bytes);
        let hash = Sha256::new_with_prefix(key.as_flattened()).chain_update(bytes);
        format!("{:.16x}", hash.finalize())
    }

    fn with_tag(&self, tag: u32) -> impl Iterator<Item = &Print> {
        let first = Print {
            tag,
            len: 0,
            hash: String::new(),
            is_word: false,
        };
        (self.prints.range(first..)).take_while(move |print| print.tag == tag)
    }
}

impl Finder {
    /// `None` if `home` has no fingerprints that can be read.
    pub(super) fn of(home: &Home) -> Option<Self> {
        let fingerprints: Fingerprints = store::read_json(&file(home), VERSION).ok()?;
        let mut tags = vec![0; 1 << (TAG_BITS - 3)];
        for print in &fingerprints.prints {
            *tags.get_mut(print.tag as usize / 8)? |= 1 << (print.tag % 8);
        }
        Some(Self { fingerprints, tags })
    }

    pub(super) fn find(&self, text: &str, found: &mut Vec<Found>) {
        for (place, is_word) in self.places(text.as_bytes()) {
            // A piece of a long value may begin or end inside a character.
            let range = text.floor_char_boundary(place.start)..text.ceil_char_boundary(place.end);
            if !is_word || nearby::is_given_as_secret(&text[..range.start], &text[range.end..]) {
                found.push(Found::new(range, KNOWN_SECRET));
            }
        }
    }

    /// Leaves out words: that one project's password was `postgres` says nothing of another's files.
    pub(super) fn find_whole(&self, content: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let places = self.places(content).into_iter();
        places.filter_map(|(place, is_word)| (!is_word).then_some(place))
    }

    /// Where the values are, and whether each is a word.
    fn places(&self, content: &[u8]) -> Vec<(Range<usize>, bool)> {
        const WINDOW: u64 = (1 << (8 * START_LEN)) - 1;
        let (mut places, mut window) = (Vec::new(), 0);
        for (at, &byte) in content.iter().enumerate() {
            window = (window << 8 | u64::from(byte)) & WINDOW;
            let tag = self.fingerprints.tag(window);
            if self.tags[tag as usize / 8] & (1 << (tag % 8)) == 0 || at + 1 < START_LEN {
                continue;
            }
            let start = at + 1 - START_LEN;
            for print in self.fingerprints.with_tag(tag) {
                let piece = content[start..].get(..print.len);
                if piece.is_some_and(|piece| self.fingerprints.hash(piece) == print.hash) {
                    places.push((start..start + print.len, print.is_word));
                }
            }
        }
        places
    }
}
