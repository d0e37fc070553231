//! Reading text, and making it fit to store and show: cutting it without exposing a secret,
//! defusing it for terminals and spreadsheets, and writing figures one way.

mod cut;
mod defuse;
mod figures;
mod input;
mod provider;
mod title;

pub use cut::{ends, head, join_cut, tail, unmasked_ends, unmasked_tail};
pub use defuse::{csv_cell, markdown_line, one_line, terminal, without_colours};
pub use figures::{UNKNOWN, duration, money, or_unknown, percent, tokens};
pub use input::{ReadError, read};
pub use provider::without_json;
pub use title::{for_commit, given_title, title};
