//! Separates an agent's edits of a file from those that the setup made before.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// `base` with the edits that lead from `prepared` to `result`; `None` for binary files.
///
/// A three-way merge would report a conflict wherever the two edits touch, as when both append.
/// Here each edit of the setup is undone, unless the agent rewrote all of its lines.
pub(super) fn agent_version(base: &[u8], prepared: &[u8], result: &[u8]) -> Option<Vec<u8>> {
    if prepared == base {
        return Some(result.to_vec());
    }
    if prepared == result {
        return Some(base.to_vec());
    }
    if [base, prepared, result]
        .iter()
        .any(|content| content.contains(&0))
    {
        return None;
    }
    let [base, prepared, result] =
        [base, prepared, result].map(|content| content.lines_with_terminator().collect::<Vec<_>>());

    // For each prepared line: whether it stays, and which of the agent's lines come before it.
    let mut stays = vec![false; prepared.len()];
    let mut inserted: Vec<&[&[u8]]> = vec![&[]; prepared.len() + 1];
    for (tag, old, new) in line_diff(&prepared, &result)
        .iter()
        .map(DiffOp::as_tag_tuple)
    {
        match tag {
            DiffTag::Equal => stays[old].fill(true),
            DiffTag::Delete => {}
            DiffTag::Insert | DiffTag::Replace => inserted[old.start] = &result[new],
        }
    }
    let mut restored: Vec<&[&[u8]]> = vec![&[]; prepared.len() + 1];
    for (tag, old, new) in line_diff(&base, &prepared).iter().map(DiffOp::as_tag_tuple) {
        if tag != DiffTag::Equal {
            if new.is_empty() || stays[new.clone()].contains(&true) {
                restored[new.start] = &base[old];
            }
            stays[new].fill(false);
        }
    }

    let mut merged = Vec::new();
    for at in 0..=prepared.len() {
        let own = prepared.get(at).filter(|_| stays[at]);
        // Lines that replace this one follow the agent's insertion; lines deleted before it lead.
        let replaces_own = at < prepared.len() && !stays[at];
        let (first, second) = if replaces_own {
            (inserted[at], restored[at])
        } else {
            (restored[at], inserted[at])
        };
        for line in first.iter().chain(second).chain(own) {
            if merged.last().is_some_and(|&last| last != b'\n') {
                merged.push(b'\n');
            }
            merged.extend_from_slice(line);
        }
    }
    Some(merged)
}

fn line_diff(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(
        Algorithm::Myers,
        old,
        new,
        Some(Instant::now() + Duration::from_secs(5)),
    )
}

#[cfg(test)]
mod tests {
    use super::agent_version;

    #[test]
    fn only_the_agents_lines_reach_the_base() {
        for (base, prepared, result, expected) in [
            ("x\n", "x\nsetup\n", "x\nsetup\nagent\n", "x\nagent\n"),
            (
                "a\nport=1\nb\n",
                "a\nport=2\nb\n",
                "A\nport=2\nB\n",
                "A\nport=1\nB\n",
            ),
            (
                "a\nport=1\n",
                "a\nport=2\n",
                "a\nnew\nport=2\n",
                "a\nnew\nport=1\n",
            ),
            ("a\nport=1\n", "a\nport=2\n", "a\nport=3\n", "a\nport=3\n"),
            ("a\ngone\nb\n", "a\nb\n", "a\nb\nc\n", "a\ngone\nb\nc\n"),
            ("x", "x\nsetup\n", "x\nsetup\nagent\n", "x\nagent\n"),
        ] {
            let merged = agent_version(base.as_bytes(), prepared.as_bytes(), result.as_bytes());
            assert_eq!(String::from_utf8(merged.unwrap()).unwrap(), expected);
        }
        assert_eq!(agent_version(b"\0a", b"\0b", b"\0c"), None);
    }
}
