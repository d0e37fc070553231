//! What keeps the time and memory of reading a log bounded.

pub(super) const MAX_HEADER_BYTES: u64 = 1 << 20;
pub(super) const MAX_LINE_BYTES: usize = 32 << 20;
pub(super) const MAX_UNPACKED_BYTES: u64 = 1 << 30;
pub(super) const MAX_DAMAGED_LINES: usize = 10_000;

/// The limit that a log is past.
#[derive(Debug, thiserror::Error)]
pub(super) enum Excess {
    #[error("line {0} is longer than the limit of {mib} MiB", mib = MAX_LINE_BYTES >> 20)]
    Line(u64),
    #[error("it unpacks to more than the limit of {} GiB", MAX_UNPACKED_BYTES >> 30)]
    Unpacked,
    #[error("more than the limit of {MAX_DAMAGED_LINES} lines are damaged")]
    Damage,
}
