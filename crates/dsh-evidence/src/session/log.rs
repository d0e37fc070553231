//! One log: where it is, its header, and its bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::export::Member;
use super::frames::{self, Frames};
use super::limits::{Excess, MAX_HEADER_BYTES};
use super::{NEWEST_FORMAT, Result, SessionError};

/// The first line of a log.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all(deserialize = "camelCase"))]
#[non_exhaustive]
pub struct Header {
    /// The session's id.
    pub id: String,
    /// The log's format.
    #[serde(rename(deserialize = "version"))]
    pub format_version: u32,
    /// When it began, in milliseconds since the Unix epoch.
    #[serde(rename(deserialize = "createdAt"))]
    pub created_ms: u64,
    /// The folder that it worked in.
    pub cwd: Option<String>,
    /// The session that started it, or that it was forked from.
    pub parent_session: Option<String>,
    /// `subagent`, if another agent started it.
    pub origin: Option<String>,
    /// Its agent preset.
    pub agent_preset: Option<String>,
    #[serde(skip_serializing)]
    pub(super) is_seeded: bool,
    #[serde(skip_serializing)]
    pub(super) seed_length: u64,
}

impl Header {
    /// Whether another agent started this session.
    pub fn is_subagent(&self) -> bool {
        self.origin.as_deref() == Some("subagent")
    }
}

/// Whether dshx started the session with this id in a DSH of its own, as for a trial or a connection test.
pub fn is_run_of_dshx(id: &str) -> bool {
    id.starts_with("dshx-")
}

/// A session's log, whose header has been read.
#[derive(Debug, Clone)]
pub struct Log {
    path: PathBuf,
    member: Option<Member>,
    header: Header,
}

/// N, if this is the name of a log: `session[.vN].jsonl[.zstd]`.
pub(super) fn generation(name: &str) -> Option<u32> {
    let name = name.strip_suffix(".zstd").unwrap_or(name);
    match name.strip_prefix("session")?.strip_suffix(".jsonl")? {
        "" => Some(0),
        version => version.strip_prefix(".v")?.parse().ok(),
    }
}

impl Log {
    /// Opens a plain or compressed log, or the top-level log of an export zip.
    pub fn open(path: &Path) -> Result<Self> {
        let mut log = Self {
            path: path.to_owned(),
            member: None,
            header: Header::default(),
        };
        let mut file = log.file()?;
        if file
            .fill_buf()
            .map_err(|cause| log.io_error(cause))?
            .starts_with(b"PK")
        {
            let top = Member::top(file)
                .map_err(|error| log.foreign(&format!("it is a damaged zip ({error})")))?;
            log.member = Some(top.ok_or_else(|| log.foreign("this zip holds no session.jsonl"))?);
        }
        log.with_header()
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its first line.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Where it is, for a message.
    pub(super) fn name(&self) -> PathBuf {
        self.member
            .as_ref()
            .map_or_else(|| self.path.clone(), |member| self.path.join(&member.name))
    }

    pub(super) fn is_in_zip(&self) -> bool {
        self.member.is_some()
    }

    /// The other logs of its zip, if it is in one.
    pub(super) fn zip_siblings(&self) -> Option<Vec<Result<Self>>> {
        let open = |member| {
            let log = Self {
                path: self.path.clone(),
                member: Some(member),
                header: Header::default(),
            };
            log.with_header()
        };
        Some(self.member.as_ref()?.siblings().map(open).collect())
    }

    /// The size of its file, in a zip or on disk, before zstd.
    pub(super) fn stored_len(&self) -> u64 {
        match &self.member {
            Some(member) => member.len(),
            None => self.path.metadata().map_or(0, |file| file.len()),
        }
    }

    fn file(&self) -> Result<BufReader<File>> {
        // A log is read more than once, which a pipe would not allow.
        if self.path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(self.foreign("it is not a regular file"));
        }
        let file = File::open(&self.path).map_err(|cause| self.io_error(cause))?;
        Ok(BufReader::new(file))
    }

    /// Gives `read` the unpacked bytes, from the start.
    pub(super) fn unpack<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let Some(member) = &self.member else {
            return self.decompress(self.file()?, read);
        };
        let mut archive = member.archive();
        let member = archive
            .by_name(&member.name)
            .map_err(|error| self.io_error(error.into()))?;
        self.decompress(BufReader::new(member), read)
    }

    fn decompress<T>(
        &self,
        mut input: impl BufRead,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        if input
            .fill_buf()
            .map_err(|cause| self.io_error(cause))?
            .starts_with(&frames::MAGIC)
        {
            read(&mut Frames::new(input).map_err(|cause| self.io_error(cause))?)
        } else {
            // PowerShell's `>` saves an unpacked log as UTF-16.
            read(&mut DecodeReaderBytes::new(input))
        }
    }

    fn with_header(mut self) -> Result<Self> {
        let line = self.unpack(|bytes| {
            let mut lines =
                BufReader::with_capacity(512, bytes.take(MAX_HEADER_BYTES)).split(b'\n');
            let first =
                lines.find(|line| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()));
            first.transpose().map_err(|cause| self.io_error(cause))
        })?;
        let line = line.ok_or_else(|| self.foreign("it is empty"))?;
        let json: Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&line).0).map_err(|_| {
                self.foreign("its first line is not JSON, or is past the limit of 1 MiB")
            })?;
        if json["type"] != "session" {
            return Err(self.foreign("its first line is not a session header"));
        }
        if json.get("createdAt").is_none() && json.get("timestamp").is_some() {
            return Err(self.foreign("it has the header of the pi agent's logs"));
        }
        let version = json["version"]
            .as_u64()
            .ok_or_else(|| self.foreign("its header has no version"))?;
        if version > NEWEST_FORMAT.into() {
            let version = version.try_into().unwrap_or(u32::MAX);
            return Err(SessionError::Newer {
                path: self.name(),
                version,
            });
        }
        self.header = serde_json::from_value(json)
            .map_err(|error| self.foreign(&format!("its header is damaged ({error})")))?;
        Ok(self)
    }

    fn foreign(&self, reason: &str) -> SessionError {
        SessionError::Foreign {
            path: self.name(),
            reason: reason.to_owned(),
        }
    }

    pub(super) fn refusal(&self, excess: Excess) -> SessionError {
        SessionError::Limit {
            path: self.name(),
            reason: excess.to_string(),
        }
    }

    pub(super) fn io_error(&self, cause: io::Error) -> SessionError {
        SessionError::Io {
            path: self.name(),
            cause,
        }
    }
}
