//! Finds the processes of a tree in `/proc`, including those that left its group.
//!
//! Where there is no `/proc` it finds none, and only the group is ended.

use std::collections::HashMap;
use std::fs;

use rustix::process::Pid;

pub(super) struct Members {
    leader: i32,
    /// When the leader started, in clock ticks. Nothing older can belong to the tree.
    since: Option<u64>,
    marker: String,
    /// Each member's start time, so that it is still known after its parent has died.
    known: HashMap<i32, u64>,
}

struct Stat {
    pid: i32,
    parent: i32,
    group: i32,
    started: u64,
    zombie: bool,
}

impl Members {
    pub fn of(leader: Pid, marker: &str) -> Self {
        let leader = leader.as_raw_pid();
        let since = Stat::read(leader).map(|stat| stat.started);
        Self {
            leader,
            since,
            marker: marker.to_owned(),
            known: HashMap::new(),
        }
    }

    /// The members that run now, except the leader: those in the group, those that carry the
    /// marker, and their descendants.
    pub fn running(&mut self) -> Vec<Pid> {
        let Some(since) = self.since else {
            return Vec::new();
        };
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut young: Vec<Stat> = entries
            .filter_map(|entry| Stat::read(entry.file_name().to_str()?.parse().ok()?))
            .filter(|stat| stat.started >= since && stat.pid != self.leader && !stat.zombie)
            .collect();
        // Parents before their children.
        young.sort_by_key(|stat| (stat.started, stat.pid));
        let mut running = HashMap::new();
        for stat in young {
            if stat.group == self.leader
                || running.contains_key(&stat.parent)
                || self.known.get(&stat.pid) == Some(&stat.started)
                || self.is_marked(stat.pid)
            {
                running.insert(stat.pid, stat.started);
            }
        }
        self.known = running;
        self.known
            .keys()
            .filter_map(|pid| Pid::from_raw(*pid))
            .collect()
    }

    fn is_marked(&self, pid: i32) -> bool {
        let variables = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        variables
            .split(|byte| *byte == 0)
            .any(|variable| variable.starts_with(self.marker.as_bytes()))
    }
}

impl Stat {
    fn read(pid: i32) -> Option<Self> {
        let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The program's name comes before these fields, in parentheses, and may hold any byte.
        let rest = bytes.rsplit(|byte| *byte == b')').next()?;
        let mut fields = str::from_utf8(rest).ok()?.split_whitespace();
        Some(Self {
            pid,
            zombie: fields.next()? == "Z",
            parent: fields.next()?.parse().ok()?,
            group: fields.next()?.parse().ok()?,
            started: fields.nth(16)?.parse().ok()?,
        })
    }
}
